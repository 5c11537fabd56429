// Setting up a position. The shell says whether it is a sound one.

/** @import { Columns, PositionView } from "./types.js" */
/** @import { Visit } from "./main.js" */
import { Board } from "./board/board.js";
import { drawColumn } from "./board/column.js";
import { choices, selectRules, tool } from "./controls.js";
import { box, errorLine, field, html, select, stage, svg } from "./dom.js";
import { icon } from "./icons.js";
import { address, positionAddress } from "./links.js";
import { ask } from "./shell.js";

const COUNTERS = [["w", "White soldier"], ["W", "White officer"], ["b", "Black soldier"], ["B", "Black officer"]];
/** Both sides' counters together, which is as many as the board can draw on a square. */
const TALLEST = 22;

/**
 * The columns in the editor's own text, which need not yet make a sound position.
 * @param {string} text
 * @returns {Columns}
 */
function columnsOf(text) {
  return Object.fromEntries([...text.matchAll(/\b([a-g][1-7])([wWbB]+)/g)].map(([, square, counters = ""]) => [square, counters.slice(-TALLEST)]));
}

/** @returns {ReturnType<typeof choices>} */
function palette() {
  /** @type {[string, SVGElement, HTMLElement][]} */
  const counters = COUNTERS.map(([counter = "", label]) =>
    [counter, svg("svg", { viewBox: "-42 -26 84 52", "aria-hidden": "true" }, drawColumn(counter, { x: 0, y: 0 })), html("small", {}, label)]);
  return choices("Choose a square to add this on top", [...counters, ["", icon("remove"), html("small", {}, "Take one off")]], "w");
}

/**
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function editorPage({ about, query, signal }) {
  /** The position's text, after each earlier one. */
  const versions = [""];
  const current = () => versions.at(-1) ?? "";
  const [errors, attempt] = errorLine();
  const [counter, mover, rules] = [palette(), select([["w", "White"], ["b", "Black"]]), selectRules(query.get("rules"))];
  const text = html("input", { type: "text", spellcheck: false, autocapitalize: "off" });
  const board = new Board(about.squares, { choose: place });
  const chosenRules = () => ({ rules: rules.value, draw: query.get("draw") });

  /** @returns {void} */
  function draw() {
    text.value = current();
    mover.value = /\s([wb])(\s+\d+)?$/.exec(current())?.[1] ?? mover.value;
    undo.toggleAttribute("disabled", versions.length < 2);
    board.show({ board: columnsOf(current()), viewer: "white", naming: "algebraic" });
    // In the address, it outlives a reload and a visit to the solver.
    if (!signal.aborted) history.replaceState(null, "", address("editor", { position: current(), ...chosenRules() }));
    attempt(async () => current() && ask("positions", current()));
  }

  /** @type {(next: string) => void} */
  const change = (next) => {
    if (next !== current()) versions.push(next);
    draw();
  };

  /** @type {(columns: Columns) => void} */
  const arrange = (columns) => {
    const listed = about.squares.filter((square) => columns[square]).map((square) => square + columns[square]);
    change(listed.length ? `${listed.join(" ")} ${mover.value} 0` : "");
  };

  /**
   * @param {string} square
   * @returns {void}
   */
  function place(square) {
    const columns = columnsOf(current());
    arrange({ ...columns, [square]: counter.value ? counter.value + (columns[square] ?? "") : (columns[square] ?? "").slice(1) });
  }

  /** @type {(given: string) => Promise<string>} */
  const standard = (given) => ask("positions", given).then((/** @type {PositionView} */ read) => read.text, () => given);
  /** @type {(next: () => string) => () => Promise<void>} */
  const leaveFor = (next) => () => attempt(async () => {
    if (!current()) throw new Error("The board is empty.");
    await ask("positions", current());
    location.hash = next();
  });
  const undo = tool("undo", "Undo", () => versions.pop() !== undefined && draw());
  const tools = box(
    "tools",
    undo,
    tool("no", "Clear", () => change("")),
    tool("start", "Reset", async () => change(await standard("startpos"))),
    tool("study", "Study", leaveFor(() => positionAddress(current(), chosenRules())), "primary"),
    tool("solve", "Solve", leaveFor(() => `${positionAddress(current(), chosenRules())}&solve`)),
    tool("play", "Play", leaveFor(() => address("play", { position: current(), ...chosenRules(), side: mover.value === "w" ? "white" : "black" }))),
  );
  mover.onchange = () => arrange(columnsOf(current()));
  rules.onchange = draw;
  text.onchange = async () => change(await standard(text.value));
  versions[0] = query.get("position") ? await standard(query.get("position") ?? "") : "";
  draw();
  counter.element.classList.add("palette");
  const form = box("body fields", errors, field("To move", mover), field("Rules", rules), field("As text", text));
  return stage("Position editor", "simple editor", box("seat", board.element), box("lead", counter.element), box("controls", tools), form);
}
