// The opening explorer: what the atlas says of each move.

/** @import { Board } from "../board/board.js" */
/** @import { Send } from "../table.js" */
/** @import { Part } from "./page.js" */
import { box, html, setText } from "../dom.js";
import { LineList, numbered } from "./line.js";

/**
 * @param {Send} send
 * @param {Board} board
 * @returns {Part}
 */
export function atlasPanel(send, board) {
  const [note, list] = [html("p", { className: "note" }), new LineList(board)];
  /** @type {Part["show"]} */
  const show = ({ atlas, node, rules }) => {
    const absence = rules.variant === "classic" ? "The opening atlas does not have this position." : "The opening atlas is of the classic rules only.";
    setText(note, atlas.length ? "White's chances after each move, with the main lines followed further than the engine's" : absence);
    list.update(node, atlas, () => atlas.flatMap(({ steps: [step], name, outlook, chances }) => {
      if (!step) return [];
      const white = html("span");
      white.style.width = `${100 * chances}%`;
      const move = html("span", {}, ...numbered(step, true), name && html("i", {}, ` ${name}`));
      return [list.button(step, () => send("follow", { moves: [step.text], to: 1 }, node), move, html("b", {}, outlook), html("span", { className: "bar" }, white))];
    }));
  };
  return { element: box("atlas", note, list.element), show };
}
