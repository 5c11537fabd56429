// What only the static site does. `SITE` names its folder.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { App, click, follow, holds, panel, play, press, sees } from "./app.js";
import { loadEngine, positionsAfter } from "./engine.js";

let app;
before(async () => (app = await App.start()));
after(async () => {
  await app.stop();
  assert.deepEqual(app.faults, []);
});

const isKeptOffline = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

async function exchange(page) {
  await click(page, "c3", "d4");
  await holds(page, "c3", "black soldier, on white soldier");
}

test("at fixed nodes it gives the native program's moves and scores, on 200 positions", async () => {
  const { Searcher } = await loadEngine(app.shell.copy);
  for (const { text, packed, table } of await positionsAfter(app.shell.copy, 200, (index) => 2 + (index % 60))) {
    let answer;
    Object.assign(globalThis, { isStopRequested: () => false, sendAnswer: (sent) => (answer = sent) });
    const searcher = new Searcher(JSON.stringify({ variant: "classic", draw_plies: 60 }), "builtin");
    searcher.run(JSON.stringify({ Analyse: [packed, 3, 20_000] }), 0);
    searcher.free();
    table.obey(JSON.stringify({ command: "deeper" }));
    table.hear(JSON.parse(table.searches()).at(-1).id, answer);
    const { lines, mover } = JSON.parse(table.message(undefined, true)).state.view;
    const native = JSON.parse(app.run("analyse", "--position", text, "--nodes", "20000", "--lines", "3", "--player", "builtin,hash=32", "--json"));
    assert.equal(JSON.parse(answer).Analysis.nodes, native.nodes, text);
    assert.deepEqual(lines.map(({ steps }) => steps.map((step) => step.text.replace("*", ""))), native.lines.map(({ line }) => line), text);
    // A step of a score moves the chances by far more than this, which is the rounding of an exponential.
    lines.forEach(({ chances }, rank) => assert.ok(Math.abs((mover === "white" ? chances : 1 - chances) - native.lines[rank].chances) < 1e-6, text));
  }
});

test("it fetches nothing from elsewhere, and a network only when it is needed, with a bar", async () => {
  const [asked, held] = [[], {}];
  const gate = new Promise((resolve) => (held.resolve = resolve));
  const page = await app.open("play", { serviceWorkers: "block" }, async (blank) => {
    blank.on("request", (request) => asked.push(request.url()));
    await blank.route(/lasca-classic/, (route) => gate.then(() => route.continue()));
  });
  await play(page);
  await click(page, "c3");
  await holds(page, "d4", "can land here");
  assert.deepEqual(asked.filter((url) => url.endsWith(".bin")), []);
  await click(page, "d4");
  await page.getByRole("progressbar", { name: "Loading the network" }).waitFor();
  held.resolve();
  await holds(page, "c3", "black soldier, on white soldier");
  assert.deepEqual(asked.filter((url) => !url.startsWith(app.shell.address) && !url.startsWith("blob:")), []);
});

test("a search is stopped at once, and a review that is cut short is saved", async () => {
  const page = await app.study("long.txt", "c3-d4 e5xc3 b2xd4");
  await page.getByLabel("Type a move").fill("review 1000000000000");
  await page.keyboard.press("Enter");
  await press(page, "Stop");
  await sees(page, "cut short");
  await app.saved(page, /\[Review /);
});

test("a second tab takes a game over when the first one closes, and no copy is made", async () => {
  const page = await app.open("play");
  await play(page, "5+3");
  await exchange(page);
  const second = await page.context().newPage();
  await second.goto(page.url());
  await click(second, "b2", "d4");
  await page.locator(".moves").getByText("b2xd4").waitFor();
  await page.close();
  await second.waitForTimeout(500);
  await press(second, "Resign");
  await press(second, "Yes, resign");
  await app.saved(second, /2\. b2xd4.* 0-1/);
  assert.equal((await app.files(second)).length, 1);
});

test("a full store is reported, and the game can still be played and downloaded", async () => {
  const fill = () => {
    for (let size = 1 << 22, key = 0; size > 0; key++) {
      try {
        localStorage[key] = "x".repeat(size);
      } catch {
        size >>= 1;
      }
    }
  };
  const page = await app.open("play");
  await page.evaluate(fill);
  await play(page);
  await exchange(page);
  await sees(page, "storage is full");
  await panel(page, "Share");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download game")]);
  assert.match(app.run("replay", await download.path(), "--standard"), /1\. c3-d4 e5xc3/);
  await page.evaluate(() => localStorage.removeItem("0"));
  await page.locator("#trouble").waitFor({ state: "hidden" });
  await app.saved(page, /c3-d4 e5xc3/);
});

test("it can be played where the browser refuses to store anything", async () => {
  const refuse = (blank) => blank.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => { throw new DOMException("", "SecurityError"); } }));
  const page = await app.open("play", {}, refuse);
  await play(page);
  await exchange(page);
  await sees(page, "refuses to store");
});

test("two friends play by sending a link back and forth, and each keeps one game", async () => {
  const options = { permissions: ["clipboard-read", "clipboard-write"], keepsOthers: true };
  const friends = [await app.open("play", options), await app.open("play", options)];
  await play(friends[0], "Two people");
  for (const [ply, move] of ["c3-d4", "e5xc3", "b2xd4", "c5-b4"].entries()) {
    const [mover, other] = [friends[ply % 2], friends[1 - (ply % 2)]];
    await holds(mover, move.slice(0, 2), "can move");
    await click(mover, ...move.split(/[-x]/));
    await app.saved(mover, new RegExp(move));
    await press(mover, "Copy link");
    await sees(mover, "Copied");
    await other.goto(await mover.evaluate(() => navigator.clipboard.readText()));
  }
  await sees(friends[0], "White must capture");
  for (const friend of friends) assert.equal((await app.files(friend)).length, 1);
});

test("a checkpoint of one's own can be added and played, and another file is refused", async () => {
  app.run("train", "--config", "smoke", "--generations", "1", "--rules", "rejump");
  const page = await app.open("play");
  const chooser = page.getByLabel("Choose a checkpoint");
  await chooser.setInputFiles(join(app.folder, "runs/default/config.toml"));
  await sees(page, "config.toml was not added: not a lasca checkpoint");
  await chooser.setInputFiles(join(app.folder, "runs/default/checkpoints/000001.ckpt"));
  await sees(page, /· rejump$/);
  await play(page, "Black");
  await page.reload();
  for (const text of ["000001.ckpt, level 2", /Black (to move|must capture)/]) await sees(page, text);
});

test("it can be installed, and its games outlive an update and are played offline", async () => {
  const page = await app.open("play");
  await play(page, "Two people");
  await click(page, "c3", "d4");
  await isKeptOffline(page);
  const { errors, data } = await (await page.context().newCDPSession(page)).send("Page.getAppManifest");
  assert.deepEqual([errors, JSON.parse(data).display], [[], "standalone"]);

  const { copy } = app.shell;
  const old = readdirSync(copy).find((name) => name.startsWith("lasca-code-"));
  renameSync(join(copy, old), join(copy, "lasca-code-next"));
  for (const name of ["index.html", "offline.js"]) writeFileSync(join(copy, name), readFileSync(join(copy, name), "utf8").replaceAll(old, "lasca-code-next"));
  await page.reload();
  assert.match(await page.locator("script").getAttribute("src"), /lasca-code-next/);
  await page.evaluate(async () => {
    const changed = new Promise((resolve) => (navigator.serviceWorker.oncontrollerchange = resolve));
    await (await navigator.serviceWorker.ready).update();
    await changed;
  });

  await app.shell.kill();
  await page.reload();
  await holds(page, "d4", "white soldier");
  await follow(page, "Play");
  await page.getByLabel("Rules").selectOption("rejump");
  await play(page, "White");
  await exchange(page);
});
