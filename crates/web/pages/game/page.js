// A game on the board, whether it is being played or studied.

/** @import { GameRecord, Topic, View } from "../types.js" */
/** @import { Visit } from "../main.js" */
import { Board } from "../board/board.js";
import { box, markPart, stage } from "../dom.js";
import { gamePath } from "../links.js";
import { follow } from "../table.js";
import { actionBar } from "./actions.js";
import { evaluationBar, linesPanel } from "./analysis.js";
import { atlasPanel } from "./atlas.js";
import { moveTable } from "./moves.js";
import { notesPanel } from "./notes.js";
import { openPanel } from "./open.js";
import { playerBar } from "./players.js";
import { movePrompt } from "./prompt.js";
import { reviewPanel } from "./review.js";
import { sharePanel } from "./share.js";
import { headline, statusPanel } from "./status.js";
import { listenForSteps, stepBar } from "./steps.js";
import { tabs } from "./tabs.js";

/** @typedef {{ element: HTMLElement, show: (view: View, record: GameRecord) => void }} Part */

/**
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export function gamePage(visit) {
  return boardPage(visit, { kind: "game", id: { file: visit.path[0] ?? "", number: Number(visit.path[1] ?? 1) } });
}

/**
 * What a link holds, or else the start. It gets a file only when it is changed.
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export function studyPage(visit) {
  const rules = visit.query.get("rules") === "rejump" ? "rejump" : "classic";
  return boardPage(visit, { kind: "text", text: visit.query.get("text") ?? "startpos", rules });
}

/**
 * @param {Visit} visit
 * @param {Topic} topic
 * @returns {Promise<HTMLElement>}
 */
async function boardPage({ about, query, signal }, topic) {
  let ownHash = location.hash;
  const board = new Board(about.squares, { choose: (square) => send("choose", square), letGo: () => send("let_go"), isStepped: true });
  const { send, ready } = follow(topic, signal, ({ id, view }, record) => {
    // The address changes before `hashchange` fires, so a page that is being left must not write it back.
    if (id && location.hash === ownHash && ownHash !== `#/${gamePath(id)}`) {
      history.replaceState(null, "", `#/${gamePath(id)}`);
      ownHash = location.hash;
    }
    board.show(view);
    markPart(view.is_study ? "Study" : "Play");
    page.classList.toggle("studying", view.is_study);
    for (const part of [...around, bar, steps, actions, ...within]) part.show(view, record);
  });
  const panels = tabs([
    ["Atlas", atlasPanel(send, board)],
    ["Review", reviewPanel(send)],
    ["Notes", notesPanel(send)],
    ["Share", sharePanel(board.drawing)],
    ["Open", openPanel(about)],
  ]);
  const [around, within] = [[playerBar("far"), playerBar("near"), statusPanel()], [headline(), linesPanel(send, board), moveTable(send), panels]];
  const [bar, steps, actions] = [evaluationBar(), stepBar(send), actionBar(send)];
  const page = stage(
    "Game",
    "game",
    box("seat", bar.element, board.element),
    ...around.map(({ element }) => element),
    box("controls", steps.element, actions.element),
    box("body", ...within.map(({ element }) => element), movePrompt(send)),
  );
  listenForSteps(send, signal);
  await ready;
  if (query.has("solve")) send("solve");
  if (query.has("choose")) send("choose", query.get("choose"));
  return page;
}
