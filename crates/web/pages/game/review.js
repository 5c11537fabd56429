// A review: the chart of the game, and how each side played.

/** @import { GameRecord, Review } from "../types.js" */
/** @import { Send } from "../table.js" */
/** @import { Part } from "./page.js" */
import { showOnly } from "../controls.js";
import { box, button, fill, html, setText, svg } from "../dom.js";
import { GRADES } from "./moves.js";
import { seatName } from "./players.js";

const [WIDTH, HEIGHT] = [400, 76];
/** Each grade has a shape as well as a colour. */
const SHAPES = { "?!": "m-4 0a4 4 0 1 0 8 0 4 4 0 1 0-8 0", "?": "m0-5 5 9h-10z", "??": "m0-6 6 6-6 6-6-6z" };

/**
 * @param {Send} send
 * @returns {Part}
 */
export function reviewPanel(send) {
  /** @type {GameRecord | null} */
  let drawn = null;
  const [start, again] = [button("Review the game", () => send("review", null), "primary"), button("Review again", () => send("review", null), "small")];
  const [stop, next] = [button("Stop", () => send("stop"), "small"), button("Next mistake", () => send("next_mistake"), "small")];
  const retry = button("Second try", () => {
    send("retry");
    document.querySelector(".board")?.scrollIntoView({ block: "nearest" });
  }, "small");
  const [progress, body, row] = [html("progress", { ariaLabel: "Review" }), html("div"), box("buttons")];
  const nothing = html("p", { className: "note" }, "Once there are moves, a review finds the mistakes among them.");
  const cursor = svg("line", { class: "cursor", y1: 0, y2: HEIGHT });

  /** @type {Part["show"]} */
  const show = (view, record) => {
    const [{ review, entries }, [done, plies]] = [record.tree, view.review_progress ?? [0, 0]];
    const idle = !review ? [entries.length ? start : nothing] : review.mistakes.length ? [next, retry, again] : [again];
    showOnly(row, view.review_progress ? [stop, progress] : idle);
    progress.value = done / (plies || 1);
    if (record !== drawn) fill(body, ...(review ? [...chart(review, record, cursor, send), summary(review, record)] : []));
    drawn = record;
    const ply = review?.chances.findIndex(([node]) => node === view.node) ?? -1;
    place(cursor, review && ply >= 0 ? across(review, ply) : -10);
  };
  return { element: box("review", row, body), show };
}

/**
 * @param {SVGElement} line
 * @param {number} x
 * @returns {void}
 */
function place(line, x) {
  for (const end of ["x1", "x2"]) line.setAttribute(end, `${x}`);
}

/**
 * @param {Review} review
 * @param {number} ply
 * @returns {number}
 */
function across({ chances }, ply) {
  return (WIDTH * ply) / Math.max(1, chances.length - 1);
}

/**
 * @param {string} mark
 * @param {number} x
 * @param {number} y
 * @returns {SVGElement}
 */
function drawGrade(mark, x, y) {
  return svg("path", { class: `grade ${GRADES[mark]}`, d: `M${x} ${y}${SHAPES[/** @type {keyof typeof SHAPES} */ (mark)]}` });
}

/**
 * The chart, and the line that reads it where it is pointed at.
 * @param {Review} review
 * @param {GameRecord} record
 * @param {SVGElement} cursor
 * @param {Send} send
 * @returns {Element[]}
 */
function chart(review, { tree }, cursor, send) {
  const { chances, mistakes, shortfall } = review;
  const points = chances.flatMap(([node, white], ply) => (white === null ? [] : [{ node, x: across(review, ply), y: HEIGHT * (1 - white) }]));
  const outline = [`${points[0]?.x ?? 0},${HEIGHT}`, ...points.map(({ x, y }) => `${x},${y}`), `${WIDTH},${HEIGHT}`];
  const grades = points.flatMap(({ node, x, y }) => mistakes.filter(({ ply }) => ply.node === node).map(({ mark }) => drawGrade(mark, x, Math.min(Math.max(y, 6), HEIGHT - 6))));
  const [pointer, caption] = [svg("line", { class: "even", x1: -10, x2: -10, y1: 0, y2: HEIGHT }), shortfall ?? "White's chances, move by move"];
  const reading = html("p", { className: "note" }, caption);
  const drawing = svg(
    "svg",
    { class: "chances", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "White's chances through the game" },
    svg("polygon", { points: points.length ? outline.join(" ") : "" }),
    svg("line", { class: "even", x1: 0, x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 }),
    cursor,
    pointer,
    ...grades,
  );
  /** @type {(event: MouseEvent) => number} */
  const plyAt = ({ clientX }) => {
    const { left, width } = drawing.getBoundingClientRect();
    return Math.round(Math.min(Math.max((clientX - left) / width, 0), 1) * (chances.length - 1));
  };
  drawing.onclick = (event) => send("go_to", chances[plyAt(event)]?.[0] ?? 0);
  drawing.onpointermove = (event) => {
    const [node, white = null] = chances[plyAt(event)] ?? [];
    const move = tree.entries.find((entry) => entry.kind === "move" && entry.node === node);
    const name = move?.kind === "move" ? `${move.label} ${move.text}${move.marks}` : "The start";
    setText(reading, `${name}: ${white === null ? "not reviewed" : `White's chances ${Math.round(100 * white)}%`}`);
    place(pointer, across(review, plyAt(event)));
  };
  drawing.onpointerleave = () => {
    setText(reading, caption);
    place(pointer, -10);
  };
  return [drawing, reading];
}

/**
 * @param {Review} review
 * @param {GameRecord} record
 * @returns {HTMLElement}
 */
function summary({ summaries }, { summary: { seats } }) {
  const grades = Object.entries(GRADES).map(([mark, name]) =>
    html("th", { title: name, ariaLabel: name }, svg("svg", { viewBox: "-7 -7 14 14", width: 12, height: 12, "aria-hidden": "true" }, drawGrade(mark, 0, 0)), ` ${mark}`));
  const heading = html("tr", {}, html("th", {}, "Player"), ...grades, html("th", { title: "The mean fall in its chances with each move" }, "Mean loss"));
  const rows = seats.map((seat, side) => {
    const { marked = [], mean_loss = 0 } = summaries[side] ?? {};
    const name = html("th", { scope: "row" }, html("span", { className: side ? "disc black" : "disc white" }), ` ${seatName(seat)}`);
    return html("tr", {}, name, ...marked.map((count) => html("td", {}, `${count}`)), html("td", {}, `${(100 * mean_loss).toFixed(1)}%`));
  });
  return html("table", { className: "summary" }, heading, ...rows);
}
