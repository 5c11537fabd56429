// Stepping through the moves, by button and by key.

/** @import { IconName } from "../icons.js" */
/** @import { Send } from "../table.js" */
/** @import { Part } from "./page.js" */
import { iconButton } from "../controls.js";
import { box } from "../dom.js";
import { soundSwitch } from "../sound.js";

/** @type {[IconName, string][]} */
const STEPS = [["first", "First move"], ["back", "Previous move"], ["forward", "Next move"], ["last", "Last move"]];
/** @type {Record<string, string>} */
const KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last", f: "flip", v: "variation" };

/**
 * @param {Send} send
 * @returns {Part}
 */
export function stepBar(send) {
  const steps = STEPS.map(([command, label]) => iconButton(command, label, () => send(command)));
  const numbers = iconButton("numbers", "Lasker's numbers", () => send("numbers"));
  /** @type {Part["show"]} */
  const show = (view) => {
    numbers.ariaPressed = `${view.naming === "lasker"}`;
    steps.at(-1)?.classList.toggle("primary", view.is_looking_back);
  };
  return { element: box("steps", iconButton("flip", "Flip the board", () => send("flip")), ...steps, numbers, soundSwitch()), show };
}

/**
 * The keys work anywhere but in text that is being typed.
 * @param {Send} send
 * @param {AbortSignal} signal
 * @returns {void}
 */
export function listenForSteps(send, signal) {
  addEventListener("keydown", (event) => {
    const [command, field] = [KEYS[event.key], event.target instanceof Element && event.target.closest("input, textarea, select")];
    const isTyping = field && (event.key.length === 1 || !field.matches(":placeholder-shown"));
    if (!command || isTyping || event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    send(command, command === "variation" ? null : undefined);
  }, { signal });
}
