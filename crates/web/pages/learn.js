// The tutorial.

/** @import { Visit } from "./main.js" */
import { Board } from "./board/board.js";
import { button, card, html, setText } from "./dom.js";
import { movePrompt } from "./game/prompt.js";
import { follow } from "./socket.js";

/**
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function learnPage({ about, path, signal }) {
  const number = Number(path[0] ?? 1);
  const lesson = about.lessons[number - 1];
  if (!lesson) throw new Error(`There are ${about.lessons.length} lessons.`);
  const isLast = number === about.lessons.length;
  const feedback = html("p", { className: "feedback", role: "status" });
  const again = button("Try again", () => send("first"));
  const onward = html("a", { className: "button primary", href: isLast ? "#/play?level=1" : `#/learn/${number + 1}` }, isLast ? "Play a game" : "Next lesson");
  let isOpen = true;
  const board = new Board(about.squares, { choose: (square) => isOpen && send("choose", square), letGo: () => send("let_go") });

  const { send, ready } = follow(() => `lessons/${number}`, signal, ({ view, is_solved }) => {
    isOpen = is_solved === null;
    board.show(isOpen ? view : { ...view, targets: [] });
    const verdict = is_solved ? lesson.success : "That is a legal move, but it is not the one asked for.";
    setText(feedback, isOpen ? (view.message ?? "") : verdict);
    feedback.classList.toggle("good", is_solved === true);
    [again.hidden, onward.hidden, prompt.hidden] = [isOpen, !is_solved, !isOpen];
    if (!isOpen) (is_solved ? onward : again).focus({ preventScroll: true });
  });
  const prompt = movePrompt(send);
  await ready;

  const steps = about.lessons.map(({ title }, index) =>
    html("li", {}, html("a", { href: `#/learn/${index + 1}`, title, ariaLabel: `Lesson ${index + 1}: ${title}`, ariaCurrent: index + 1 === number ? "step" : null }, `${index + 1}`)));
  const panel = card(
    lesson.title,
    html("p", {}, lesson.text),
    html("p", { className: "task" }, lesson.task),
    feedback,
    html("div", { className: "buttons" }, onward, again),
    prompt,
    html("ol", { className: "steps", ariaLabel: "Lessons" }, ...steps),
  );
  return html("div", { className: "table lesson" }, html("h1", { className: "unseen" }, "Learn"), html("div", { className: "seat" }, board.element), panel);
}
