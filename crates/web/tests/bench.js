// Times how soon a move is drawn while the engine analyses. It also times the server's start, or for
// the static site that `SITE` names, weighs the first load and compares the search with the native one.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { App, IS_SITE, holds, press, sees, square } from "./app.js";

const ROUNDS = 21;

function report(name, times) {
  times.sort((a, b) => a - b);
  console.log(`${name}: median ${times[times.length >> 1].toFixed(1)} ms, worst ${times.at(-1).toFixed(1)} ms`);
}

async function timeStarts({ shell }) {
  const starts = [];
  for (let round = 0; round < ROUNDS; round++) {
    await shell.kill();
    const began = performance.now();
    await shell.start();
    starts.push(performance.now() - began);
  }
  report("from starting to the address", starts);
}

async function weighFirstLoad(app) {
  const paths = new Set();
  const note = (request) => request.url().startsWith("http") && paths.add(request.url().split("#")[0].slice(app.shell.address.length) || "index.html");
  const page = await app.open("play", { serviceWorkers: "block" }, (blank) => blank.on("request", note));
  await square(page, "c3").click();
  await holds(page, "d4", "can land here");
  const bytes = [...paths].reduce((sum, path) => sum + gzipSync(readFileSync(join(app.shell.copy, path))).length, 0);
  console.log(`before the first move: ${paths.size} files, ${Math.round(bytes / 1000)} kB gzipped`);
}

/** A Worker and the native program take turns at the same searches. */
async function compareSearch(app) {
  const [page, shares] = [await app.open("play", { serviceWorkers: "block" }), []];
  const { positionsAfter } = await import("./engine.js");
  for (const { text, packed } of await positionsAfter(app.shell.copy, ROUNDS, (round) => 6 + round)) {
    const timeNative = (nodes) => {
      const began = performance.now();
      return [JSON.parse(app.run("analyse", "--position", text, "--nodes", `${nodes}`, "--lines", "3", "--player", "builtin,hash=32", "--json")).nodes, performance.now() - began];
    };
    const [[nodes, time], [, startUp]] = [timeNative(4_000_000), timeNative(1)];
    const inBrowser = await page.evaluate(async (position) => {
      const { search } = await import(new URL("site/lanes.js", document.querySelector("script").src));
      const job = (most) => ({ lane: "analysis", player: "builtin", rules: { variant: "classic", draw_plies: 60 }, task: JSON.stringify({ Analyse: [position, 3, most] }) });
      await search(job(1), () => {}).done;
      let last;
      const began = performance.now();
      await search(job(4_000_000), (answer) => (last = answer)).done;
      return JSON.parse(last).Analysis.nodes / (performance.now() - began);
    }, packed);
    if (nodes > 1_000_000) shares.push([inBrowser, nodes / (time - startUp)]);
  }
  const [browser, native] = [0, 1].map((side) => shares.map((pair) => pair[side]).sort((a, b) => a - b)[shares.length >> 1] / 1000);
  console.log(`million nodes a second, median of ${shares.length}: ${browser.toFixed(2)} in the browser, ${native.toFixed(2)} native`);
}

const app = await App.start();
for (const measure of IS_SITE ? [weighFirstLoad, compareSearch] : [timeStarts]) await measure(app);
const page = await app.study("game.txt", '[Event "bench"]');
const moves = [];
for (let round = 0; round < ROUNDS; round++) {
  await sees(page, /depth \d+…/);
  await square(page, "c3").click();
  await holds(page, "d4", "can land here");
  // From the press to the end of the first frame in which the column is on its way.
  await page.evaluate(() => {
    window.drawn = new Promise((resolve) => addEventListener("pointerdown", ({ timeStamp }) => {
      new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
      }).observe(document.getElementById("announcer"), { childList: true });
    }, { once: true, capture: true }));
  });
  await square(page, "d4").click();
  moves.push(await page.evaluate(() => window.drawn));
  await holds(page, "d4", "white soldier");
  await press(page, "Previous move");
  await holds(page, "c3", "can move");
}
report("from the click to the move's first frame", moves);
await app.stop();
