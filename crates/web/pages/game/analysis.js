// The evaluation bar and the best lines.

/** @import { Send } from "../socket.js" */
/** @import { Part } from "./page.js" */
import { button, html, setText } from "../dom.js";

const LINES = 3;

/** @returns {Part} */
export function evaluationBar() {
  const white = html("div");
  const element = html("div", { className: "evaluation", role: "img" }, white);
  /** @type {Part["show"]} */
  const show = ({ evaluation, shows_evaluation, viewer }) => {
    element.hidden = !shows_evaluation;
    element.ariaLabel = element.title = evaluation?.text ?? "No evaluation yet";
    element.classList.toggle("turned", viewer === "black");
    element.classList.toggle("unknown", !evaluation);
    if (evaluation) white.style.transform = `scaleY(${evaluation.chances})`;
  };
  return { element, show };
}

/**
 * @param {Send} send
 * @returns {Part}
 */
export function linesPanel(send) {
  /** @type {(rank: number) => void} */
  let play = () => {};
  const rows = Array.from({ length: LINES }, (_, rank) => {
    const [chances, moves] = [html("b"), html("span")];
    return { chances, moves, row: html("button", { type: "button", className: "line", onclick: () => play(rank) }, chances, moves) };
  });
  const [heading, toggle, deeper] = [html("span", { className: "note" }), button("", () => ["lines", "evaluation"].forEach((command) => send(command))), button("Deeper", () => send("deeper"))];
  const list = html("div", { className: "lines" }, ...rows.map(({ row }) => row));
  const element = html("section", { ariaLabel: "Best lines" }, html("div", { className: "buttons heading" }, heading, deeper, toggle), list);
  /** @type {Part["show"]} */
  const show = ({ lines, node, depth, evaluation, is_study, shows_lines, is_analysing, is_retrying, is_over }) => {
    play = (rank) => send("type", lines[rank]?.moves[0] ?? "", node);
    [element.hidden, list.hidden, deeper.hidden] = [!is_study && !shows_lines, !shows_lines, !shows_lines];
    setText(toggle, shows_lines ? "Hide" : "Show lines");
    const found = [evaluation?.text, depth && `depth ${depth}${is_analysing ? "…" : ""}`].filter(Boolean).join(", ");
    setText(heading, is_retrying ? "The lines are hidden while you try." : is_over || !shows_lines ? "" : found || "Thinking…");
    rows.forEach(({ chances, moves, row }, rank) => {
      setText(chances, lines[rank]?.prospects ?? "");
      setText(moves, lines[rank]?.moves.join(" ") ?? "");
      row.classList.toggle("absent", !lines[rank]);
    });
  };
  return { element, show };
}
