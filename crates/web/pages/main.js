// Shows the page that the address's fragment names.

/** @import { About } from "./types.js" */
import { guardDoubleClicks } from "./controls.js";
import { button, card, fill, html, markPart, showTrouble } from "./dom.js";
import { editorPage } from "./editor.js";
import { gamePage, studyPage } from "./game/page.js";
import { gamesPage } from "./games.js";
import { learnPage } from "./learn.js";
import { playPage } from "./play.js";
import { puzzlesPage } from "./puzzles.js";
import { ask } from "./shell.js";

/**
 * What a page is given. `signal` is aborted when the user leaves the page.
 * @typedef {{ about: About, path: string[], query: URLSearchParams, signal: AbortSignal }} Visit
 */

/** @type {Map<string, [string, (visit: Visit) => Promise<HTMLElement>]>} */
const PAGES = new Map([
  ["play", ["Play", playPage]],
  ["game", ["Game", gamePage]],
  ["study", ["Study", studyPage]],
  ["open", ["Study", studyPage]],
  ["games", ["Games", gamesPage]],
  ["editor", ["Study", editorPage]],
  ["puzzles", ["Puzzles", puzzlesPage]],
  ["learn", ["Learn", learnPage]],
  ["train", ["Train", async (visit) => (visit.about.runs_folder ? (await import("./train/page.js")).trainPage(visit) : playPage(visit))]],
]);
/** A page that comes sooner than this replaces the last one with no flash between. */
const PATIENCE_MS = 200;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let leaving = new AbortController();
/** @type {About | undefined} */
let about;

/** @returns {Promise<void>} */
async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [, fragment = "", query = ""] = /^#?\/?([^?]*)\??(.*)/.exec(location.hash) ?? [];
  const [name = "", ...path] = fragment.split("/");
  const [title, page] = PAGES.get(name) ?? ["Play", playPage];
  document.title = `${title} · Lasca`;
  showTrouble("");
  markPart(title);
  const waiting = setTimeout(() => signal.aborted || fill(main, html("p", { className: "note" }, "Loading…")), PATIENCE_MS);
  let content;
  try {
    about ??= /** @type {About} */ (await ask("about"));
    /** @type {HTMLElement} */ (document.querySelector("nav a[href='#/train']")).hidden = !about.runs_folder;
    content = await page({ about, path: path.map(decodeURIComponent), query: new URLSearchParams(query), signal });
  } catch (error) {
    const reason = html("p", { role: "alert" }, /** @type {Error} */ (error).message);
    content = html("div", { className: "narrow" }, card("This page cannot be shown", reason, button("Try again", route)));
    if (!signal.aborted) leaving.abort();
    else return;
  } finally {
    clearTimeout(waiting);
  }
  if (signal !== leaving.signal) return;
  fill(main, content).focus({ preventScroll: true });
  scrollTo(0, 0);
}

guardDoubleClicks();
addEventListener("hashchange", route);
route();
