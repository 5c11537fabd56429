import { svg } from "./dom.js";

/** Each is one outline on a grid of 24 by 24. */
const PATHS = {
  first: "M6 5v14M18 5l-8 7 8 7z",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l8 7-8 7z",
  flip: "M8 20V4M4 8l4-4 4 4M16 4v16M12 16l4 4 4-4",
  numbers: "M10 4L8 20M16 4l-2 16M5 9h15M4 15h15",
  sound: "M4 10v4h4l5 4V6l-5 4zM16 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12",
  muted: "M4 10v4h4l5 4V6l-5 4zM17 10l4 4M21 10l-4 4",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  hint: "M9.5 17h5M10.5 20.5h3M9.5 17c0-3-3.5-4-3.5-8a6 6 0 0 1 12 0c0 4-3.5 5-3.5 8",
  resign: "M5 21V4M5 4h14l-3 4.5 3 4.5H5",
  draw: "M5 9h14M5 15h14",
  study: "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5L21 21",
  play: "M7 4l13 8-13 8z",
  again: "M4 11a8 8 0 0 1 14-4l2 2M20 4v5h-5M20 13a8 8 0 0 1-14 4l-2-2M4 20v-5h5",
  level: "M5 20v-5M12 20V10M19 20V4",
  review: "M4 4v16h16M7 15l4-5 3 3 5-7",
  add: "M12 5v14M5 12h14",
  solve: "M3 15a4 4 0 1 0 8 0 4 4 0 1 0-8 0M10 12l9-9M16 6l3 3",
  stop: "M6 6h12v12H6z",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  yes: "M4 13l5 5L20 7",
  no: "M6 6l12 12M18 6L6 18",
  link: "M10 14l4-4M8 11l-3 3a3.5 3.5 0 0 0 5 5l3-3M16 13l3-3a3.5 3.5 0 0 0-5-5l-3 3",
  start: "M4 4h16v16H4zM4 9.5h16M4 14.5h16",
  warning: "M12 4L2 20h20zM12 10v5M12 17.5v.1",
};

/** @typedef {keyof typeof PATHS} IconName */

/**
 * @param {IconName} name
 * @returns {SVGSVGElement}
 */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
}
