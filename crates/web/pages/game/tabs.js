/** @import { Part } from "./page.js" */
import { box, button } from "../dom.js";

/**
 * Panels of which one is open, or none. They are plain buttons, so that the arrow keys still step.
 * @param {[string, Part][]} panels
 * @returns {Part}
 */
export function tabs(panels) {
  let [chosen, wasStudy, wasReviewing, isUntouched] = ["", false, false, true];
  /** @type {(name: string) => void} */
  const open = (name) => {
    chosen = name;
    panels.forEach(([own, { element }], index) => {
      element.hidden = own !== name;
      buttons[index]?.setAttribute("aria-expanded", `${own === name}`);
    });
  };
  const buttons = panels.map(([name]) => button(name, () => {
    isUntouched = false;
    open(name === chosen ? "" : name);
  }));
  panels.forEach(([, { element }]) => Object.assign(element, { tabIndex: 0 }).classList.add("panel"));
  open("");

  /** @type {Part["show"]} */
  const show = (view, record) => {
    const isReviewing = view.review_progress !== null;
    if (view.is_study !== wasStudy) open(view.is_study && record.summary.plies ? "Review" : "");
    if (isUntouched && !chosen && view.atlas.length) open("Atlas");
    if (isReviewing && !wasReviewing) open("Review");
    [wasStudy, wasReviewing] = [view.is_study, isReviewing];
    buttons.forEach((each) => (each.hidden = !view.is_study && each.textContent !== "Share"));
    panels.forEach(([, part]) => part.show(view, record));
  };
  return { element: box("tabs", box("names", ...buttons), ...panels.map(([, { element }]) => element)), show };
}
