// The opening explorer: what the atlas says of each move.

/** @import { Send } from "../socket.js" */
/** @import { Part } from "./page.js" */
import { capitalised, fill, html, setText } from "../dom.js";

/**
 * @param {Send} send
 * @returns {Part}
 */
export function atlasPanel(send) {
  const [summary, list] = [html("summary"), html("div", { className: "lines" })];
  const element = html("details", { className: "atlas", open: true }, summary, list);
  let drawn = "";
  /** @type {Part["show"]} */
  const show = ({ atlas, opening, node, mover }) => {
    element.hidden = !atlas.length && !opening;
    setText(summary, [opening && `The ${opening} opening`, atlas.length && `${opening ? "" : "Opening atlas: "}${capitalised(mover)}'s chances${opening ? " in the atlas" : ""}`].filter(Boolean).join(": "));
    const source = JSON.stringify([node, atlas]);
    if (source === drawn) return;
    drawn = source;
    const hadFocus = list.contains(document.activeElement);
    const rows = atlas.map(({ prospects, moves, name }) =>
      html("button", { type: "button", className: "line", onclick: () => send("type", moves[0], node) }, html("b", {}, prospects), name && html("i", {}, name), html("span", {}, moves.join(" "))));
    fill(list, ...rows);
    if (hadFocus) rows[0]?.focus({ preventScroll: true });
  };
  return { element, show };
}
