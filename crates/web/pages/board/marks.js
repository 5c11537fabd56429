// All of the board but its columns: squares, labels, highlights and arrows.

/** @import { Colour } from "../types.js" */
/** @import { Shown } from "./board.js" */
import { svg } from "../dom.js";
import { CELL, FRAME, centre } from "./geometry.js";

export const PAINT = { frame: "#3b4a46", unplayed: "#e6dcc3", played: "#7c9c8b", last: "#c3c56c", chosen: "#f2c14e", label: "#e6dcc3" };
const ARROWS = { best: "#1d4ed8", other: "#52607a", advice: "#047857" };

/**
 * @param {string[]} squares
 * @param {Shown} shown
 * @returns {SVGElement[]}
 */
export function drawSquares(squares, { viewer, naming, last_move, route = [] }) {
  const drawn = [svg("rect", { ...FRAME, rx: 14, fill: PAINT.frame }), svg("rect", { width: 7 * CELL, height: 7 * CELL, fill: PAINT.unplayed })];
  const played = squares.flatMap((square, index) => {
    const { x, y } = centre(square, viewer);
    const mark = route.includes(square) ? "chosen" : last_move?.squares.includes(square) ? "last" : "played";
    const cell = svg("rect", { x: x - CELL / 2, y: y - CELL / 2, width: CELL, height: CELL, fill: PAINT[mark] });
    const number = svg("text", { x: x - 47, y: y - 31, "font-size": 20, "font-weight": 700, fill: "#14211d" }, `${index + 1}`);
    return naming === "lasker" ? [cell, number] : [cell];
  });
  const labels = [..."abcdefg"].flatMap((file, index) => {
    const { x, y } = centre(`${file}${index + 1}`, viewer);
    const style = { "font-size": 21, "text-anchor": "middle", fill: PAINT.label };
    return [svg("text", { x, y: 7 * CELL + 30, ...style }, file), svg("text", { x: -14, y: y + 7, ...style }, `${index + 1}`)];
  });
  return [...drawn, ...played, ...labels];
}

/**
 * A dot on each landing of the chosen column, or else a frame round each column that can move.
 * @param {Shown} shown
 * @returns {SVGElement[]}
 */
export function drawTargets({ viewer, targets = [], route = [], must_capture }) {
  return targets.map((square) => {
    const { x, y } = centre(square, viewer);
    if (route.length) return svg("circle", { class: "landing", cx: x, cy: y, r: 17, fill: PAINT.chosen, stroke: PAINT.frame, "stroke-width": 3 });
    const paint = must_capture ? { stroke: "#b91c1c", "stroke-width": 7, opacity: 1 } : { stroke: "#ffffff", "stroke-width": 3, opacity: 0.7 };
    return svg("rect", { x: x - 45, y: y - 45, width: 90, height: 90, rx: 12, fill: "none", ...paint });
  });
}

/**
 * The best lines, or the hint, or a review's better move.
 * @param {Shown} shown
 * @returns {SVGElement[]}
 */
export function drawArrows({ viewer, lines = [], hint, better, route = [] }) {
  const advice = hint ?? better;
  if (advice) return [drawArrow(advice.squares, viewer, ARROWS.advice, 13)];
  const arrows = (route.length ? [] : lines).map(({ steps }, rank) => drawArrow(steps[0]?.squares ?? [], viewer, rank ? ARROWS.other : ARROWS.best, rank ? 7 : 13));
  return arrows.reverse();
}

/**
 * A tick or a cross where a judged move landed.
 * @param {Shown} shown
 * @returns {SVGElement[]}
 */
export function drawJudgement({ viewer, judgement }) {
  if (!judgement) return [];
  const [{ x, y }, { is_right }] = [centre(judgement.square, viewer), judgement];
  const disc = svg("circle", { r: 22, fill: is_right ? "#15803d" : "#c62828", "stroke-width": 3 });
  const sign = svg("path", { d: is_right ? "M-10 1l7 7L11-8" : "M-8-8L8 8M8-8L-8 8", fill: "none", "stroke-width": 5, "stroke-linecap": "round", "stroke-linejoin": "round" });
  return [svg("g", { class: is_right ? "right" : "wrong", transform: `translate(${x + 38} ${y - 38})`, stroke: "#ffffff" }, disc, sign)];
}

/**
 * @param {string[]} squares
 * @param {Colour} viewer
 * @param {string} colour
 * @param {number} width
 * @returns {SVGElement}
 */
function drawArrow(squares, viewer, colour, width) {
  const points = squares.map((square) => centre(square, viewer));
  const [before = { x: 0, y: 0 }, tip = before] = points.slice(-2);
  const [dx, dy] = [Math.sign(tip.x - before.x), Math.sign(tip.y - before.y)];
  /** @type {(back: number, aside?: number) => string} */
  const near = (back, aside = 0) => `${tip.x - back * dx - aside * dy},${tip.y - back * dy + aside * dx}`;
  const shaft = [...points.slice(0, -1).map(({ x, y }) => `${x},${y}`), near(13)];
  return svg(
    "g",
    { class: "arrow", opacity: 0.8 },
    svg("polyline", { points: shaft.join(" "), fill: "none", stroke: colour, "stroke-width": width, "stroke-linecap": "round", "stroke-linejoin": "round" }),
    svg("polygon", { points: [near(-8), near(14, width + 3), near(14, -width - 3)].join(" "), fill: colour }),
  );
}
