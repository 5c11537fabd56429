// The move tree.

/** @import { Tree } from "../types.js" */
/** @import { Send } from "../socket.js" */
/** @import { Part } from "./page.js" */
import { fill, html } from "../dom.js";

/** Variations nested deeper than this are not indented further. */
const MOST_INDENTS = 5;

/**
 * @param {Send} send
 * @returns {Part}
 */
export function moveTree(send) {
  /** @type {Map<number, HTMLElement>} */
  let buttons = new Map();
  /** @type {Tree | undefined} */
  let drawn;
  /** @type {HTMLElement | undefined} */
  let current;
  const element = html("div", { className: "moves", role: "group", ariaLabel: "Moves. Left and Right step through them, and V switches variation." });
  element.onclick = ({ target }) => target instanceof HTMLButtonElement && send("go_to", Number(target.value));

  /** @type {Part["show"]} */
  const show = (view, { tree }) => {
    const hadFocus = element.contains(document.activeElement);
    if (tree !== drawn) [buttons, drawn] = [draw(element, tree), tree];
    // The moves ahead would give a second try away.
    element.classList.toggle("veiled", view.is_retrying);
    const next = buttons.get(view.node);
    if (next === current) return;
    if (current) Object.assign(current, { ariaCurrent: null, tabIndex: -1 });
    current = next && Object.assign(next, { ariaCurrent: "step", tabIndex: 0 });
    element.scrollTop = next ? next.offsetTop - element.clientHeight / 2 : 0;
    if (hadFocus) next?.focus({ preventScroll: true });
  };
  return { element, show };
}

/**
 * @param {HTMLElement} element
 * @param {Tree} tree
 * @returns {Map<number, HTMLElement>} Each node's button.
 */
function draw(element, { comment, entries, result }) {
  /** @type {(text: string) => (HTMLElement | string)[]} */
  const remark = (text) => (text ? [html("span", { className: "comment" }, text), " "] : []);
  const [buttons, whole] = [new Map(), html("div", {}, ...remark(comment))];
  /** @type {HTMLElement[]} */
  const open = [whole];
  let beginsLine = true;
  for (const entry of entries) {
    const line = open.at(-1) ?? whole;
    if (entry.kind === "open") {
      open.push(line.appendChild(html("div", { className: open.length > MOST_INDENTS ? "" : "variation", role: "group", ariaLabel: "Variation" })));
    } else if (entry.kind === "close") {
      open.pop();
    } else {
      const label = (beginsLine || entry.mover === "white") && html("small", {}, `${entry.label} `);
      const move = html("button", { type: "button", value: `${entry.node}`, tabIndex: -1, className: entry.marks.startsWith("?") ? "poor" : "" }, label, entry.text + entry.marks);
      buttons.set(entry.node, move);
      line.append(...remark(entry.introduction), move, " ", ...remark(entry.comment));
    }
    beginsLine = entry.kind !== "move" || entry.comment !== "";
  }
  if (result !== "*") whole.append(html("b", {}, result));
  fill(element, entries.length || comment ? whole : html("p", { className: "note" }, "No moves yet."));
  return buttons;
}
