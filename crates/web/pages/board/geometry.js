// Where things are in the board's drawing. A cell is 100 units wide.

/** @import { Colour } from "../types.js" */
/** @typedef {{ x: number, y: number }} Point */

export const CELL = 100;
/** The margins above and below leave room for the tallest column on an outer rank. */
export const FRAME = { x: -28, y: -48, width: 742, height: 796 };

/**
 * @param {string} square
 * @param {Colour} viewer
 * @returns {Point}
 */
export function centre(square, viewer) {
  const [file, rank] = [square.charCodeAt(0) - 97, Number(square[1]) - 1];
  const [across, down] = viewer === "white" ? [file, 6 - rank] : [6 - file, rank];
  return { x: (across + 0.5) * CELL, y: (down + 0.5) * CELL };
}

/**
 * @param {Point} from
 * @param {Point} to
 * @returns {string} The CSS transform that moves one to the other.
 */
export function shift(from, to) {
  return `translate(${to.x - from.x}px, ${to.y - from.y}px)`;
}
