// Every page in each of its looks, for pictures and for checks of layout.

import { click, holds, panel, play, press, sees, type } from "./app.js";

const GAME = `[White "Ada"] [Black "Boris"] c3-d4 e5xc3 b2xd4 {The usual recapture.} (d2xb4)
c5-b4 a3xc5 d6xb4 g3-f4 b4-a3 c3-b4 a5xc3 d2xb4xd6 c7xe5xg3 a1-b2 b6-a5 e1-d2 g3xe1* e3-f4 g5xe3 d2xf4 f6-e5
d4xf6 g7xe5xg3 e3xg5 f6-e5 g5-f6 e7xg5 g1-f2 e5-f4 c3-d4 a7-b6 d4-c5 b6xd4 f2-e3 d4xf2 b2-c3 f4-e3`;
const text = (record) => `study?${new URLSearchParams({ text: record })}`;

async function begin(page) {
  await play(page, "5+3");
  await click(page, "c3", "d4");
  await holds(page, "b2", "can move");
}

/** Each scene's address, and what is done there. */
export const SCENES = {
  play: ["play", (page) => sees(page, "New to Lasca")],
  game: ["play", begin],
  ended: ["play", async (page) => {
    await begin(page);
    await press(page, "Resign");
    await press(page, "Yes, resign");
    await sees(page, "You lost");
  }],
  atlas: ["study", async (page) => {
    for (const move of ["c3-d4", "e5xc3", "b2xd4"]) await type(page, move);
    await sees(page, "Berlin");
    await page.locator(".best .line").first().waitFor();
  }],
  review: [text(GAME), async (page) => {
    await press(page, "Review the game");
    await press(page, "Next mistake");
    await page.locator(".best .line").first().waitFor();
  }],
  proof: [`${text("c3W e3w c5b e7b w")}&solve`, async (page) => {
    await sees(page, "Proved");
    await panel(page, "Share");
  }],
  tall: [text("c3WwWwwbBbbBb c5BbbbwWwww a1w g7b"), (page) => panel(page, "Notes")],
  editor: ["editor?position=c3W e3w c5b e7b w", (page) => sees(page, "Take one off")],
  games: ["games", (page) => sees(page, "Your games")],
  puzzle: ["puzzles/1", async (page) => {
    await sees(page, "win in");
    await press(page, "Hint");
    await sees(page, "Hint: move");
  }],
  learn: ["learn/4", async (page) => {
    await click(page, "c3", "a5");
    await sees(page, "held no prisoners");
  }],
  lesson: ["learn/1", (page) => sees(page, "front row")],
};

/** These need the runs that `trainRuns` makes. */
export const TRAIN_SCENES = {
  runs: ["train", (page) => sees(page, "Finished")],
  run: ["train/one", (page) => sees(page, "Diagnostics")],
  compared: ["train/one/two", (page) => sees(page, "Settings that differ")],
};

export function trainRuns(app) {
  app.run("train", "--run", "runs/one", "--config", "smoke", "--generations", "8");
  app.run("train", "--run", "runs/two", "--config", "smoke", "--generations", "5", "--set", "learner.reuse=1");
}
