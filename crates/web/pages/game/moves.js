// The moves: the main line as a table of two columns, with comments and variations between its rows.

/** @import { Ply, Tree } from "../types.js" */
/** @import { Send } from "../table.js" */
/** @import { Part } from "./page.js" */
import { box, fill, html } from "../dom.js";

/** Variations nested deeper than this are not indented further. */
const MOST_INDENTS = 5;
/** @type {Record<string, string>} */
export const GRADES = { "?!": "inaccuracy", "?": "mistake", "??": "blunder" };

/**
 * @param {Send} send
 * @returns {Part}
 */
export function moveTable(send) {
  /** @type {Map<number, HTMLElement>} */
  let buttons = new Map();
  /** @type {{ tree?: Tree, isStudy?: boolean }} */
  let drawn = {};
  /** @type {HTMLElement | undefined} */
  let current;
  const element = html("div", { className: "moves", role: "group", ariaLabel: "Moves", tabIndex: 0 });
  element.onclick = ({ target }) => target instanceof HTMLButtonElement && send("go_to", Number(target.value));
  /** @type {() => void} */
  const scroll = () => void (element.scrollTop = current ? current.offsetTop - element.clientHeight / 2 : 0);
  new ResizeObserver(scroll).observe(element);

  /** @type {Part["show"]} */
  const show = (view, { tree }) => {
    const hadFocus = element.contains(document.activeElement);
    if (tree !== drawn.tree || view.is_study !== drawn.isStudy) [buttons, drawn] = [draw(element, tree, view.is_study), { tree, isStudy: view.is_study }];
    // The moves ahead would give a second try away.
    element.classList.toggle("veiled", view.is_retrying);
    const next = buttons.get(view.node);
    if (next === current) return;
    if (current) current.ariaCurrent = null;
    current = next && Object.assign(next, { ariaCurrent: "step" });
    scroll();
    if (hadFocus) element.focus({ preventScroll: true });
  };
  return { element, show };
}

/**
 * @param {HTMLElement} element
 * @param {Tree} tree
 * @param {boolean} isStudy Otherwise only the game's own moves are shown.
 * @returns {Map<number, HTMLElement>} Each node's button.
 */
function draw(element, { comment, entries, result }, isStudy) {
  const [buttons, table] = [new Map(), box("sheet")];
  /** @type {HTMLElement[]} The variations that are open. */
  const open = [];
  /** Whether a row is waiting for Black's move, and whether a variation's next move needs its number. */
  let [hasRow, beginsLine] = [false, true];
  /** @type {(ply: Ply, isNumbered: boolean) => HTMLElement} */
  const move = ({ node, label, text, marks }, isNumbered) => {
    const properties = { type: /** @type {const} */ ("button"), value: `${node}`, tabIndex: -1, className: GRADES[marks.split(" ")[0] ?? ""] ?? "" };
    return buttons.set(node, html("button", properties, isNumbered && html("small", {}, `${label} `), text + marks)).get(node);
  };
  /** @type {(part: HTMLElement) => void} */
  const insert = (part) => {
    if (!isStudy) return;
    (open.at(-1) ?? table).append(part, " ");
    [hasRow, beginsLine] = [false, true];
  };
  /** @type {(text: string) => unknown} */
  const remark = (text) => text && insert(html("span", { className: "comment" }, text));

  remark(comment);
  for (const entry of entries) {
    if (entry.kind === "open") {
      const variation = html("div", { className: open.length >= MOST_INDENTS ? "" : "variation", role: "group", ariaLabel: "Variation" });
      insert(variation);
      open.push(variation);
    } else if (entry.kind === "close") {
      open.pop();
      beginsLine = true;
    } else {
      remark(entry.introduction);
      if (open.length) {
        open.at(-1)?.append(move(entry, beginsLine || entry.mover === "white"), " ");
      } else {
        if (!hasRow) table.append(html("span", { className: "number" }, `${parseInt(entry.label)}`));
        if (!hasRow && entry.mover === "black") table.append(html("span", { className: "gap" }, "…"));
        table.append(move(entry, false));
        hasRow = entry.mover === "white";
      }
      beginsLine = false;
      remark(entry.comment);
    }
  }
  if (result !== "*") table.append(html("b", { className: "result" }, result));
  fill(element, table.childElementCount ? table : html("p", { className: "note" }, "No moves yet."));
  return buttons;
}
