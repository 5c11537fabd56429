import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { App, click, holds, press, sees, type } from "./app.js";

let app;
before(async () => (app = await App.start()));
after(async () => {
  await app.stop();
  assert.deepEqual(app.faults, []);
});

test("Play: a game outlives a reload, a second tab and a restart, and ends in a rematch", async () => {
  const page = await app.open("play");
  await sees(page, "None yet");
  await page.getByLabel("Clock").selectOption("10m+5");
  await press(page, "Start the game");
  await click(page, "c3", "d4");
  await holds(page, "c3", "black soldier, on white soldier");
  await page.reload();
  const second = await page.context().newPage();
  await second.goto(page.url());
  await press(second, "Hint");
  await sees(page, "Hint: b2xd4");
  await second.close();

  await app.kill();
  await sees(page, "The server cannot be reached");
  await app.serve(new URL(app.origin).port);
  await sees(page, "Open the address that");
  await page.goto(app.address);
  await page.getByRole("link", { name: /in play/ }).click();
  await holds(page, "c3", "black soldier, on white soldier");
  assert.match(await page.locator(".clock.running").textContent(), /^(9:5|10:0)\d$/);

  await press(page, "Resign");
  await press(page, "Resign: sure?");
  await press(page, "Play level 1");
  await sees(page, "builtin (level 1)");
  assert.match(app.read("lasca-game-1.txt"), /1\. c3-d4 e5xc3 0-1/);
  assert.match(page.url(), /lasca-game-2/);
});

test("Study: a pasted record gains a variation, a comment and a review, and its text stays text", async () => {
  const page = await app.open("study", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByLabel("Paste a record").fill("c3-d4 c5-b4");
  await press(page, "Open");
  await sees(page, "a capture is compulsory");
  await page.getByLabel("Paste a record").fill('[White "<img src=x>"] c3-d4 e5xc3 d2xb4 {<script>alert(1)</script>}');
  await press(page, "Open");
  await sees(page, "<img src=x>");
  await sees(page, "<script>alert(1)</script>");
  await page.locator(".arrow").first().waitFor();

  await type(page, "a3-b4");
  await page.getByText("Comment and edit").click();
  await page.getByLabel("Comment on this position").fill("the Wing");
  await page.locator(".variation").getByText("the Wing").waitFor();
  await page.locator(".moves").getByRole("button", { name: /d2xb4/ }).click();
  await press(page, "Review the game");
  await page.locator(".review").getByRole("button", { name: /d2xb4\?\?/ }).click();
  await press(page, "Second try");
  await sees(page, "Find a better move");
  await click(page, "b2", "d4");
  await sees(page, "Yes: that is the best move");

  await page.getByText("Copy and download").click();
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download game")]);
  assert.match((await (await download.createReadStream()).toArray()).join(""), /the Wing[^]*d2xb4\?\?/);
  await press(page, "Copy image");
  await sees(page, "Copied");
  assert.deepEqual(await page.evaluate(async () => (await navigator.clipboard.read())[0].types), ["image/png"]);
  await press(page, "Copy link to position");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.doesNotMatch(link, /token/);
  await page.goto(link);
  await press(page, "Open on the board");
  await holds(page, "d4", "white soldier, on black soldier");
});

test("Study: the editor explains an unsound position and solves a sound one", async () => {
  const page = await app.open("editor?position=c3W e3w c5b w");
  await click(page, "e7");
  await sees(page, "on its far rank");
  await page.getByLabel("Take the top one off").check();
  await click(page, "e7");
  await page.getByLabel("Black soldier", { exact: true }).check();
  await click(page, "e7");
  await press(page, "Solve it");
  await sees(page, "Proved: White wins by force in 21 plies");
});

test("Learn: every lesson can be played through, and a wrong move can be tried again", async () => {
  const page = await app.open("learn/4");
  await click(page, "c3", "a5");
  await press(page, "Try again");
  await holds(page, "c3", "can move");
  const routes = ["c3 d4", "c3 e5", "c1 e3 c5", "c3 e5", "d6 e7", "e5 c3", "c1 e3 g5", "c3 b2"];
  await page.getByRole("link", { name: /Lesson 1/ }).click();
  for (const [index, route] of routes.entries()) {
    await page.locator(`[aria-current=step][href="#/learn/${index + 1}"]`).waitFor();
    await click(page, ...route.split(" "));
    await page.getByRole("link", { name: /Next lesson|Play a game/ }).click();
  }
  await sees(page, "New game");
});

test("Train: a run appears with live charts, games to replay and generations to play", async () => {
  const page = await app.open("train");
  await sees(page, "There are no runs yet");
  app.run("train", "--config", "smoke", "--generations", "2");
  await page.getByRole("link", { name: /default/ }).click();
  await page.getByRole("img", { name: "Chart: Dead units" }).waitFor();
  app.run("train", "--generations", "3");
  await page.locator(".facts").getByText("400", { exact: true }).waitFor();
  await press(page, "Its newest self-play games");
  await page.getByRole("button", { name: /^Replay/ }).first().click();
  await page.locator(".moves button").nth(10).waitFor();

  await page.goBack();
  await page.getByRole("link", { name: "Play against it" }).click();
  await page.getByLabel("Generation").selectOption("@1");
  await page.getByLabel("Level").selectOption("3");
  await page.getByLabel("You play").selectOption("white");
  await press(page, "Start the game");
  await sees(page, "run:default@1 (level 3)");
  await sees(page, /Black (to move|must capture)/);
});
