import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { App, click, follow, holds, play, press, sees } from "./app.js";

let app;
before(async () => (app = await App.start("firefox")));
after(async () => {
  await app.stop();
  assert.deepEqual(app.faults, []);
});

test("in Firefox, a game is played, taken back, resigned, reviewed and listed, and a puzzle opens", async () => {
  const page = await app.open("play");
  await play(page, "5+3");
  for (const end of ["Take back", "Resign"]) {
    await holds(page, "c3", "can move");
    await click(page, "c3", "d4");
    await holds(page, "c3", "black soldier, on white soldier");
    await press(page, end);
  }
  await press(page, "Yes, resign");
  await sees(page, "You lost");
  await press(page, "Review");
  await page.locator(".chances").waitFor();
  await page.locator(".best .line").first().waitFor();
  await follow(page, "Games");
  await sees(page, "You lost");
  await follow(page, "Puzzles");
  await press(page, "Hint");
  await sees(page, "Hint: move the column");
});
