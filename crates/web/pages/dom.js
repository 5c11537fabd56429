// Making elements. Strings become text nodes, so nobody's text is ever read as markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function html(tag, properties = {}, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} [attributes]
 * @param {...Child} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, ...children);
}

/**
 * Replaces an element's children, leaving out the absent ones.
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 * @returns {E}
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/**
 * Sets text only if it differs, so that a selection or a screen reader is not disturbed.
 * @param {Element} element
 * @param {string} text
 * @returns {void}
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {string} [className]
 * @returns {HTMLButtonElement}
 */
export function button(label, onclick, className = "") {
  return html("button", { type: "button", className, onclick }, label);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @returns {HTMLLabelElement}
 */
export function field(label, control) {
  return html("label", { className: "field" }, html("span", {}, label), control);
}

/**
 * @param {[string, string][]} options Each one's value and label.
 * @param {string | null} [chosen]
 * @returns {HTMLSelectElement}
 */
export function select(options, chosen = null) {
  const items = options.map(([value, label]) => html("option", { value, selected: value === chosen }, label));
  return html("select", {}, ...items);
}

/**
 * @param {string} title
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function card(title, ...children) {
  return html("section", { className: "card" }, html("h2", {}, title), ...children);
}

/**
 * A place for a form's errors, and a way to run its work that shows them there.
 * @returns {[HTMLElement, (work: () => Promise<unknown>) => Promise<void>]}
 */
export function errorLine() {
  const line = html("p", { className: "error", role: "alert" });
  return [line, async (work) => {
    line.textContent = "";
    await work().catch((/** @type {Error} */ error) => setText(line, error.message));
  }];
}

/**
 * Tells a screen reader.
 * @param {string} text
 * @returns {void}
 */
export function announce(text) {
  const announcer = /** @type {HTMLElement} */ (document.getElementById("announcer"));
  announcer.append(html("p", {}, text));
  if (announcer.childElementCount > 6) announcer.firstElementChild?.remove();
}

/**
 * Shows a fault that is not one page's own, or with "" takes it away.
 * @param {string} text
 * @returns {void}
 */
export function showTrouble(text) {
  const banner = /** @type {HTMLElement} */ (document.getElementById("trouble"));
  setText(banner, text);
  banner.hidden = !text;
}

/**
 * Marks the part of the app that the page belongs to.
 * @param {string} name
 * @returns {void}
 */
export function markPart(name) {
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.textContent === name ? "page" : null;
}

/**
 * A page that is a board with panels round it. Each is placed by its class, in `stage.css`.
 * @param {string} title
 * @param {string} className
 * @param {...Child} parts
 * @returns {HTMLElement}
 */
export function stage(title, className, ...parts) {
  return html("div", { className: `stage ${className}` }, html("h1", { className: "unseen" }, title), ...parts);
}

/**
 * @param {string} className
 * @param {...Child} children
 * @returns {HTMLDivElement}
 */
export function box(className, ...children) {
  return html("div", { className }, ...children);
}

/**
 * @param {string} word
 * @returns {string}
 */
export function capitalised(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
