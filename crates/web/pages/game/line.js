// Lines of play whose moves show on the board when pointed at, and go into the tree at a click.

/** @import { LineStep } from "../types.js" */
/** @import { Board } from "../board/board.js" */
import { fill, html } from "../dom.js";

/**
 * @param {LineStep} step
 * @param {boolean} isFirst Black's move is numbered only at the start of a line.
 * @returns {(HTMLElement | string | false)[]}
 */
export function numbered({ label, text }, isFirst) {
  return [(isFirst || !label.endsWith("...")) && html("small", {}, `${label} `), text];
}

/** A list of such lines. It holds still under the pointer, so that a click gets what was seen. */
export class LineList {
  element = html("div", { className: "lines" });
  /** @type {WeakMap<Element, LineStep>} */
  #steps = new WeakMap();
  #drawn = { node: -1, key: "" };
  /** @type {(() => void) | null} */
  #postponed = null;
  #isPointedAt = false;

  /** @param {Board} board */
  constructor(board) {
    /** @type {(event: Event) => void} */
    const preview = ({ target }) => board.preview(this.#steps.get(/** @type {Element} */ (target).closest("button") ?? this.element) ?? null);
    this.element.onpointermove = (event) => {
      this.#isPointedAt = event.pointerType === "mouse";
      if (this.#isPointedAt) preview(event);
    };
    this.element.onpointerleave = () => {
      this.#isPointedAt = false;
      board.preview(null);
      this.#postponed?.();
    };
  }

  /**
   * @param {LineStep} step
   * @param {() => void} onclick
   * @param {...(HTMLElement | string | false)} content
   * @returns {HTMLButtonElement}
   */
  button(step, onclick, ...content) {
    const button = html("button", { type: "button", onclick }, ...content);
    this.#steps.set(button, step);
    return button;
  }

  /**
   * A button for each move. Only the first is a stop for the Tab key.
   * @param {LineStep[]} steps
   * @param {(count: number) => void} follow
   * @returns {HTMLButtonElement[]}
   */
  buttons(steps, follow) {
    return steps.map((step, index) => Object.assign(this.button(step, () => follow(index + 1), ...numbered(step, index === 0)), { tabIndex: index ? -1 : 0 }));
  }

  /**
   * Draws the rows, if what they are made from has changed.
   * @param {number} node
   * @param {unknown} source
   * @param {() => HTMLElement[]} rows
   * @returns {void}
   */
  update(node, source, rows) {
    const key = JSON.stringify(source);
    this.#postponed = null;
    if (node === this.#drawn.node && key === this.#drawn.key) return;
    if (this.#isPointedAt && node === this.#drawn.node && this.element.childElementCount) {
      this.#postponed = () => this.update(node, source, rows);
      return;
    }
    const hadFocus = this.element.contains(document.activeElement);
    this.#drawn = { node, key };
    fill(this.element, ...rows());
    if (hadFocus) this.element.querySelector("button")?.focus({ preventScroll: true });
  }
}
