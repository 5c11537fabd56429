// A review: the chart of the game, and its mistakes.

/** @import { Review } from "../types.js" */
/** @import { Send } from "../socket.js" */
/** @import { Part } from "./page.js" */
import { button, fill, html, setText, svg } from "../dom.js";

const [WIDTH, HEIGHT] = [400, 90];

/**
 * @param {Send} send
 * @returns {Part}
 */
export function reviewPanel(send) {
  /** @type {Review | null} */
  let drawn = null;
  const [start, stop] = [button("Review the game", () => send("review", null)), button("Stop", () => send("stop"))];
  const [next, retry] = [button("Next mistake", () => send("next_mistake")), button("Second try", () => {
    send("retry");
    document.querySelector(".board")?.scrollIntoView({ block: "nearest" });
  })];
  const [progress, verdict, body] = [html("progress", { ariaLabel: "Review" }), html("p", { className: "verdict", role: "status" }), html("div")];
  const cursor = svg("line", { class: "cursor", y1: 0, y2: HEIGHT });
  const element = html("section", { className: "review", ariaLabel: "Review" }, html("div", { className: "buttons" }, next, retry, start, progress, stop), verdict, body);

  /** @type {Part["show"]} */
  const show = (view, { tree: { review, entries } }) => {
    const [done, plies] = view.review_progress ?? [0, 0];
    element.hidden = !view.is_study || !entries.length;
    start.hidden = view.review_progress !== null;
    progress.hidden = stop.hidden = !start.hidden;
    progress.value = done / (plies || 1);
    next.hidden = retry.hidden = !review?.mistakes.length;
    setText(start, review ? "Review again" : "Review the game");
    setText(verdict, view.verdict ?? "");
    if (review !== drawn) fill(body, ...(review ? draw(review, cursor, send) : []));
    drawn = review;
    const ply = review?.chances.findIndex(([node]) => node === view.node) ?? -1;
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, `${review && ply >= 0 ? across(review, ply) : -10}`);
  };
  return { element, show };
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
 * @param {Review} review
 * @param {SVGElement} cursor
 * @param {Send} send
 * @returns {Element[]}
 */
function draw(review, cursor, send) {
  const { chances, mistakes, shortfall } = review;
  const points = chances.flatMap(([node, white], ply) => (white === null ? [] : [{ node, x: across(review, ply), y: HEIGHT * (1 - white) }]));
  const outline = [`${points[0]?.x ?? 0},${HEIGHT}`, ...points.map(({ x, y }) => `${x},${y}`), `${WIDTH},${HEIGHT}`];
  const marked = points.filter(({ node }) => mistakes.some(({ ply }) => ply.node === node));
  const chart = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "White's chances through the game" },
    svg("polygon", { points: points.length ? outline.join(" ") : "" }),
    svg("line", { class: "even", x1: 0, x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 }),
    cursor,
    ...marked.map(({ x, y }) => svg("circle", { cx: x, cy: Math.min(Math.max(y, 4), HEIGHT - 4), r: 4 })),
  );
  chart.onclick = ({ clientX }) => {
    const { left, width } = chart.getBoundingClientRect();
    send("go_to", chances[Math.round(((clientX - left) / width) * (chances.length - 1))]?.[0] ?? 0);
  };
  const rows = mistakes.map(({ ply, mark }) => button(`${ply.label} ${ply.text}${mark}`, () => send("go_to", ply.node), "poor"));
  const note = shortfall ?? (rows.length ? "The light area is White's share of the chances." : "No mistake was found.");
  return [chart, html("p", { className: "note" }, note), html("div", { className: "buttons" }, ...rows)];
}
