// Buttons and choices.

/** @import { IconName } from "./icons.js" */
/** @import { Child } from "./dom.js" */
import { html, select } from "./dom.js";
import { icon } from "./icons.js";

const DOUBLE_TAP_MS = 400;

/**
 * A button with a picture above its label, or given an address, such a link.
 * @param {IconName} picture
 * @param {Child} label
 * @param {string | (() => unknown)} action
 * @param {string} [className]
 * @returns {HTMLElement}
 */
export function tool(picture, label, action, className = "") {
  const [classes, content] = [`tool ${className}`, [icon(picture), html("span", {}, label)]];
  if (typeof action === "string") return html("a", { className: classes, href: action }, ...content);
  return html("button", { type: "button", className: classes, onclick: action }, ...content);
}

/**
 * @param {IconName} picture
 * @param {string} label
 * @param {() => unknown} onclick
 * @returns {HTMLButtonElement}
 */
export function iconButton(picture, label, onclick) {
  return html("button", { type: "button", className: "plain", title: label, ariaLabel: label, onclick }, icon(picture));
}

/**
 * Shows only some of a row's controls. If the one with the focus goes, the first takes it.
 * @param {HTMLElement} row
 * @param {(HTMLElement | false | null | undefined)[]} shown In their order.
 * @returns {void}
 */
export function showOnly(row, shown) {
  const [wanted, hadFocus] = [shown.filter((control) => !!control), row.contains(document.activeElement)];
  if (wanted.length === row.children.length && wanted.every((control, index) => row.children[index] === control)) return;
  const focused = wanted.find((control) => control === document.activeElement) ?? wanted[0];
  row.replaceChildren(...wanted);
  if (hadFocus) focused?.focus({ preventScroll: true });
}

/**
 * Radio buttons, drawn as one bar. Its `value` is that of the chosen one.
 * @param {string} legend
 * @param {[string, ...Child[]][]} options Each one's value and label.
 * @param {string | null} chosen The first is taken if this is none of them.
 * @returns {{ element: HTMLFieldSetElement, readonly value: string }}
 */
export function choices(legend, options, chosen) {
  const first = Math.max(0, options.findIndex(([value]) => value === chosen));
  const radios = options.map(([value], index) => html("input", { type: "radio", name: legend, value, checked: index === first }));
  const labels = options.map(([, ...label], index) => html("label", {}, radios[index], html("span", {}, ...label)));
  return {
    element: html("fieldset", {}, html("legend", {}, legend), html("div", { className: "choices" }, ...labels)),
    get value() {
      return radios.find(({ checked }) => checked)?.value ?? "";
    },
  };
}

/**
 * @param {string | null} chosen
 * @returns {HTMLSelectElement}
 */
export function selectRules(chosen) {
  return select([["classic", "Classic (Lasker's)"], ["rejump", "Rejump (a column can be jumped again)"]], chosen);
}

/**
 * Drops the second click of a pair if another control has come under the pointer since the first.
 * @returns {void}
 */
export function guardDoubleClicks() {
  /** @type {{ control?: Element | null, time: number, x: number, y: number }} */
  let last = { time: -Infinity, x: 0, y: 0 };
  addEventListener("click", (event) => {
    const control = event.target instanceof Element ? event.target.closest("button, a, label") : null;
    const isNear = event.timeStamp - last.time < DOUBLE_TAP_MS && Math.hypot(event.clientX - last.x, event.clientY - last.y) < 16;
    // Not every browser counts taps.
    const isSecond = event.detail > 1 || (event.pointerType === "touch" && isNear);
    if (isSecond && control !== last.control) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.detail > 0) {
      last = { control, time: event.timeStamp, x: event.clientX, y: event.clientY };
    }
  }, { capture: true });
}
