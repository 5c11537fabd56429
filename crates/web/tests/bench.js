// Times the server's start, and how soon a move is drawn while the engine analyses.

import { App, holds, press, sees, square } from "./app.js";

const ROUNDS = 21;

function report(name, times) {
  times.sort((a, b) => a - b);
  console.log(`${name}: median ${times[times.length >> 1].toFixed(1)} ms, worst ${times.at(-1).toFixed(1)} ms`);
}

const app = await App.start();
const starts = [];
for (let round = 0; round < ROUNDS; round++) {
  await app.kill();
  const began = performance.now();
  await app.serve();
  starts.push(performance.now() - began);
}
report("from starting to the address", starts);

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
    }, { once: true }));
  });
  await square(page, "d4").click();
  moves.push(await page.evaluate(() => window.drawn));
  await holds(page, "d4", "white soldier");
  await press(page, "Previous move");
  await holds(page, "c3", "can move");
}
report("from the click to the move's first frame", moves);
await app.stop();
