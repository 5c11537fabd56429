// The rows of buttons.

/** @import { View } from "../types.js" */
/** @import { Send } from "../socket.js" */
/** @import { Part } from "./page.js" */
import { button, field, html, select, setText } from "../dom.js";

/**
 * Buttons that are each there only when they apply. Focus stays in the row when one goes.
 * @param {[HTMLElement, (view: View) => boolean][]} controls
 * @returns {Part}
 */
function row(controls) {
  return {
    element: html("div", { className: "buttons" }, ...controls.map(([control]) => control)),
    show: (view) => {
      const focused = controls.find(([control]) => control === document.activeElement)?.[0];
      for (const [control, applies] of controls) control.hidden = !applies(view);
      if (focused?.hidden) controls.find(([control]) => !control.hidden)?.[0].focus({ preventScroll: true });
    },
  };
}

/**
 * A button that acts on its second press, for what cannot be taken back.
 * @param {string} label
 * @param {() => void} act
 * @returns {HTMLButtonElement}
 */
function cautious(label, act) {
  const element = button(label, () => {
    const isSure = element.classList.toggle("danger") === false;
    setText(element, isSure ? label : `${label}: sure?`);
    if (isSure) act();
  });
  element.onblur = () => {
    element.classList.remove("danger");
    setText(element, label);
  };
  return element;
}

/**
 * @param {Send} send
 * @returns {Part}
 */
export function actionBar(send) {
  /** @type {number | null} */
  let suggested = null;
  /** @type {(view: View) => boolean} */
  const isInPlay = (view) => !view.is_study && !view.is_over;
  /** @type {(view: View) => boolean} */
  const isFinished = (view) => !view.is_study && view.is_over;
  const nextLevel = button("", () => {
    localStorage.setItem("level", `${suggested}`);
    send("level", suggested);
    send("new");
  }, "primary");
  const review = button("Review the game", () => {
    send("study");
    send("review", null);
  });
  const { element, show } = row([
    [nextLevel, (view) => view.suggested_level !== null && view.suggested_level !== view.level],
    [button("Rematch", () => send("new")), isFinished],
    [review, isFinished],
    [button("Hint", () => send("hint")), isInPlay],
    [button("Take back", () => send("undo")), isInPlay],
    [cautious("Resign", () => send("resign")), isInPlay],
    [button("Study", () => send("study")), (view) => !view.is_study],
    [button("Resume the game", () => send("resume"), "primary"), (view) => view.can_resume],
    [button("Restore what was deleted", () => send("restore")), (view) => view.can_restore],
    [button("Solve", () => send("solve")), (view) => view.is_study && !view.is_over && !view.is_solving],
    [button("Stop solving", () => send("stop")), (view) => view.is_solving],
    [button("Let the engine play this side", () => send("go")), (view) => view.is_study && !view.is_over && !view.can_resume],
  ]);
  return {
    element,
    show: (view, record) => {
      suggested = view.suggested_level;
      setText(nextLevel, `Play level ${suggested}`);
      show(view, record);
    },
  };
}

/**
 * @param {Send} send
 * @returns {Part}
 */
export function stepBar(send) {
  const steps = [["«", "first", "First move (Home)"], ["‹", "undo", "Back (Left)"], ["›", "redo", "On (Right)"], ["»", "last", "Last move (End)"]];
  const buttons = steps.map(([sign = "", command = "", title]) => Object.assign(button(sign, () => send(command), "step"), { title, ariaLabel: title }));
  const numbers = Object.assign(button("1–25", () => send("numbers")), { title: "Lasker's numbers", ariaLabel: "Lasker's numbers" });
  return {
    element: html("div", { className: "buttons spread" }, ...buttons, button("Flip", () => send("flip")), numbers),
    show: (view) => (numbers.ariaPressed = `${view.naming === "lasker"}`),
  };
}

/**
 * Changing the move on the board: its comment, its mark, and its place in the tree.
 * @param {Send} send
 * @returns {Part}
 */
export function editBar(send) {
  let [node, editedNode] = [0, 0];
  /** @type {unknown} */
  let shownRecord;
  const comment = html("textarea", { rows: 2, maxLength: 3000 });
  comment.onfocus = () => (editedNode = node);
  // On every key, so that nothing typed is lost to a reload or a click on the board.
  comment.oninput = () => send("comment", comment.value, editedNode);
  const mark = select([["", "None"], ["!", "! good"], ["!!", "!! brilliant"], ["!?", "!? interesting"], ["?!", "?! doubtful"], ["?", "? mistake"], ["??", "?? blunder"]]);
  mark.onchange = () => send("mark", mark.value, node);
  const buttons = row([
    [field("Mark", mark), (view) => view.last_move !== null],
    [button("Make main line", () => send("promote", undefined, node)), (view) => view.is_in_variation],
    [cautious("Delete from here", () => send("delete", undefined, node)), (view) => view.last_move !== null],
  ]);
  const element = html("details", {}, html("summary", {}, "Comment and edit"), html("div", { className: "fields" }, field("Comment on this position", comment), buttons.element));
  return {
    element,
    show: (view, record) => {
      if (document.activeElement !== comment || view.node !== editedNode) comment.value = view.comment;
      if (view.node !== node || record !== shownRecord) {
        const entry = record.tree.entries.find((entry) => entry.kind === "move" && entry.node === view.node);
        mark.value = (entry?.kind === "move" && /^[!?]+/.exec(entry.marks)?.[0]) || "";
      }
      [node, editedNode, shownRecord] = [view.node, view.node, record];
      element.hidden = !view.is_study;
      buttons.show(view, record);
    },
  };
}
