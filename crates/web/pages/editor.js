// Setting up a position. The server says whether it is a sound one.

/** @import { Colour, Columns } from "./types.js" */
/** @import { Visit } from "./main.js" */
import { ask, startGame } from "./api.js";
import { Board } from "./board/board.js";
import { button, card, errorLine, field, html, select, selectRules } from "./dom.js";

const TOOLS = [["w", "White soldier"], ["W", "White officer"], ["b", "Black soldier"], ["B", "Black officer"], ["", "Take the top one off"]];
/** Both sides' counters together, which is as many as the board can draw on a square. */
const TALLEST = 22;

/**
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function editorPage({ about, query, signal }) {
  /** @type {Columns} */
  let columns = {};
  let tool = "w";
  const [errors, attempt] = errorLine();
  const [mover, rules] = [select([["white", "White"], ["black", "Black"]]), selectRules()];
  const text = html("input", { type: "text", spellcheck: false, autocapitalize: "off" });
  const board = new Board(about.squares, { choose: place });

  /** @returns {void} */
  function draw() {
    board.show({ board: columns, viewer: "white", naming: "algebraic" });
    // In the address, it outlives a reload and a visit to the solver.
    if (!signal.aborted) history.replaceState(null, "", `#/editor?${new URLSearchParams({ position: text.value })}`);
  }

  /** @returns {void} */
  function changed() {
    const listed = about.squares.filter((square) => columns[square]).map((square) => square + columns[square]);
    text.value = listed.length ? `${listed.join(" ")} ${mover.value[0]} 0` : "";
    draw();
    attempt(async () => text.value && ask("positions", text.value));
  }

  /**
   * @param {string} square
   * @returns {void}
   */
  function place(square) {
    const old = columns[square] ?? "";
    columns = { ...columns, [square]: tool ? (tool + old).slice(-TALLEST) : old.slice(1) };
    changed();
  }

  /**
   * @param {string} position
   * @returns {Promise<void>}
   */
  async function load(position) {
    /** @type {{ board: Columns, mover: Colour, text: string }} */
    const read = await ask("positions", position);
    [columns, mover.value, text.value] = [read.board, read.mover, read.text];
    draw();
  }

  /** @type {(query: string) => Promise<void>} */
  const study = (query) => attempt(async () => {
    await ask("positions", text.value);
    await startGame({ kind: "study", text: text.value, rules: rules.value }, query);
  });
  const tools = TOOLS.map(([counter = "", label]) => {
    const radio = html("input", { type: "radio", name: "tool", checked: counter === tool, onchange: () => (tool = counter) });
    return html("label", { className: "choice" }, radio, label);
  });
  mover.onchange = changed;
  text.onchange = () => attempt(() => load(text.value));
  text.value = query.get("position") ?? "";
  draw();
  if (text.value) await attempt(() => load(text.value));

  const panel = card(
    "Set up a position",
    html("fieldset", {}, html("legend", {}, "Choose a square to put this on top of it"), ...tools),
    html("div", { className: "buttons" }, button("Starting position", () => attempt(() => load("startpos"))), button("Clear", () => {
      columns = {};
      changed();
    })),
    html("div", { className: "fields" }, field("To move", mover), field("Rules", rules), field("As text", text)),
    html("div", { className: "buttons" }, button("Study it", () => study(""), "primary"), button("Solve it", () => study("?solve"))),
    errors,
  );
  return html("div", { className: "table" }, html("h1", { className: "unseen" }, "Position editor"), html("div", { className: "seat" }, board.element), panel);
}
