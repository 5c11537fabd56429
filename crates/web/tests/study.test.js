import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { App, click, follow, holds, panel, pick, press, sees, type } from "./app.js";

let app;
before(async () => (app = await App.start()));
after(async () => {
  await app.stop();
  assert.deepEqual(app.faults, []);
});

test("a pasted record gains a variation, a comment and a review, and its text stays text", async () => {
  const page = await app.open("study", { permissions: ["clipboard-read", "clipboard-write"] });
  await panel(page, "Open");
  await page.getByLabel("Paste a record").fill("c3-d4 c5-b4");
  await press(page, "Open the text");
  await sees(page, "a capture is compulsory");
  await page.getByLabel("Paste a record").fill('[White "<img src=x>"] c3-d4 e5xc3 d2xb4 {<script>alert(1)</script>}');
  await press(page, "Open the text");
  await sees(page, "<img src=x>");
  await sees(page, "<script>alert(1)</script>");
  await page.locator(".arrow").first().waitFor();

  await type(page, "a3-b4");
  await sees(page, "Black must capture");
  await panel(page, "Notes");
  await page.getByLabel("Comment on this position").fill("the Wing");
  await page.locator(".variation").getByText("the Wing").waitFor();
  await page.locator(".moves").getByRole("button", { name: /d2xb4/ }).click();
  await panel(page, "Review");
  await press(page, "Review the game");
  await page.locator(".moves").getByRole("button", { name: /d2xb4\?/ }).click();
  await page.locator(".chances").hover({ position: { x: 1, y: 9 } });
  await sees(page, /The start: White's chances \d+%/);
  await press(page, "Second try");
  await sees(page, "Find a better move");
  await click(page, "b2", "d4");
  await sees(page, "Yes: that is the best move");

  await panel(page, "Share");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download game")]);
  assert.match((await (await download.createReadStream()).toArray()).join(""), /the Wing[^]*d2xb4\?/);
  await press(page, "Copy image");
  await sees(page, "Copied");
  assert.deepEqual(await page.evaluate(async () => (await navigator.clipboard.read())[0].types), ["image/png"]);
  await press(page, "Copy link to position");
  const [link, files] = [await page.evaluate(() => navigator.clipboard.readText()), await app.files(page)];
  assert.doesNotMatch(link, /token/);
  await page.goto(link);
  await sees(page, "No moves yet");
  await holds(page, "d4", "white soldier, on black soldier");
  assert.deepEqual(await app.files(page), files);
});

test("a line shows on the board when pointed at, and goes into the tree at a click", async () => {
  const page = await app.open("study?text=c3-d4 1-0");
  await press(page, "Next move");
  const moves = page.locator(".best .line").first().getByRole("button");
  await moves.getByText("1...").waitFor();
  await moves.first().hover();
  await holds(page, "c3", "black soldier, on white soldier");
  await page.mouse.move(0, 0);
  await holds(page, "e5", "can move");
  await moves.nth(1).click();
  await app.saved(page, /1\. c3-d4 \(1\. c3-d4 e5xc3 2\. \S+\) 1-0/);
});

test("the editor keeps an unsound position and its rules, undoes, and its proof lasts", async () => {
  const page = await app.open("editor?position=c3W e3w c5b w&rules=rejump");
  await click(page, "e7");
  await page.reload();
  await sees(page, "on its far rank");
  await pick(page, "Take one off");
  await click(page, "e7", "c5");
  await press(page, "Undo");
  await holds(page, "c5", "black soldier");
  await pick(page, "Black soldier");
  await click(page, "e7");
  await press(page, "Solve");
  await sees(page, "Rejump rules");
  await page.locator(".proof").getByText(/Proved: White wins by force/).waitFor();
  await page.locator(".proof button").nth(2).click();
  await page.locator(".moves button").nth(10).waitFor();
  await press(page, "First move");
  await page.locator(".proof").waitFor();
});

test("scrolling over the editor's board does not edit it", async () => {
  const page = await app.open("editor", { hasTouch: true, viewport: { width: 390, height: 664 } });
  await holds(page, "d4", "empty");
  const touches = await page.context().newCDPSession(page);
  const { x, y } = await page.locator(".board button[value=d4]").boundingBox();
  await touches.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + 20, y: y + 40 }] });
  for (const up of [20, 0, -60]) await touches.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: x + 20, y: y + up }] });
  await touches.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await page.waitForFunction(() => scrollY > 0);
  assert.equal(await page.getByLabel("As text").inputValue(), "");
});

test("the explorer follows the atlas to a named opening", async () => {
  const page = await app.open("study");
  for (const move of ["c3-d4", "e5xc3", "b2xd4", "Berlin"]) await page.locator(".atlas").getByRole("button", { name: move }).click();
  await sees(page, "Berlin opening");
  await page.locator(".moves").getByRole("button", { name: /c5-b4/ }).waitFor();
});

test("every lesson can be played through and is marked, and a wrong move gets its reason", async () => {
  const page = await app.open("learn/4");
  await click(page, "c3", "a5");
  await sees(page, "held no prisoners");
  await press(page, "Try again");
  await holds(page, "c3", "can move");
  const routes = ["c3 d4", "c3 e5", "c1 e3 c5", "c3 e5", "d6 e7", "e5 c3", "c1 e3 g5", "c3 b2"];
  await follow(page, "Learn");
  for (const [index, route] of routes.entries()) {
    await page.locator(`[aria-current=step][href="#/learn/${index + 1}"]`).waitFor();
    await click(page, ...route.split(" "));
    await page.locator("[aria-current=step].done").waitFor();
    await page.getByRole("link", { name: /Next lesson|Play a game/ }).click();
  }
  await sees(page, "level 1");
});

test("a puzzle refutes a wrong move on the board, remembers that, and keeps to the filters", async () => {
  const { position, solution } = JSON.parse(app.run("puzzles", "--count", "1", "--difficulty", "2", "--theme", "blockade", "--json"));
  const { policy } = JSON.parse(app.run("eval", "--position", position, "--json"));
  const page = await app.open("puzzles?difficulty=2&theme=blockade");
  await sees(page, `win in ${solution.length} plies`);
  const files = await app.files(page);
  await type(page, Object.keys(policy).find((move) => move !== solution[0]));
  await page.locator(".board .wrong").waitFor();
  await sees(page, "help taken");
  await page.reload();
  for (let ply = 0; ply < solution.length; ply += 2) {
    await sees(page, `win in ${solution.length - ply} pl`);
    await click(page, ...solution[ply].split(/[-x]/));
  }
  await sees(page, "Solved with help");
  await page.locator(".board .right").waitFor();
  await follow(page, "Next puzzle");
  await sees(page, /^1 of \d+ solved/);
  await sees(page, /^Difficulty 2$/);
  assert.match(page.url(), /puzzles\/\d+\?difficulty=2&theme=blockade$/);
  await press(page, "Solution");
  await page.locator("#announcer").getByText(/ wins\.$/).nth(2).waitFor({ state: "attached" });
  await press(page, "Study");
  await sees(page, "wins by force");
  assert.deepEqual(await app.files(page), files);
  assert.deepEqual(JSON.parse(await app.read("puzzles.json", page)).solved, { [position]: "aided" });
});
