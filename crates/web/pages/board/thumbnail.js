/** @import { Colour, Columns } from "../types.js" */
import { svg } from "../dom.js";
import { BLACK, WHITE, isOfficer, isWhite } from "./column.js";
import { CELL, centre } from "./geometry.js";
import { PAINT } from "./marks.js";

/**
 * A small board, seen from above, which shows only each column's commander.
 * @param {string[]} squares
 * @param {Columns} columns
 * @param {Colour} viewer
 * @returns {SVGSVGElement}
 */
export function thumbnail(squares, columns, viewer) {
  const cells = squares.map((square) => centre(square, viewer)).map(({ x, y }) => `M${x - CELL / 2} ${y - CELL / 2}h${CELL}v${CELL}h${-CELL}z`);
  const discs = Object.entries(columns).map(([square, [top = ""]]) => {
    const [{ x, y }, paint] = [centre(square, viewer), isWhite(top) ? WHITE : BLACK];
    return svg("circle", { cx: x, cy: y, r: 36, fill: paint.top, stroke: isOfficer(top) ? paint.star : paint.line, "stroke-width": isOfficer(top) ? 16 : 4 });
  });
  const ground = [svg("rect", { width: 7 * CELL, height: 7 * CELL, fill: PAINT.unplayed }), svg("path", { d: cells.join(""), fill: PAINT.played })];
  return svg("svg", { class: "thumbnail", viewBox: `0 0 ${7 * CELL} ${7 * CELL}`, "aria-hidden": "true" }, ...ground, ...discs);
}
