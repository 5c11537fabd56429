/** @import { Colour, Seat } from "../types.js" */
/** @import { Part } from "./page.js" */
import { capitalised, html, setText } from "../dom.js";
import { sound } from "../sound.js";

/**
 * @param {Seat} seat
 * @returns {string}
 */
export function seatName({ name, level }) {
  return level ? `${name}, level ${level}` : name;
}

/**
 * The name and the clock of the side at the bottom of the board, or of the other.
 * @param {"near" | "far"} place
 * @returns {Part}
 */
export function playerBar(place) {
  const [side, name, clock] = [html("span", { role: "img" }), html("b"), html("span", { className: "clock", role: "timer" })];
  const element = html("div", { className: `player ${place}` }, side, name, clock);
  /** @type {Part["show"]} */
  const show = ({ viewer, clocks, mover, is_over, engine_side }, { summary }) => {
    /** @type {Colour} */
    const colour = (viewer === "white") === (place === "near") ? "white" : "black";
    const [index, isRunning] = [colour === "white" ? /** @type {const} */ (0) : /** @type {const} */ (1), clocks?.running === colour];
    const isLow = clocks?.is_low[index] ?? false;
    if (isLow && isRunning && colour !== engine_side && !clock.classList.contains("low")) sound("low");
    [side.className, side.ariaLabel] = [`disc ${colour}`, capitalised(colour)];
    setText(name, seatName(summary.seats[index]));
    setText(clock, clocks?.times[index] ?? "");
    clock.classList.toggle("running", isRunning);
    clock.classList.toggle("low", isLow);
    element.classList.toggle("to-move", mover === colour && !is_over);
  };
  return { element, show };
}
