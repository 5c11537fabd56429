// Changing the move on the board: its comment, its mark, and its place in the tree.

/** @import { Send } from "../table.js" */
/** @import { Part } from "./page.js" */
import { showOnly } from "../controls.js";
import { box, button, field, html } from "../dom.js";

const MARKS = [["!", "Good"], ["!!", "Brilliant"], ["!?", "Interesting"], ["?!", "Doubtful"], ["?", "Mistake"], ["??", "Blunder"]];

/**
 * @param {Send} send
 * @returns {Part}
 */
export function notesPanel(send) {
  let [node, mark] = [0, ""];
  const comment = html("textarea", { rows: 3, maxLength: 3000, placeholder: "Your thoughts" });
  // On every key, so that nothing typed is lost to a reload or a click on the board.
  comment.oninput = () => send("comment", comment.value, node);
  const marks = MARKS.map(([sign = "", title]) => Object.assign(button(sign, () => send("mark", sign === mark ? "" : sign, node), "small"), { title, ariaLabel: title }));
  const [markRow, edits] = [box("buttons", ...marks), box("buttons")];
  const promote = button("Make main line", () => send("promote", undefined, node), "small");
  const remove = button("Delete from here", () => send("delete", undefined, node), "small");
  const restore = button("Undo the deletion", () => send("restore"), "small primary");

  /** @type {Part["show"]} */
  const show = (view) => {
    if (document.activeElement !== comment || view.node !== node) comment.value = view.comment;
    [node, mark] = [view.node, view.line.find((ply) => ply.node === view.node)?.marks.split(" ")[0] ?? ""];
    marks.forEach((each) => (each.ariaPressed = `${each.textContent === mark}`));
    markRow.hidden = !view.last_move;
    const isDeletable = view.last_move && (view.is_in_variation || !view.is_own_game);
    showOnly(edits, [view.can_restore && restore, view.is_in_variation && !view.is_own_game && promote, isDeletable && remove]);
  };
  return { element: box("fields", field("Comment on this position", comment), markRow, edits), show };
}
