// A puzzle on the board, with the filters and the list beside it.

/** @import { ListedPuzzle, PuzzleList, View } from "./types.js" */
/** @import { Visit } from "./main.js" */
import { Board } from "./board/board.js";
import { iconButton, showOnly, tool } from "./controls.js";
import { box, capitalised, field, html, select, setText, stage } from "./dom.js";
import { movePrompt } from "./game/prompt.js";
import { listenForSteps } from "./game/steps.js";
import { address, positionAddress } from "./links.js";
import { ask } from "./shell.js";
import { sound, soundSwitch } from "./sound.js";
import { follow } from "./table.js";

/** @typedef {{ difficulty: string, theme: string }} Filter */

const CREDITS = { unaided: "solved", aided: "solved with help" };
const BETWEEN_MOVES_MS = 1100;

/**
 * @param {ListedPuzzle[]} puzzles
 * @param {Filter} filter
 * @returns {ListedPuzzle[]}
 */
function filtered(puzzles, { difficulty, theme }) {
  return puzzles.filter((puzzle) => (!difficulty || `${puzzle.difficulty}` === difficulty) && (!theme || puzzle.themes.includes(theme)));
}

/**
 * The unsolved puzzle that is nearest to the solver's form. Of equals, it is the first after `last`.
 * @param {PuzzleList} list
 * @param {Filter} filter
 * @param {number} last
 * @returns {ListedPuzzle | undefined}
 */
function choose({ puzzles, form }, filter, last) {
  /** @type {(puzzle: ListedPuzzle) => number} */
  const rank = ({ number, credit, difficulty }) => (number === last ? 1000 : 0) + (credit ? 100 : 0) + 2 * Math.abs(difficulty - form) + (number < last ? 1 : 0);
  return filtered(puzzles, filter).sort((a, b) => rank(a) - rank(b))[0];
}

/**
 * @param {ListedPuzzle[]} puzzles
 * @param {Filter} filter
 * @param {number} current
 * @returns {HTMLElement[]}
 */
function browser(puzzles, filter, current) {
  /** @type {(key: keyof Filter, values: string[]) => HTMLElement} */
  const chooser = (key, values) => {
    const offered = [...new Set(values)].sort().filter((value) => filtered(puzzles, { ...filter, [key]: value }).length);
    const element = select([["", "Any"], ...offered.map((value) => /** @type {[string, string]} */ ([value, capitalised(value)]))], filter[key]);
    element.onchange = () => (location.hash = address("puzzles", { ...filter, [key]: element.value }));
    return field(capitalised(key), element);
  };
  const shown = filtered(puzzles, filter);
  const tiles = shown.map(({ number, credit, was_helped }) => {
    const label = `Puzzle ${number}${credit ? `, ${CREDITS[credit]}` : was_helped ? ", help taken" : ""}`;
    const link = { href: address(`puzzles/${number}`, filter), className: credit ?? (was_helped ? "helped" : ""), title: label, ariaLabel: label, ariaCurrent: number === current ? "page" : null };
    return html("li", {}, html("a", link, `${number}`));
  });
  const count = html("summary", {}, `${shown.filter(({ credit }) => credit).length} of ${shown.length} solved`);
  const filters = box("pairs", chooser("difficulty", puzzles.map(({ difficulty }) => `${difficulty}`)), chooser("theme", puzzles.flatMap(({ themes }) => themes)));
  return [filters, html("details", {}, count, html("ol", { className: "tiles" }, ...tiles))];
}

/**
 * Without a number, it is the puzzle that suits the filters and the solver's form.
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function puzzlesPage({ about, path, query, signal }) {
  /** @type {PuzzleList} */
  const list = await ask("puzzles");
  const filter = { difficulty: query.get("difficulty") ?? "", theme: query.get("theme") ?? "" };
  const listed = path[0] ? list.puzzles[Number(path[0]) - 1] : choose(list, filter, Number(query.get("after")));
  if (!listed) throw new Error(path[0] ? `There are ${list.puzzles.length} puzzles.` : "No puzzle has that theme at that difficulty.");
  const { number } = listed;
  if (!signal.aborted) history.replaceState(null, "", address(`puzzles/${number}`, filter));

  const [task, message, tools] = [html("p", { className: "status" }), html("p", { className: "message", role: "status" }), box("tools")];
  const facts = html("span", { className: "note" });
  /** @type {View | undefined} */
  let last;
  let [start, playback] = ["", 0];
  /** Any command of the solver's ends the playing of an answer. @type {typeof table.send} */
  const send = (...order) => {
    clearInterval(playback);
    table.send(...order);
  };
  const board = new Board(about.squares, { choose: (square) => send("choose", square), letGo: () => send("let_go"), isStepped: true });
  const onward = address("puzzles", { ...filter, after: `${number}` });
  const [again, next, skip] = [tool("undo", "Try again", () => send("undo"), "primary"), tool("forward", "Next puzzle", onward, "primary"), tool("last", "Skip", onward)];
  const [hint, solution, study] = [tool("hint", "Hint", () => send("hint")), tool("solve", "Solution", () => send("solve")), tool("study", "Study", () => send("study"))];
  const steps = box("steps", iconButton("back", "Previous move", () => send("back")), iconButton("forward", "Next move", () => send("forward")), soundSwitch());

  const table = follow({ kind: "puzzle", number }, signal, ({ view }) => {
    const { stage: now, judgement, credit } = view.puzzle ?? {};
    const isNew = now !== last?.puzzle?.stage;
    [start, last] = [start || view.position, view];
    if (now === "studied") return void (isNew && (location.hash = positionAddress(start, { rules: view.rules.variant })));
    const isAnswer = now === "refuted" || now === "shown";
    board.show({ ...view, judgement });
    setText(task, now === "solved" ? "Solved!" : view.status);
    setText(message, view.message ?? (now === "open" ? "A ply is one side's move." : ""));
    setText(facts, [`Difficulty ${listed.difficulty}`, credit === "aided" ? "help taken" : listed.credit && `${CREDITS[listed.credit]} before`].filter(Boolean).join(" · "));
    message.classList.toggle("error", now === "refuted");
    showOnly(tools, now === "solved" ? [next, study] : [isAnswer ? again : hint, now !== "shown" && solution, study, skip]);
    if (isNew && now === "solved") next.focus({ preventScroll: true });
    if (isNew && (now === "solved" || now === "refuted")) sound(now === "solved" ? "good" : "bad");
    if (isNew) clearInterval(playback);
    if (isNew && isAnswer) playback = setInterval(() => (last?.has_next ? table.send("forward") : clearInterval(playback)), BETWEEN_MOVES_MS);
  });
  signal.addEventListener("abort", () => clearInterval(playback));
  listenForSteps(send, signal);
  // The list of puzzles is the page's, so it is the page that goes on to the next.
  const prompt = movePrompt((command, text) => (/^\s*(skip|next|new)\s*$/i.test(`${text}`) ? (location.hash = onward) : send(command, text)));
  await table.ready;
  const heading = box("heading", html("h2", {}, `Puzzle ${number}`), facts);
  return stage("Puzzles", "simple puzzle", box("seat", board.element), box("lead", heading, task, message), box("controls", tools, steps), box("body fields", ...browser(list.puzzles, filter, number), prompt));
}
