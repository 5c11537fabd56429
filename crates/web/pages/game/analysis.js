// The evaluation bar, the best lines and a proof.

/** @import { Board } from "../board/board.js" */
/** @import { Send } from "../table.js" */
/** @import { Part } from "./page.js" */
import { box, button, html, setText } from "../dom.js";
import { LineList } from "./line.js";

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
 * @param {Board} board
 * @returns {Part}
 */
export function linesPanel(send, board) {
  const [best, proved] = [new LineList(board), new LineList(board)];
  const [heading, depth] = [html("b"), html("small")];
  const [toggle, deeper] = [button("", () => ["lines", "evaluation"].forEach((command) => send(command)), "small"), button("Deeper", () => send("deeper"), "small")];
  const element = html("section", { className: "analysis", ariaLabel: "Best lines" }, box("heading", html("p", {}, heading, " ", depth), deeper, toggle), best.element, proved.element);
  best.element.classList.add("best");
  /** @type {Part["show"]} */
  const show = (view) => {
    const { lines, proof, node, shows_lines } = view;
    [element.hidden, best.element.hidden, deeper.hidden] = [!view.is_study && !shows_lines && !proof, !shows_lines, !shows_lines];
    setText(toggle, shows_lines ? "Hide" : "Show");
    setText(heading, view.is_retrying ? "Hidden while you try" : view.is_over || !shows_lines ? "Best lines" : (view.evaluation?.text ?? "Thinking…"));
    setText(depth, shows_lines && view.depth ? `depth ${view.depth}${view.is_analysing ? "…" : ""}` : "");
    best.update(node, lines, () => lines.map(({ steps, outlook, chances }) => {
      const moves = best.buttons(steps, (to) => send("follow", { moves: steps.slice(0, to).map(({ text }) => text), to }, node));
      return box("line", html("b", { className: chances < 0.5 ? "outlook black" : "outlook white", title: "White's chances" }, outlook), ...moves);
    }));
    proved.update(node, proof, () => {
      const follow = (/** @type {number} */ to) => send("follow", { moves: proof?.steps.map(({ text }) => text), to }, node);
      return proof ? [box("line proof", html("b", {}, proof.text), ...proved.buttons(proof.steps, follow))] : [];
    });
  };
  return { element, show };
}
