// Writes a picture of every page, on a phone and a desktop, light and dark, to a folder.

import { App, click, press, sees, type } from "./app.js";

const folder = process.argv[2] ?? "screenshots";
const GAME = `[White "builtin (level 3)"] [Black "builtin (level 4)"] c3-d4 e5xc3 b2xd4 {The usual recapture.} (d2xb4)
c5-b4 a3xc5 d6xb4 g3-f4 b4-a3 c3-b4 a5xc3 d2xb4xd6 c7xe5xg3 a1-b2 b6-a5 e1-d2 g3xe1* e3-f4 g5xe3 d2xf4 f6-e5
d4xf6 g7xe5xg3 e3xg5 f6-e5 g5-f6 e7xg5 g1-f2 e5-f4 c3-d4 a7-b6 d4-c5 b6xd4 f2-e3 d4xf2 b2-c3 f4-e3`;
const app = await App.start();
app.run("train", "--config", "smoke", "--generations", "8");
app.write("game.txt", GAME);
app.write("tall.txt", '[Position "c3WwWwwbBbbBb c5BbbbwWwww a1w g7b"]');
app.write("tallest.txt", '[Position "c7WwwWwwwwwWwbbBbbbbBbbb"]');

const scenes = {
  play: ["play", "Your games"],
  game: ["play", "Your games", async (page) => {
    await page.getByLabel("Clock").selectOption("5m+3");
    await press(page, "Start the game");
    await click(page, "c3", "d4");
    await sees(page, "White must capture");
    await click(page, "b2");
  }],
  study: ["study", "Your games"],
  review: ["game/game.txt/1", "depth", async (page) => {
    await page.getByRole("button", { name: /^Review/ }).click();
    await sees(page, "marked");
    await press(page, "Next mistake");
  }],
  tall: ["game/tall.txt/1", "depth"],
  tallest: ["game/tallest.txt/1", "White", (page) => press(page, "Lasker's numbers")],
  editor: ["editor?position=c3W e3w c5b e7b w", "Set up"],
  atlas: ["study", "Your games", async (page) => {
    await press(page, "From the start");
    for (const move of ["c3-d4", "e5xc3", "b2xd4"]) await type(page, move);
    await sees(page, "Berlin");
  }],
  puzzles: ["puzzles", "Difficulty 1"],
  puzzle: ["puzzles/150", "win in", (page) => press(page, "Hint")],
  learn: ["learn/4", "Freeing"],
  runs: ["train", "default"],
  run: ["train/default", "Rating"],
};
for (const [width, height] of [[390, 844], [1440, 900]]) {
  for (const colorScheme of ["light", "dark"]) {
    for (const [name, [fragment, text, act]] of Object.entries(scenes)) {
      const page = await app.open(fragment, { viewport: { width, height }, colorScheme });
      await sees(page, text);
      await act?.(page);
      await page.waitForTimeout(900);
      await page.screenshot({ path: `${folder}/${name}-${width}-${colorScheme}.png`, fullPage: !["run", "puzzles"].includes(name) });
      await page.context().close();
    }
  }
}
await app.stop();
