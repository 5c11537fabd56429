import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { App, click, holds, press, sees, square, type } from "./app.js";

const RING = '[Position "c1W b2b d2B b4b d4b g1w g7B"]';
let app;
before(async () => (app = await App.start()));
after(async () => {
  await app.stop();
  assert.deepEqual(app.faults, []);
});

async function middle(page, name) {
  const { x, y, width, height } = await square(page, name).boundingBox();
  return [x + width / 2, y + height / 2];
}

test("a multiple capture is entered hop by hop, and each prisoner is seen to go under", async () => {
  const page = await app.study("ring.txt", RING);
  await click(page, "g1");
  await sees(page, "A capture is compulsory");
  await click(page, "c1", "e3");
  await holds(page, "e3", "white officer, on black officer; chosen");
  await click(page, "a3");
  await sees(page, "The capture must go on, to c5");
  await click(page, "c5", "a3", "c1");
  await holds(page, "c1", "white officer, on black officer, on 3 black soldiers");

  await press(page, "Previous move");
  await holds(page, "d2", "black officer");
  await page.evaluate(() => {
    const animate = Element.prototype.animate;
    window.moved = [];
    Element.prototype.animate = function (...how) {
      window.moved.push(this.matches(".column") ? "column" : "prisoner");
      return animate.apply(this, how);
    };
  });
  await press(page, "Next move");
  await holds(page, "c1", "3 black soldiers");
  assert.deepEqual(await page.evaluate(() => window.moved), Array(4).fill(["column", "prisoner"]).flat());
  await app.saved(page, /1\. c1xe3xc5xa3xc1/);
});

test("a dragged soldier is promoted on the far rank", async () => {
  const page = await app.study("drag.txt", '[Position "d6w g5b"]');
  await page.mouse.move(...(await middle(page, "d6")));
  await page.mouse.down();
  await holds(page, "e7", "can land here");
  await page.mouse.move(...(await middle(page, "e7")), { steps: 5 });
  await page.mouse.up();
  await holds(page, "e7", "white officer");
});

test("a move can be made by touch, by keys alone, or by typing, on a flipped and numbered board", async () => {
  const page = await app.study("ways.txt", '[Event "ways"]', { hasTouch: true, viewport: { width: 390, height: 844 } });
  for (const name of ["c3", "d4"]) await square(page, name).tap();
  await holds(page, "d4", "white soldier");
  await square(page, "c5").focus();
  for (const key of ["Shift+ArrowRight", "Enter", "Shift+ArrowLeft", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await holds(page, "c3", "black soldier, on white soldier");
  assert.match(await page.locator("#announcer").textContent(), /Black: e5xc3\. White must capture/);
  await press(page, "Flip the board");
  await press(page, "Lasker's numbers");
  await type(page, "5-9-13");
  await holds(page, "d4", "13: white soldier, on black soldier");
  assert.ok((await middle(page, "a1"))[1] < (await middle(page, "g7"))[1]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});

test("an engine's late answer is never shown for another position", async () => {
  const page = await app.study("late.txt", "c3-d4 e5xc3 b2xd4 c5-b4 a3xc5 d6xb4");
  await page.locator(".best .line").first().waitFor();
  await page.evaluate(() => {
    window.seen = new Set();
    const [current, first] = [".moves [aria-current]", ".best button"].map((selector) => () => document.querySelector(selector)?.textContent ?? "");
    new MutationObserver(() => first() && window.seen.add(`${current()} ${first()}`)).observe(document.body, { childList: true, subtree: true });
  });
  await press(page, "Deeper");
  for (const key of [...Array(6).fill("ArrowRight"), "Home", "End", "ArrowLeft"]) await page.keyboard.press(key);
  await page.locator(".best").getByText(/^3\.\.\. d6xb4/).waitFor();
  const numbers = { "": "1.", "c3-d4": "1...", e5xc3: "2.", b2xd4: "2...", "c5-b4": "3.", a3xc5: "3...", d6xb4: "4." };
  const seen = await page.evaluate(() => [...window.seen].map((pair) => pair.split(" ")));
  assert.ok(seen.length > 0);
  for (const [last, number] of seen) assert.equal(number, numbers[last]);
});

test("a move taken back while the engine thinks gets no answer", async () => {
  const page = await app.study("back.txt", '[EngineSide "Black"] [Engine "builtin"] [EngineLevel "10"] [Position "c3w g1w a7b g7b"]');
  await type(page, "c3-d4");
  await sees(page, "Black is thinking");
  await press(page, "Take back");
  await type(page, "g1-f2");
  await page.locator(".moves").getByRole("button", { name: /[ag]7-/ }).waitFor();
  await sees(page, "White to move");
  await app.saved(page, /1\. g1-f2 \(1\. c3-d4\) 1\.\.\. [ag]7-..\s\*/);
});

test("an engine's answer does not undo a step to another page", async () => {
  const page = await app.study("leaving.txt", "c3-d4 e5xc3");
  await page.evaluate(() => history.replaceState(null, "", "#/learn"));
  await press(page, "Next move");
  await sees(page, "Black must capture");
  assert.match(page.url(), /#\/learn$/);
});

test("Left and Right step after a click on the board, and from an empty prompt", async () => {
  const page = await app.study("keys.txt", '[Event "keys"]');
  await click(page, "c3", "d4");
  await holds(page, "d4", "white soldier");
  await page.keyboard.press("ArrowLeft");
  await holds(page, "c3", "can move");
  await page.getByLabel("Type a move").focus();
  await page.keyboard.press("ArrowRight");
  await holds(page, "d4", "white soldier");
});
