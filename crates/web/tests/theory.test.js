import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { App, click, press, sees, type } from "./app.js";

let app;
before(async () => (app = await App.start()));
after(async () => {
  await app.stop();
  assert.deepEqual(app.faults, []);
});

test("The explorer follows the atlas to a named opening", async () => {
  const page = await app.open("study");
  await press(page, "From the start");
  for (const move of ["c3-d4", "e5xc3", "b2xd4", "Berlin"]) {
    await page.locator(".atlas").getByRole("button", { name: new RegExp(`^\\d+% ?${move}`) }).click();
  }
  await sees(page, "The Berlin opening");
  await page.locator(".moves").getByRole("button", { name: /c5-b4/ }).waitFor();
});

test("A puzzle refutes a wrong move, takes the solution, and is remembered in the terminal too", async () => {
  const { position, solution } = JSON.parse(app.run("puzzles", "--count", "1", "--json"));
  const { policy } = JSON.parse(app.run("eval", "--position", position, "--json"));
  const wrong = Object.keys(policy).find((move) => move !== solution[0]);
  const page = await app.open("puzzles");
  await page.getByRole("link", { name: "Solve the next one" }).click();
  await sees(page, `win in ${solution.length} plies`);
  await type(page, wrong);
  await sees(page, "answers");
  await press(page, "Try again");
  for (let ply = 0; ply < solution.length; ply += 2) {
    await sees(page, `win in ${solution.length - ply} pl`);
    await click(page, ...solution[ply].split(/[-x]/));
  }
  await sees(page, "Solved with help");
  await page.getByRole("link", { name: "Next puzzle" }).click();
  await sees(page, "Puzzle 2");
  await type(page, "skip");
  await sees(page, "Puzzle 3");
  await press(page, "Study");
  await sees(page, "wins by force");
  await page.getByRole("link", { name: "Puzzles" }).click();
  await page.getByRole("link", { name: "Puzzle 1, solved with help" }).waitFor();
  assert.deepEqual(JSON.parse(app.read("puzzles.json")).solved, { [position]: "aided" });
});
