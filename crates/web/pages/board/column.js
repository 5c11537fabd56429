// A column, drawn from the side so that every counter shows. Colours are attributes and not styles,
// so that a copied image has them.

/** @import { Point } from "./geometry.js" */
import { svg } from "../dom.js";

const RADIUS = 37;
const TILT = 14;
const THICKNESS = 17;
/** A tall column reaches into the unplayed squares above and below, and then grows thinner. */
const MOST_HEIGHT = 158;
/** From this height on, the guards and the prisoners are counted beside the column. */
const COUNTED_FROM = 5;
export const WHITE = { side: "#efe6d0", top: "#fffaf0", line: "#6b5f47", star: "#c2410c" };
export const BLACK = { side: "#26282e", top: "#3d4049", line: "#b4b8c2", star: "#fcd34d" };

/** @type {(counter: string) => boolean} */
export const isWhite = (counter) => counter.toLowerCase() === "w";
/** @type {(counter: string) => boolean} */
export const isOfficer = (counter) => counter !== counter.toLowerCase();

/**
 * How far a column reaches above and below its square's centre.
 * @param {string} counters
 * @returns {number}
 */
export function reach(counters) {
  return Math.min(THICKNESS * counters.length, MOST_HEIGHT) / 2 + TILT;
}

/**
 * @param {string} counters
 * @returns {string[]} The run on top, and any run of the other colour under it.
 */
function runs(counters) {
  return counters.match(/[wW]+|[bB]+/g) ?? [];
}

/**
 * Its first child is its bottom counter.
 * @param {string} counters
 * @param {Point} at
 * @returns {SVGGElement}
 */
export function drawColumn(counters, { x, y }) {
  const height = 2 * (reach(counters) - TILT);
  const [thickness, top] = [height / counters.length, y - height / 2];
  const drawn = [...counters].map((counter, depth) => drawCounter(counter, x, top + depth * thickness, thickness, depth === 0));
  let above = 0;
  const counts = runs(counters.length < COUNTED_FROM ? "" : counters).map((run) => {
    const [paint, middle] = [isWhite(run.charAt(0)) ? WHITE : BLACK, top + (above + run.length / 2) * thickness];
    above += run.length;
    return svg(
      "g",
      {},
      svg("circle", { cx: x + RADIUS + 6, cy: middle, r: 16, fill: paint.top, stroke: paint.line }),
      svg("text", { x: x + RADIUS + 6, y: middle + 7, "text-anchor": "middle", "font-size": 20, "font-weight": 700, fill: paint === WHITE ? BLACK.side : WHITE.top }, `${run.length}`),
    );
  });
  return svg("g", { class: "column" }, ...drawn.reverse(), ...counts);
}

/**
 * An officer has a band across its edge, and a star if it is on top.
 * @param {string} counter
 * @param {number} x
 * @param {number} y Of its top face.
 * @param {number} thickness
 * @param {boolean} isCommander
 * @returns {SVGGElement}
 */
function drawCounter(counter, x, y, thickness, isCommander) {
  const paint = isWhite(counter) ? WHITE : BLACK;
  const edge = `M${x - RADIUS} ${y}v${thickness}a${RADIUS} ${TILT} 0 0 0 ${2 * RADIUS} 0v${-thickness}z`;
  const band = `M${x - 20} ${y + 0.84 * TILT + thickness / 2}a${RADIUS} ${TILT} 0 0 0 40 0`;
  const points = Array.from({ length: 10 }, (_, index) => {
    const [angle, size] = [(index * Math.PI) / 5, index % 2 ? 0.45 : 1];
    return `${x + 23 * size * Math.sin(angle)},${y + 1 - 12.5 * size * Math.cos(angle)}`;
  });
  return svg(
    "g",
    { stroke: paint.line, "stroke-width": 1.4 },
    svg("path", { d: edge, fill: paint.side }),
    svg("ellipse", { cx: x, cy: y, rx: RADIUS, ry: TILT, fill: paint.top }),
    isOfficer(counter) && svg("path", { d: band, fill: "none", stroke: paint.star, "stroke-width": Math.min(8, 0.62 * thickness), "stroke-linecap": "round" }),
    isOfficer(counter) && isCommander && svg("polygon", { points: points.join(" "), fill: paint.star, stroke: "none" }),
  );
}

/**
 * A column in words, from the top down, such as "white officer, on 2 black soldiers".
 * @param {string} counters
 * @returns {string}
 */
export function describeColumn(counters) {
  const alike = counters.match(/(.)\1*/g) ?? [];
  const words = alike.map((run) => {
    const name = `${isWhite(run.charAt(0)) ? "white" : "black"} ${isOfficer(run) ? "officer" : "soldier"}`;
    return run.length > 1 ? `${run.length} ${name}s` : name;
  });
  return words.join(", on ") || "empty";
}
