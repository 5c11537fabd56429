// One chart of some runs, which is read where it is pointed at.

/** @import { Chart, Series } from "../types.js" */
import { box, fill, html } from "../dom.js";
import { icon } from "../icons.js";
import uPlot from "../vendor/uplot.js";

/** They show on a light page and on a dark one. */
const COLOURS = ["#2f80ed", "#e8710a", "#12a37f", "#d1569f", "#a58b00", "#8b6bea", "#e5484d", "#7a8b87"];
const AXIS = { stroke: "#7f8a86", grid: { stroke: "#7f8a8630", width: 1 }, ticks: { show: false }, font: "12px system-ui, sans-serif", labelFont: "12px system-ui, sans-serif" };
/** @type {Record<string, number[]>} */
const DASHES = { dashed: [7, 5], dotted: [2, 4] };
const FIGURES = new Intl.NumberFormat([], { maximumSignificantDigits: 4, useGrouping: false });

/** @type {(run: number) => string} */
const colourOf = (run) => COLOURS[run % COLOURS.length] ?? "";

/**
 * A run's colour, as a dot.
 * @param {number} run
 * @returns {HTMLElement}
 */
export function key(run) {
  const dot = html("span", { className: "key" });
  dot.style.background = colourOf(run);
  return dot;
}

/**
 * @param {Series} series
 * @returns {uPlot.Series}
 */
function style({ run, mark }) {
  const stroke = colourOf(run);
  if (mark === "band") return { spanGaps: true, stroke: `${stroke}00`, points: { show: false } };
  if (mark === "dots" || mark === "rings") return { stroke, paths: () => null, points: { show: true, size: 6, fill: mark === "dots" ? stroke : `${stroke}00` } };
  return { spanGaps: true, stroke, width: 2, dash: DASHES[mark], points: { size: 4, fill: stroke } };
}

/**
 * Each run's figures nearest to a place along the axis, or its latest.
 * @param {Chart} chart
 * @param {string[]} names
 * @param {number} place
 * @returns {HTMLElement[]}
 */
function readings({ series }, names, place) {
  return names.map((name, run) => {
    const own = series.filter((each) => each.run === run && each.mark !== "band");
    const figures = own.filter(({ points }) => points.length).map(({ name: label, points }) => {
      const [, figure] = points.reduce((best, point) => (point[0] <= place || point[0] - place < place - best[0] ? point : best));
      return `${own.length > 1 ? `${label.replace("_", " ")} ` : ""}${FIGURES.format(figure)}`;
    });
    return html("li", {}, key(run), names.length > 1 && `${name}: `, html("b", {}, figures.join(", ") || "–"));
  });
}

/**
 * @param {Chart} first
 * @param {{ names: string[], across: string, isLogarithmic: boolean, height: number, signal: AbortSignal }} frame
 * @returns {{ element: HTMLElement, show: (chart: Chart) => void }}
 */
export function chartCard(first, { names, across, isLogarithmic, height, signal }) {
  let chart = first;
  const [canvas, legend, warnings] = [html("div", { role: "img", ariaLabel: `Chart: ${first.title}` }), html("ul", { className: "legend" }), box("warnings")];
  /** @type {(plot: uPlot) => void} */
  const read = ({ cursor: { left = -1 }, posToVal }) => {
    const place = left < 0 ? Infinity : posToVal(left, "x");
    fill(legend, html("li", { className: "note" }, left < 0 ? "Latest" : `At ${FIGURES.format(place)}`), ...readings(chart, names, place));
  };
  const edges = first.series.flatMap(({ mark, run }, index) => (mark === "band" ? [{ run, index: index + 1 }] : []));
  const plot = new uPlot({
    width: 280,
    height,
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false } },
    scales: { x: { time: false, distr: isLogarithmic ? 3 : 1, range: (_, least, most) => (least < most ? [least, most] : [least / 2, 2 * most]) } },
    axes: [{ ...AXIS, label: across, size: 28, labelSize: 18 }, { ...AXIS, size: 48 }],
    series: [{}, ...first.series.map(style)],
    bands: edges.filter((_, place) => place % 2 === 0).map(({ run, index }) => ({ series: [index + 1, index], fill: `${colourOf(run)}28` })),
    hooks: { setCursor: [read] },
  }, undefined, canvas);
  const sizes = new ResizeObserver(() => plot.setSize({ width: canvas.clientWidth, height }));
  sizes.observe(canvas);
  signal.addEventListener("abort", () => {
    sizes.disconnect();
    plot.destroy();
  });
  const caption = html("p", { className: "note" }, `${first.caption} Expect: ${first.expected}`);
  const element = html("section", { className: "card chart" }, html("h2", {}, first.title, html("small", {}, ` ${first.unit}`)), warnings, canvas, legend, caption);

  /** @type {(next: Chart) => void} */
  const show = (next) => {
    chart = next;
    plot.setData(uPlot.join(chart.series.map(({ points }) => [points.map(([x]) => x), points.map(([, y]) => y)])));
    fill(warnings, ...chart.warnings.map((text, run) => text && html("p", { className: "error" }, icon("warning"), names.length > 1 && `${names[run]}: `, text)));
    element.classList.toggle("flagged", warnings.childElementCount > 0);
    read(plot);
  };
  return { element, show };
}
