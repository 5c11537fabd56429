// Watching training runs.

/** @import { About, GameSummary } from "./types.js" */
/** @import { Visit } from "./main.js" */
import { ask, startGame } from "./api.js";
import { button, card, errorLine, fill, html, showTrouble } from "./dom.js";
import { progress } from "./games.js";

/** @typedef {{ name: string, player: string, generation: number, games: number, seconds: number, elo: number | null, rated_generation: number | null, best_generation: number, rules: string, learning: string }} Summary */
/** @typedef {{ title: string, caption: string, healthy: string, svg: string | null }} Figure */

const REFRESH_MS = 5000;

/**
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export function trainPage({ about, path, signal }) {
  return path[0] ? runPage(path[0], signal) : runsPage(about, signal);
}

/**
 * Draws the answer to a request now, and again whenever it changes while the tab is in view.
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {(answer: any) => void} draw
 * @returns {Promise<void>}
 */
async function watch(path, signal, draw) {
  let shown = "";
  /** @returns {Promise<void>} */
  const refresh = async () => {
    const answer = await ask(path);
    if (signal.aborted) return;
    if (JSON.stringify(answer) !== shown) draw(answer);
    shown = JSON.stringify(answer);
    showTrouble("");
  };
  /** @returns {Promise<void>} */
  const repeat = async () => {
    if (signal.aborted) return;
    if (!document.hidden) await refresh().catch((error) => signal.aborted || showTrouble(error.message));
    setTimeout(repeat, REFRESH_MS);
  };
  await refresh();
  setTimeout(repeat, REFRESH_MS);
}

/**
 * @param {Summary} run
 * @returns {[string, string][]}
 */
function facts(run) {
  const earned = run.rated_generation === run.best_generation ? "" : ` at generation ${run.rated_generation}`;
  return [
    ["Rating", run.elo === null ? "none yet" : `${run.elo}${earned}`],
    ["Time", run.seconds < 120 ? `${run.seconds} s` : `${Math.round(run.seconds / 60)} min`],
    ["Games", run.games.toLocaleString()],
    ["Generations", `${run.generation}`],
    ["Best", `${run.best_generation}`],
    ["Rules", run.rules],
  ];
}

/**
 * @param {About} about
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement>}
 */
async function runsPage(about, signal) {
  const body = html("div");
  await watch("runs", signal, (/** @type {{ runs: Summary[] }} */ { runs }) => {
    const rows = runs.map((run) => {
      const details = html("small", {}, facts(run).map(([name, value]) => `${name}: ${value}`).join(" · "));
      return html("li", {}, html("a", { href: `#/train/${encodeURIComponent(run.name)}` }, html("b", {}, run.name), details));
    });
    const none = html("p", {}, "There are no runs yet. Start one in a terminal with ", html("code", {}, "lasca train"), ", and it will appear here.");
    fill(body, rows.length ? html("ul", { className: "list" }, ...rows) : none);
  });
  const where = html("p", { className: "note" }, "These are the runs in ", html("code", {}, about.runs_folder), ". ", html("code", {}, "lasca serve --runs DIR"), " shows another folder.");
  return html("div", { className: "narrow" }, html("h1", { className: "unseen" }, "Train"), card("Training runs", body, where));
}

/**
 * @param {Figure} figure
 * @returns {HTMLElement}
 */
function chart({ title, caption, healthy, svg }) {
  const drawing = svg && new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const picture = drawing ? html("div", { className: "chart", role: "img", ariaLabel: `Chart: ${title}` }, drawing) : html("p", {}, "Nothing to show yet.");
  return card(title, picture, html("p", { className: "note" }, `${caption} `, html("b", {}, "Healthy: "), healthy));
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement>}
 */
async function runPage(name, signal) {
  const path = `runs/${encodeURIComponent(name)}`;
  const [numbers, learning, charts, games] = [html("dl", { className: "facts" }), html("p"), html("div", { className: "charts" }), html("ul", { className: "list" })];
  const play = html("a", { className: "button primary" }, "Play against it");
  await watch(path, signal, (/** @type {{ summary: Summary, report: { figures: Figure[] } }} */ { summary, report }) => {
    fill(numbers, ...facts(summary).map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))));
    fill(learning, summary.learning);
    fill(charts, ...report.figures.map(chart));
    play.href = `#/play?${new URLSearchParams({ player: summary.player, level: "10" })}`;
  });
  const [errors, attempt] = errorLine();
  const listGames = button("Its newest self-play games", () => attempt(async () => {
    /** @type {{ games: { about: GameSummary, text: string }[] }} */
    const found = await ask(`${path}/games`);
    if (!found.games.length) throw new Error("It has kept no games yet.");
    fill(games, ...found.games.map(({ about, text }) =>
      html("li", {}, button(`Replay: ${about.title}, ${progress(about)}`, () => attempt(() => startGame({ kind: "study", text }))))));
  }));
  const head = html("section", { className: "card" }, html("h1", {}, name), numbers, learning, html("div", { className: "buttons" }, play, listGames), errors, games);
  return html("div", { className: "stack" }, head, charts);
}
