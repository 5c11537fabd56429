// The list of puzzles, and one of them on the board.

/** @import { Visit } from "./main.js" */
import { ask, startGame } from "./api.js";
import { Board } from "./board/board.js";
import { button, card, errorLine, field, fill, html, select, setText } from "./dom.js";
import { movePrompt } from "./game/prompt.js";
import { follow } from "./socket.js";

/** @typedef {{ number: number, difficulty: number, themes: string[], credit: "aided" | "unaided" | null }} Listed */

const CREDITS = { unaided: "solved", aided: "solved with help" };

/**
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function puzzlesPage(visit) {
  /** @type {{ puzzles: Listed[] }} */
  const { puzzles } = await ask("puzzles");
  return visit.path[0] ? boardPage(visit, puzzles) : listPage(visit, puzzles);
}

/**
 * @param {Listed} puzzle
 * @param {string} theme The theme being practised, or "".
 * @returns {string}
 */
function address(puzzle, theme) {
  return `#/puzzles/${puzzle.number}${theme && `?theme=${encodeURIComponent(theme)}`}`;
}

/**
 * @param {Listed[]} puzzles
 * @param {string} theme
 * @returns {Listed[]}
 */
function withTheme(puzzles, theme) {
  return puzzles.filter(({ themes }) => !theme || themes.includes(theme));
}

/**
 * @param {Visit} visit
 * @param {Listed[]} puzzles
 * @returns {HTMLElement}
 */
function listPage({ query }, puzzles) {
  const names = [...new Set(puzzles.flatMap(({ themes }) => themes))].sort();
  const theme = select([["", "Any"], ...names.map((name) => /** @type {[string, string]} */ ([name, name]))], query.get("theme"));
  const [grades, next] = [html("div", { className: "stack" }), html("a", { className: "button primary" }, "Solve the next one")];
  /** @type {(puzzle: Listed) => HTMLElement} */
  const link = (puzzle) => {
    const label = `Puzzle ${puzzle.number}${puzzle.credit ? `, ${CREDITS[puzzle.credit]}` : ""}`;
    return html("li", {}, html("a", { href: address(puzzle, theme.value), className: puzzle.credit ?? "", title: label, ariaLabel: label }, `${puzzle.number}`));
  };
  /** @type {() => void} */
  const draw = () => {
    const shown = withTheme(puzzles, theme.value);
    const first = shown.find(({ credit }) => !credit) ?? shown[0];
    if (first) next.href = address(first, theme.value);
    fill(grades, ...[...new Set(shown.map(({ difficulty }) => difficulty))].map((grade) => {
      const own = shown.filter(({ difficulty }) => difficulty === grade);
      const solved = own.filter(({ credit }) => credit).length;
      return card(`Difficulty ${grade}`, html("p", { className: "note" }, `${solved} of ${own.length} solved`), html("ol", { className: "tiles" }, ...own.map(link)));
    }));
  };
  theme.onchange = draw;
  draw();
  const about = html("p", {}, "In each, one first move is the fastest forced win. Every one comes from a game, and is proved.");
  const top = card("Puzzles", about, html("div", { className: "buttons" }, next, field("Theme", theme)));
  return html("div", { className: "narrow stack" }, html("h1", { className: "unseen" }, "Puzzles"), top, grades);
}

/**
 * @param {Visit} visit
 * @param {Listed[]} puzzles
 * @returns {Promise<HTMLElement>}
 */
async function boardPage({ about, path, query, signal }, puzzles) {
  const [number, theme] = [Number(path[0]), query.get("theme") ?? ""];
  const listed = puzzles[number - 1];
  if (!listed) throw new Error(`There are ${puzzles.length} puzzles.`);
  const following = withTheme(puzzles, theme).find((puzzle) => puzzle.number > number && !puzzle.credit);
  const [task, feedback] = [html("p", { className: "task" }), html("p", { className: "feedback", role: "status" })];
  const [errors, attempt] = errorLine();
  let start = "";
  const board = new Board(about.squares, { choose: (square) => send("choose", square), letGo: () => send("let_go") });
  const [again, hint, solution] = [button("Try again", () => send("undo"), "primary"), button("Hint", () => send("hint")), button("Show the solution", () => send("solve"))];
  const study = button("Study", () => send("study"));
  const onward = html("a", { className: "button", href: following ? address(following, theme) : "#/puzzles" });

  const { send, ready } = follow(() => `puzzles/${number}`, signal, ({ view }) => {
    const [wasRefuted, wasSolved] = [!again.hidden, hint.hidden];
    const [isRefuted, isSolved] = [view.puzzle?.stage === "refuted", view.puzzle?.stage === "solved"];
    start ||= view.position;
    if (view.puzzle?.stage === "studied") return leave();
    board.show(view);
    setText(task, view.status);
    setText(feedback, view.message ?? "");
    setText(onward, isSolved ? "Next puzzle" : "Skip");
    feedback.classList.toggle("good", !isRefuted);
    onward.classList.toggle("primary", isSolved);
    [again.hidden, hint.hidden, solution.hidden] = [!isRefuted, isSolved, isSolved];
    if (isRefuted && !wasRefuted) again.focus({ preventScroll: true });
    if (!isRefuted && wasRefuted) hint.focus({ preventScroll: true });
    if (isSolved && !wasSolved) onward.focus({ preventScroll: true });
  });
  let isLeaving = false;
  /** @type {() => void} */
  const leave = () => {
    if (!isLeaving) attempt(() => startGame({ kind: "study", text: start }));
    isLeaving = true;
  };
  // The list of puzzles is the page's, so it is the page that goes on to the next.
  const prompt = movePrompt((command, text) => (/^\s*(skip|next|new)\s*$/i.test(`${text}`) ? onward.click() : send(command, text)));
  await ready;

  const facts = [`Difficulty ${listed.difficulty} of 5`, listed.credit && `${CREDITS[listed.credit]} before`].filter(Boolean).join(", ");
  const panel = card(
    `Puzzle ${number}`,
    html("p", { className: "note" }, `${facts}. A ply is one side's move.`),
    task,
    feedback,
    html("div", { className: "buttons" }, again, hint, solution, onward, study),
    prompt,
    errors,
    html("a", { href: `#/puzzles${theme && `?theme=${encodeURIComponent(theme)}`}` }, "All puzzles"),
  );
  return html("div", { className: "table lesson" }, html("h1", { className: "unseen" }, "Puzzles"), html("div", { className: "seat" }, board.element), panel);
}
