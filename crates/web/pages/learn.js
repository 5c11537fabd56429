// The tutorial.

/** @import { Visit } from "./main.js" */
import { Board } from "./board/board.js";
import { showOnly, tool } from "./controls.js";
import { box, html, setText, stage } from "./dom.js";
import { movePrompt } from "./game/prompt.js";
import { icon } from "./icons.js";
import { recall, remember } from "./memory.js";
import { sound, soundSwitch } from "./sound.js";
import { follow } from "./table.js";

/** @type {(title: string) => boolean} */
const isFinished = (title) => recall(`lesson ${title}`) !== null;

/**
 * Without a number, it is the first lesson that has not been finished.
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function learnPage({ about, path, signal }) {
  const number = path[0] ? Number(path[0]) : Math.max(0, about.lessons.findIndex(({ title }) => !isFinished(title))) + 1;
  const lesson = about.lessons[number - 1];
  if (!lesson) throw new Error(`There are ${about.lessons.length} lessons.`);
  const [message, tools, list] = [html("p", { className: "message", role: "status" }), box("tools"), html("ol", { className: "lessons", ariaLabel: "Lessons" })];
  const again = tool("undo", "Try again", () => send("undo"), "primary");
  const onward = number < about.lessons.length ? tool("forward", "Next lesson", `#/learn/${number + 1}`, "primary") : tool("play", "Play a game", "#/play?level=1", "primary");
  const [rule, task] = [html("p", { className: "rule" }, lesson.text), html("p", { className: "status" }, lesson.task)];
  let isOpen = true;
  const board = new Board(about.squares, { choose: (square) => isOpen && send("choose", square), letGo: () => send("let_go") });

  /** @type {() => void} */
  const drawList = () => list.replaceChildren(...about.lessons.map(({ title }, index) => {
    const [isDone, ariaCurrent] = [isFinished(title), index + 1 === number ? "step" : null];
    const link = { href: `#/learn/${index + 1}`, className: isDone ? "done" : "", ariaCurrent };
    return html("li", {}, html("a", link, html("span", {}, isDone ? icon("yes") : `${index + 1}`), title, isDone && html("i", { className: "unseen" }, ", finished")));
  }));

  const { send, ready } = follow({ kind: "lesson", number }, signal, ({ view, feedback }) => {
    const [isNew, square] = [isOpen && feedback, view.last_move?.squares.at(-1) ?? ""];
    isOpen = !feedback;
    if (feedback?.is_right) remember(`lesson ${lesson.title}`, "finished");
    board.show(feedback ? { ...view, targets: [], judgement: { square, is_right: feedback.is_right } } : view);
    setText(message, feedback?.text ?? view.message ?? "");
    message.classList.toggle("error", !feedback?.is_right);
    task.hidden = prompt.hidden = !isOpen;
    showOnly(tools, [feedback && (feedback.is_right ? onward : again)]);
    if (!isNew) return;
    drawList();
    sound(isNew.is_right ? "good" : "bad");
    (isNew.is_right ? onward : again).focus({ preventScroll: true });
  });
  const prompt = movePrompt(send);
  drawList();
  await ready;
  const lead = box("lead", box("heading", html("h2", {}, `${number}. ${lesson.title}`), soundSwitch()), rule, task, message);
  return stage("Learn", "simple lesson", box("seat", board.element), lead, box("controls", tools), box("body fields", list, prompt));
}
