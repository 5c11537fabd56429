// A game on the board, whether it is being played or studied.

/** @import { Colour, GameRecord, View } from "../types.js" */
/** @import { Visit } from "../main.js" */
import { gamePath } from "../api.js";
import { Board } from "../board/board.js";
import { capitalised, html, markPart, setText, showTrouble } from "../dom.js";
import { follow } from "../socket.js";
import { actionBar, editBar, stepBar } from "./actions.js";
import { evaluationBar, linesPanel } from "./analysis.js";
import { atlasPanel } from "./atlas.js";
import { moveTree } from "./moves.js";
import { movePrompt } from "./prompt.js";
import { reviewPanel } from "./review.js";
import { sharePanel } from "./share.js";

/** @typedef {{ element: HTMLElement, show: (view: View, record: GameRecord) => void }} Part */

/** @type {Record<string, string>} */
const SHORTCUTS = { ArrowLeft: "undo", ArrowRight: "redo", Home: "first", End: "last", f: "flip", v: "variation" };

/**
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function gamePage({ about, path, query, signal }) {
  let place = gamePath({ file: path[0] ?? "", number: Number(path[1] ?? 1) });
  let ownHash = location.hash;
  /** @type {GameRecord} */
  let record;
  const board = new Board(about.squares, { choose: (square) => send("choose", square), letGo: () => send("let_go") });
  const [status, message] = [html("p", { className: "status" }), html("p", { className: "message", role: "status" })];

  const { send, ready } = follow(() => `games/${place}`, signal, ({ id, view, save_error }, changed) => {
    record = changed ?? record;
    place = id ? gamePath(id) : place;
    // The address changes before `hashchange` fires, so a page that is being left must not write it back.
    if (location.hash === ownHash && ownHash !== `#/game/${place}`) {
      history.replaceState(null, "", `#/game/${place}`);
      ownHash = location.hash;
    }
    if (save_error) showTrouble(`This game is not being saved (${save_error}). Download it to keep it.`);
    board.show(view);
    setText(status, view.status);
    setText(message, view.message ?? "");
    markPart(view.is_study ? "Study" : "Play");
    for (const part of [far, near, bar, ...panels]) part.show(view, record);
  });
  const [far, near, bar] = [playerBar(false), playerBar(true), evaluationBar()];
  const panels = [stepBar(send), actionBar(send), linesPanel(send), moveTree(send), reviewPanel(send), atlasPanel(send), editBar(send), sharePanel(board.drawing)];
  const [steps, actions, ...others] = panels.map(({ element }) => element);
  const seat = html("div", { className: "seat" }, far.element, html("div", { className: "beside" }, bar.element, board.element), near.element);
  const side = html("section", { className: "card", ariaLabel: "The game" }, html("div", {}, status, message), steps, actions, movePrompt(send), ...others);
  const page = html("div", { className: "table" }, html("h1", { className: "unseen" }, "Game"), seat, side);

  addEventListener("keydown", (event) => {
    const [command, isTyping] = [SHORTCUTS[event.key], event.target instanceof Element && event.target.matches("input, textarea, select")];
    if (!command || isTyping || event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    send(command, command === "variation" ? null : undefined);
  }, { signal });
  await ready;
  if (query.has("solve")) send("solve");
  return page;
}

/**
 * The name and the clock of the side at the bottom of the board, or of the other.
 * @param {boolean} isNear
 * @returns {Part}
 */
function playerBar(isNear) {
  const [side, name, clock] = [html("span", { role: "img" }), html("b"), html("span", { className: "clock", role: "timer" })];
  const element = html("div", { className: "player" }, side, name, clock);
  /** @type {Part["show"]} */
  const show = ({ viewer, players, clocks, mover, is_over }) => {
    /** @type {Colour} */
    const colour = (viewer === "white") === isNear ? "white" : "black";
    const index = colour === "white" ? 0 : 1;
    [side.className, side.ariaLabel] = [`disc ${colour}`, capitalised(colour)];
    setText(name, players[index].replace(/^player \d$/, capitalised(colour)).replace(/^you$/, "You"));
    setText(clock, clocks?.times[index] ?? "");
    clock.classList.toggle("running", clocks?.running === colour);
    element.classList.toggle("to-move", mover === colour && !is_over);
  };
  return { element, show };
}
