// Writes a picture of every page, at each size, light and dark, to a folder.

import { App } from "./app.js";
import { SCENES, TRAIN_SCENES, trainRuns } from "./scenes.js";

const [folder = "screenshots", ...chosen] = process.argv.slice(2);
const app = await App.start();
trainRuns(app);
for (const [name, [fragment, act]] of Object.entries({ ...SCENES, ...TRAIN_SCENES })) {
  if (chosen.length && !chosen.includes(name)) continue;
  const page = await app.open(fragment);
  await act(page);
  await page.mouse.move(0, 0);
  await page.waitForTimeout(900);
  for (const [width, height] of [[320, 568], [390, 664], [844, 390], [1440, 900]]) {
    for (const colorScheme of ["light", "dark"]) {
      await page.setViewportSize({ width, height });
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${folder}/${name}-${width}-${colorScheme}.png` });
    }
  }
  await page.context().close();
}
await app.stop();
