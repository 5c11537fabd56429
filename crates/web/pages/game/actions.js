// What can be done with the game, the most used first.

/** @import { View } from "../types.js" */
/** @import { Send } from "../table.js" */
/** @import { Part } from "./page.js" */
import { showOnly, tool } from "../controls.js";
import { box, html, setText } from "../dom.js";
import { address, rulesQuery } from "../links.js";
import { remember } from "../memory.js";
import { copyText, link } from "./share.js";

/**
 * @param {Send} send
 * @returns {Part}
 */
export function actionBar(send) {
  /** @type {View} */
  let view;
  /** The button that confirms what cannot be taken back, while that is being asked. */
  let confirming = /** @type {HTMLElement | null} */ (null);
  /** @type {(button: HTMLElement | null) => void} */
  const askToConfirm = (button) => {
    confirming = button;
    draw();
  };
  /** @type {(command: string) => () => void} */
  const confirmed = (command) => () => {
    send(command);
    askToConfirm(null);
  };
  const [resignFor, levelLabel, inviteLabel] = [html("span"), html("span"), html("span")];
  let record = "";
  const [reallyResign, reallyDraw] = [tool("resign", resignFor, confirmed("resign"), "danger"), tool("draw", "We both agree", confirmed("draw"), "primary")];
  const tools = {
    takeBack: tool("undo", "Take back", () => send("undo")),
    invite: tool("link", inviteLabel, () => copyText(link(address("study", { text: record }))).then(() => setText(inviteLabel, "Copied"))),
    hint: tool("hint", "Hint", () => send("hint")),
    study: tool("study", "Study", () => send("study")),
    draw: tool("draw", "Draw", () => askToConfirm(reallyDraw)),
    resign: tool("resign", "Resign", () => askToConfirm(reallyResign)),
    cancel: tool("no", "Play on", () => askToConfirm(null)),
    rematch: tool("again", "Rematch", () => send("rematch", null), "primary"),
    nextLevel: tool("level", levelLabel, () => {
      remember("level", `${view.suggested_level}`);
      send("rematch", view.suggested_level);
    }),
    review: tool("review", "Review", () => {
      send("study");
      send("review", null);
    }),
    newGame: tool("add", "New game", "#/play"),
    resume: tool("play", "Resume the game", () => send("resume"), "primary"),
    playOn: tool("play", "Play from here", "#/play"),
    solve: tool("solve", "Solve", () => send("solve")),
    stop: tool("stop", "Stop solving", () => send("stop")),
    edit: tool("edit", "Edit position", "#/editor"),
  };
  const element = box("tools");

  /** @returns {(HTMLElement | false)[]} */
  function offered() {
    if (view.is_study) {
      const solving = view.is_solving ? tools.stop : !view.is_over && tools.solve;
      return [view.can_resume && tools.resume, !view.is_over && tools.playOn, solving, tools.edit];
    }
    if (!view.is_in_play) {
      const isOtherLevel = view.suggested_level !== null && view.suggested_level !== view.level;
      return [tools.rematch, tools.review, isOtherLevel && tools.nextLevel, tools.study, tools.newGame];
    }
    return confirming ? [tools.cancel, confirming] : [tools.takeBack, view.engine_side || view.clocks ? tools.hint : tools.invite, tools.study, !view.engine_side && tools.draw, tools.resign];
  }

  /** @returns {void} */
  function draw() {
    const place = { position: view.position, ...rulesQuery(view.rules) };
    tools.playOn.setAttribute("href", address("play", { ...place, side: view.mover }));
    tools.edit.setAttribute("href", address("editor", place));
    tools.takeBack.toggleAttribute("disabled", !view.can_take_back);
    tools.hint.toggleAttribute("disabled", view.is_looking_back);
    setText(levelLabel, `Level ${view.suggested_level}`);
    setText(resignFor, view.engine_side ? "Yes, resign" : "The side to move resigns");
    element.classList.toggle("confirming", confirming !== null);
    showOnly(element, offered());
  }

  /** @type {Part["show"]} */
  const show = (next, { text }) => {
    if (text !== record) setText(inviteLabel, "Copy link");
    if (!next.is_in_play || (!next.engine_side && next.node !== view?.node)) confirming = null;
    [view, record] = [next, text];
    draw();
  };
  return { element, show };
}
