import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import axe from "axe-core";
import { after, before, test } from "node:test";
import { App, IS_SITE } from "./app.js";
import { SCENES, TRAIN_SCENES, trainRuns } from "./scenes.js";

let app;
before(async () => {
  app = await App.start();
  if (!IS_SITE) trainRuns(app);
});
after(async () => {
  await app.stop();
  assert.deepEqual(app.faults, []);
});

/** The parts of a page with a board that are not wholly on screen. */
function cutOff() {
  scrollTo(0, 0);
  const isOff = (part) => {
    const { top, bottom, left, right } = part.getBoundingClientRect();
    return top < 0 || left < 0 || bottom > innerHeight + 1 || right > innerWidth + 1;
  };
  return [...document.querySelectorAll(".board, .lead, .controls, .clock")].filter(isOff).map(({ className }) => className);
}

for (const [name, [fragment, act]] of Object.entries(IS_SITE ? SCENES : { ...SCENES, ...TRAIN_SCENES })) {
  test(`${name}: it fits every screen, and axe finds nothing serious`, async () => {
    const page = await app.open(fragment);
    await act(page);
    await page.evaluate(axe.source);
    for (const [width, height, colorScheme] of [[1440, 900, "light"], [390, 664, "dark"], [844, 390], [320, 568]]) {
      await page.setViewportSize({ width, height });
      await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      if (width > 320) assert.deepEqual(await page.evaluate(cutOff), [], `at ${width}`);
      if (!colorScheme) continue;
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate(() => window.axe.run());
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), [], colorScheme);
    }
  });
}

test("the embedded uPlot is the locked version, unchanged", () => {
  const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
  for (const [own, theirs] of [["uplot.js", "dist/uPlot.esm.js"], ["uplot.css", "dist/uPlot.min.css"], ["uplot-licence.txt", "LICENSE"]]) {
    assert.ok(read(`../pages/vendor/${own}`) === read(`../node_modules/uplot/${theirs}`), own);
  }
});
