// One run, or several laid over each other: their ratings first, and then the diagnostics.

/** @import { About, Dashboard, Difference, ListedRun, RunList, SelfPlayGame } from "../types.js" */
/** @import { Visit } from "../main.js" */
import { iconButton } from "../controls.js";
import { box, card, errorLine, field, fill, html, select } from "../dom.js";
import { gameLink } from "../games.js";
import { address } from "../links.js";
import { ask } from "../shell.js";
import { chartCard, key } from "./chart.js";
import { activityBadge, duration, runsAddress, watch } from "./runs.js";

/** @type {[string, string][]} */
const AXES = [["time", "Wall time"], ["cpu", "Core time"], ["games", "Games"], ["generations", "Generations"]];

/**
 * @param {ListedRun} run
 * @param {number} index
 * @param {(() => void) | null} leaveOut
 * @returns {HTMLElement}
 */
function runCard({ name, status, error, level, player }, index, leaveOut) {
  const heading = box("heading", html("h2", {}, key(index), name), status && activityBadge(status), leaveOut && iconButton("no", `Leave out ${name}`, leaveOut));
  if (!status) return html("section", { className: "card" }, heading, html("p", { className: "error" }, error));
  const earned = status.rated_generation === status.best ? "" : `, at generation ${status.rated_generation}`;
  const [elo, low, high] = status.elo ?? [];
  const rating = box("rating", html("b", {}, `${elo ?? "No rating yet"}`), status.elo && html("span", {}, `Elo, about level ${level}`, html("small", {}, `${low} to ${high}${earned}`)));
  const facts = [duration(status.seconds), `${status.games.toLocaleString()} games`, `generation ${status.generation}, best ${status.best}`, `${status.rules} rules`];
  const flagged = status.flagged.length > 0 && html("p", { className: "error" }, `Out of range: ${status.flagged.join(", ")}`);
  // A sweep's runs are not among the opponents.
  const play = !name.includes("/") && html("a", { className: "button", href: address("play", { player, level: "10" }) }, "Play against it");
  return html("section", { className: "card" }, heading, rating, html("p", {}, status.learning), flagged, html("p", { className: "note" }, facts.join(" · ")), play);
}

/**
 * @param {string[]} names
 * @param {Difference[]} differences
 * @returns {HTMLElement}
 */
function settingsCard(names, differences) {
  const heading = html("tr", {}, html("th", {}, "Setting"), ...names.map((name, run) => html("th", {}, key(run), name)));
  const rows = differences.map((row) => html("tr", {}, html("th", { scope: "row" }, html("code", {}, row.key)), ...row.values.map((value) => html("td", {}, value))));
  return card("Settings that differ", rows.length ? html("div", { className: "scroll", tabIndex: 0 }, html("table", {}, heading, ...rows)) : html("p", {}, "None."));
}

/**
 * @param {About} about
 * @param {string} name
 * @returns {HTMLElement}
 */
function selfPlayGames(about, name) {
  const [[errors, attempt], list] = [errorLine(), html("ul", { className: "games" })];
  const element = html("details", {}, html("summary", {}, "Its newest self-play games"), errors, list);
  element.ontoggle = () => element.open && attempt(async () => {
    /** @type {SelfPlayGame[]} */
    const games = await ask(`runs/${encodeURIComponent(name)}/games`);
    if (!games.length) throw new Error("It has kept no games yet.");
    fill(list, ...games.map(({ summary, text }) => html("li", {}, gameLink(about, summary, address("study", { text })))));
  });
  return element;
}

/**
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function dashboardPage({ about, path: names, query, signal }) {
  const [axis, scale] = [select(AXES, query.get("axis")), select([["", "Linear"], ["log", "Logarithmic"]], query.get("scale"))];
  const other = select([["", "Choose a run"]]);
  /** @type {(runs: string[]) => void} */
  const go = (runs) => void (location.hash = runsAddress(runs, { axis: axis.value, scale: scale.value }));
  axis.onchange = scale.onchange = () => go(names);
  other.onchange = () => go([...names, other.value]);
  ask("runs").then((/** @type {RunList} */ { runs, sweeps }) => {
    const all = [...runs.filter(({ status }) => status).map(({ name }) => name), ...sweeps.flatMap((sweep) => sweep.runs)];
    other.append(...all.filter((name) => !names.includes(name)).map((name) => html("option", { value: name }, name)));
  }, () => {});

  const [cards, lead, settings, diagnostics] = [box("cards"), box(""), box(""), box("cards")];
  /** @type {ReturnType<typeof chartCard>[]} */
  let charts = [];
  await watch("dashboard", [names, axis.value], signal, (/** @type {[ListedRun[], Dashboard]} */ [runs, dashboard]) => {
    fill(cards, ...runs.map((run, index) => runCard(run, index, names.length > 1 ? () => go(names.filter((name) => name !== run.name)) : null)));
    fill(settings, names.length > 1 && settingsCard(names, dashboard.differences));
    if (!charts.length) {
      const frame = { names, across: dashboard.across, isLogarithmic: scale.value === "log", signal };
      charts = dashboard.charts.map((chart, index) => chartCard(chart, { ...frame, height: index ? 190 : 300 }));
      fill(lead, charts[0]?.element);
      fill(diagnostics, ...charts.slice(1).map(({ element }) => element));
    }
    dashboard.charts.forEach((chart, index) => charts[index]?.show(chart));
  });
  const title = box("title", html("h1", {}, html("a", { href: "#/train" }, "Runs"), ` / ${names.length > 1 ? `${names.length} compared` : names[0]}`), box("options", field("Against", axis), field("Scale", scale), field("Compare with", other)));
  const overview = box(names.length > 1 ? "stack" : "overview", cards, lead);
  return box("wide stack", title, overview, settings, names.length === 1 && selfPlayGames(about, names[0] ?? ""), html("h2", {}, "Diagnostics"), diagnostics);
}
