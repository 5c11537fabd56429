// Watching training runs.

/** @import { About, ListedRun, RunList, Sweep } from "../types.js" */
/** @import { Visit } from "../main.js" */
import { box, card, fill, html } from "../dom.js";
import { dashboardPage } from "./dashboard.js";
import { activityBadge, duration, runsAddress, watch } from "./runs.js";

/**
 * The path names the runs to draw. With none, it is the list of them.
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export function trainPage(visit) {
  return visit.path[0] ? dashboardPage(visit) : listPage(visit.about, visit.signal);
}

/**
 * @param {ListedRun} run
 * @param {HTMLElement} tick
 * @returns {HTMLElement}
 */
function runRow({ name, status, error, level }, tick) {
  if (!status) return html("li", {}, html("span"), box("", html("b", {}, name), " ", html("span", { className: "badge lost" }, "Damaged"), html("p", { className: "error" }, error)));
  const facts = [duration(status.seconds), `${status.games.toLocaleString()} games`, status.rules, ...status.flagged.map((title) => `⚠ ${title}`)];
  const rating = box("rating", html("b", {}, status.elo ? `${status.elo[0]}` : "–"), html("small", {}, level ? `level ${level}` : "unrated"));
  return html("li", {}, tick, html("a", { href: runsAddress([name]) }, box("", html("b", {}, name), " ", activityBadge(status), html("p", { className: "note" }, facts.join(" · "))), rating));
}

/**
 * @param {Sweep} sweep
 * @returns {HTMLElement}
 */
function sweepCard({ name, verdict, rows, runs }) {
  const table = html("table", {}, ...rows.map((row, index) => html("tr", {}, ...row.map((cell) => html(index ? "td" : "th", {}, cell)))));
  const curves = runs.length > 0 && html("a", { href: runsAddress(runs) }, `Lay its ${runs.length} runs over each other`);
  return card(`Sweep ${name}`, html("p", {}, html("b", {}, "Verdict: "), verdict), rows.length > 0 && html("div", { className: "scroll", tabIndex: 0 }, table), curves);
}

/**
 * @param {About} about
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLElement>}
 */
async function listPage(about, signal) {
  const [body, compare] = [box("stack"), html("a", { className: "button primary", hidden: true })];
  /** @type {Map<string, HTMLInputElement>} Kept, so that a refresh leaves them ticked. */
  const ticks = new Map();
  /** @type {(name: string) => HTMLElement} */
  const tick = (name) => {
    const input = ticks.get(name) ?? html("input", { type: "checkbox", ariaLabel: `Compare ${name}` });
    return ticks.set(name, input) && input;
  };
  body.onchange = () => {
    const chosen = [...ticks].filter(([, { checked }]) => checked).map(([name]) => name);
    Object.assign(compare, { href: runsAddress(chosen), hidden: chosen.length < 2, textContent: `Compare ${chosen.length} runs` });
  };
  await watch("runs", undefined, signal, (/** @type {RunList} */ { runs, sweeps }) => {
    const none = !sweeps.length && card("There are no runs yet", html("p", {}, "A run appears here as soon as ", html("code", {}, "lasca train"), " starts it."));
    fill(body, runs.length ? html("ul", { className: "runs" }, ...runs.map((run) => runRow(run, tick(run.name)))) : none, ...sweeps.map(sweepCard));
  });
  const where = html("p", { className: "note" }, `Tick runs to compare them. These are the runs and sweeps in ${about.runs_folder}`);
  return box("narrow stack", box("title", html("h1", {}, "Training runs"), compare), body, where);
}
