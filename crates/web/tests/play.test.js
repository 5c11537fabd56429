import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { App, click, follow, holds, pick, play, press, sees, type } from "./app.js";

let app;
before(async () => (app = await App.start()));
after(async () => {
  await app.stop();
  assert.deepEqual(app.faults, []);
});

const seconds = async (page) => (await page.locator(".near .clock").textContent()).split(":").reduce((sum, part) => 60 * sum + Number(part), 0);

test("a take-back outlives a restart, and the clock goes on", async () => {
  const page = await app.open("play");
  await play(page, "10+5");
  await click(page, "c3", "d4");
  await holds(page, "c3", "black soldier, on white soldier");
  await press(page, "Take back");
  await app.saved(page, /\n\(1\. c3-d4 e5xc3\) \*/);
  await app.restart(page);
  await holds(page, "c3", "white soldier; can move");
  await sees(page, "No moves yet");
  await page.locator(".near .clock.running").waitFor();
});

test("leaving the page refunds no time, and looking back stops no clock", async () => {
  const page = await app.open("play");
  await play(page, "Two people", "3+2");
  await click(page, "c3", "d4", "e5", "c3");
  await holds(page, "c3", "black soldier, on white soldier");
  await press(page, "First move");
  await sees(page, "Looking back");
  await page.locator(".near .clock").getByText("2:5").waitFor();
  const before = await seconds(page);
  await follow(page, "Games");
  await page.waitForTimeout(2500);
  await page.getByRole("link", { name: /Two people/ }).click();
  await holds(page, "c3", "black soldier, on white soldier");
  assert.ok((await seconds(page)) <= before);
});

test("a restart in the middle of a think loses no move, and the engine goes on", async () => {
  const page = await app.study("think.txt", '[EngineSide "Black"] [Engine "builtin"] [EngineLevel "10"] c3-d4 e5xc3');
  await type(page, "b2xd4");
  await app.saved(page, /2\. b2xd4/);
  await app.restart(page);
  await page.locator(".moves button").nth(3).waitFor();
  await app.saved(page, /1\. c3-d4 e5xc3 2\. b2xd4 \S+ \*/);
});

test("a game ends in a panel that is there when it is opened again, and the rematch swaps colours", async () => {
  const page = await app.open("play");
  await play(page, "3");
  await click(page, "c3", "d4");
  await holds(page, "c3", "black soldier, on white soldier");
  const second = await page.context().newPage();
  await second.goto(page.url());
  await press(second, "Hint");
  await sees(second, "Hint: b2xd4");
  await second.close();

  await press(page, "First move");
  await page.getByRole("button", { name: "Resign" }).dblclick();
  await press(page, "Yes, resign");
  await app.saved(page, /1\. c3-d4 e5xc3 0-1/);
  await app.restart(page);
  for (const text of ["You lost", "White resigned", "Built-in network, level 3", "Classic rules"]) await sees(page, text);
  await holds(page, "c3", "black soldier, on white soldier");
  await press(page, "Level 2");
  await app.saved(page, /\[White "builtin \(easy\)"]\n\[Black "you"]/);
  await follow(page, "Play");
  assert.ok(await page.getByRole("radio", { name: "2", exact: true }).isChecked());
});

test("two people can agree a draw, and a double click does not", async () => {
  const page = await app.open("play");
  await page.getByLabel("Rules").selectOption("rejump");
  await pick(page, "Two people");
  await page.reload();
  await click(page, "c3");
  await holds(page, "c3", "chosen");
  await sees(page, "Rejump rules");
  await page.getByRole("button", { name: "Draw" }).dblclick();
  await press(page, "We both agree");
  await sees(page, "Drawn by agreement");
});

test("moves in study leave the game alone, and playing from a study is a new game", async () => {
  const record = '[White "A"] [Black "B"] [Rules "rejump"] c3-d4 e5xc3 b2xd4 1-0';
  const page = await app.study("theirs.txt", record);
  await press(page, "Next move");
  await sees(page, "Black must capture");
  await follow(page, "Play from here");
  await play(page);
  await sees(page, "Rejump rules");
  await press(page, "Study");
  await click(page, "e5", "c3");
  await press(page, "Resume the game");
  await holds(page, "e5", "can move");
  await app.saved(page, /\[Black "you"][^]*\n\(1\.\.\. e5xc3\) \*/);
  assert.equal(await app.read("theirs.txt", page), record);
});

test("games can be searched, renamed, deleted and brought back", async () => {
  const page = await app.study("named.txt", '[White "Anna"] [Black "<b>Bo</b>"] c3-d4 0-1');
  await follow(page, "Games");
  await page.getByLabel("Search").fill("anna black won");
  await sees(page, "<b>Bo</b>");
  assert.equal(await page.locator(".games li").count(), 1);
  await press(page, "Rename");
  await page.getByLabel("Name", { exact: true }).fill("The final");
  await press(page, "Save");
  await sees(page, "The final");
  await press(page, "Delete");
  await sees(page, /No game matches|None yet/);
  await press(page, "Undo");
  await page.getByRole("link", { name: /The final/ }).click();
  await app.saved(page, /\[Event "The final"]/);
});
