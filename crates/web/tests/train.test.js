import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { App, follow, pick, play, sees } from "./app.js";

let app;
before(async () => (app = await App.start()));
after(async () => {
  await app.stop();
  assert.deepEqual(app.faults, []);
});

test("a run appears with live charts, games to replay, and generations to play under its rules", async () => {
  const page = await app.open("train");
  await sees(page, "There are no runs yet");
  app.run("train", "--config", "smoke", "--generations", "2", "--rules", "rejump");
  await page.getByRole("link", { name: /default Finished/ }).click();
  await page.getByRole("img", { name: "Chart: Dead units" }).waitFor();
  await sees(page, /about level \d/);
  app.run("train", "--generations", "3");
  await sees(page, "generation 3, best");
  await page.getByText("Its newest self-play games").click();
  await page.locator(".games a").first().click();
  await page.locator(".moves button").nth(4).waitFor();
  assert.deepEqual(app.files(), []);

  await page.goBack();
  await follow(page, "Play against it");
  await page.getByLabel("Generation").selectOption("@1");
  await pick(page, "3");
  await play(page, "Black");
  for (const text of ["Run default, generation 1, level 3", "Rejump rules", /Black (to move|must capture)/]) await sees(page, text);
});

test("runs are laid over each other with their differences, and only what is out of range is flagged", async () => {
  app.run("sweep", "--output", "runs/reuse", "--config", "smoke", "--vary", "learner.reuse=1,2", "--seeds", "1", "--games", "400", "--pairs", "2");
  const metrics = join(app.folder, "runs/reuse/config-2-seed-1/metrics.jsonl");
  const lines = readFileSync(metrics, "utf8").trim().split("\n").map((line) => JSON.parse(line));
  const last = lines.at(-1);
  [last.games, last.selfplay.false_resignations] = [100_000, 0.5];
  writeFileSync(metrics, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));

  const page = await app.open("train");
  await sees(page, "no difference shown");
  await follow(page, "Lay its 2 runs over each other");
  await sees(page, "learner.reuse");
  await sees(page, "reuse/config-2-seed-1: Over 5% of the resignations are false");
  assert.equal(await page.locator(".warnings").getByText("config-1").count(), 0);
  await page.getByLabel("Against").selectOption("generations");
  await page.waitForURL(/axis=generations/);
  const chart = page.locator(".chart", { hasText: "Game length" });
  await chart.locator(".u-over").hover({ position: { x: 1, y: 9 } });
  await chart.getByText(/^At 1/).waitFor();
  await chart.getByText(lines[0].selfplay.mean_plies.toPrecision(4).replace(/\.?0+$/, "")).first().waitFor();
});

test("a damaged run is listed with the cause", async () => {
  app.run("train", "--run", "runs/broken", "--config", "smoke", "--generations", "1");
  writeFileSync(join(app.folder, "runs/broken/config.toml"), "nonsense");
  const page = await app.open("train");
  await sees(page, "Damaged");
  await sees(page, /broken.config\.toml/);
});
