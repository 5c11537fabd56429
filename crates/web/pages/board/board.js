// The board: a drawing of one view, with a button over each square. It knows no rules.

/** @import { Columns, Judgement, LineStep, View } from "../types.js" */
/** @import { Hop } from "./motion.js" */
import { announce, capitalised, fill, html, svg } from "../dom.js";
import { sound } from "../sound.js";
import { describeColumn, drawColumn } from "./column.js";
import { CELL, FRAME, centre, shift } from "./geometry.js";
import { listen } from "./input.js";
import { drawArrows, drawJudgement, drawSquares, drawTargets } from "./marks.js";
import { hopsBetween } from "./motion.js";

/** @typedef {Pick<View, "board" | "viewer" | "naming"> & Partial<View> & { judgement?: Judgement | null }} Shown */
/**
 * A board without `letGo` has nothing to drag. On one that `isStepped`, Left and Right are the page's keys.
 * @typedef {{ choose: (square: string) => void, letGo?: () => void, isStepped?: boolean }} Handlers
 */

const STEP = { duration: 190, easing: "ease-in-out", fill: /** @type {const} */ ("forwards") };
const CAPTURE = { duration: 280, easing: "ease-out" };
/** With more moves than this waiting to be shown, the board skips to the last. */
const MOST_BEHIND = 2;

export class Board {
  #layers = { squares: svg("g"), targets: svg("g"), arrows: svg("g"), columns: svg("g"), judgement: svg("g") };
  /** What each layer was last drawn from. */
  #drawnFrom = new Map();
  /** @type {Map<string, SVGGElement>} */
  #columns = new Map();
  /** @type {Shown[]} */
  #waiting = [];
  #isMoving = false;
  /** @type {LineStep | null} */
  #previewed = null;
  /** @type {Shown} */
  shown = { board: {}, viewer: "white", naming: "algebraic" };
  /** The square that a dragged column has just been let go on. */
  droppedOn = "";

  /**
   * @param {string[]} squares In the order of Lasker's numbers.
   * @param {Handlers} handlers
   */
  constructor(squares, handlers) {
    this.squares = squares;
    const viewBox = Object.values(FRAME).join(" ");
    this.drawing = svg("svg", { viewBox, "aria-hidden": "true", "font-family": "system-ui, sans-serif" }, ...Object.values(this.#layers));
    this.buttons = new Map(squares.map((square) => [square, html("button", { type: "button", value: square, tabIndex: square === "c3" ? 0 : -1 })]));
    this.element = html("div", { className: "board", role: "group", ariaLabel: "Board" }, this.drawing, ...this.buttons.values());
    listen(this, handlers);
  }

  /**
   * Shows a view, after any moves that are still on their way.
   * @param {Shown} next
   * @returns {void}
   */
  show(next) {
    const last = this.#waiting.at(-1);
    if (last && last.node === next.node && `${last.route}` === `${next.route}`) this.#waiting.pop();
    this.#waiting.push(next);
    if (!this.#isMoving) this.#catchUp();
  }

  /**
   * Shows the position after a move of a line, or with `null` the view again.
   * @param {LineStep | null} step
   * @returns {void}
   */
  preview(step) {
    this.#previewed = step;
    if (!this.#isMoving) this.#settle();
  }

  /** @returns {void} */
  #settle() {
    const [step, { viewer, naming }] = [this.#previewed, this.shown];
    const last_move = step && { ...step, mover: viewer, jumped: [], frames: [] };
    const shown = step ? { viewer, naming, board: step.board, last_move } : this.shown;
    this.element.classList.toggle("previewing", step !== null);
    this.#drawAround(shown, false);
    this.#drawColumns(shown.board);
  }

  /**
   * @param {string} square
   * @returns {SVGGElement | undefined}
   */
  columnOn(square) {
    return this.#columns.get(square);
  }

  /** @returns {Promise<void>} */
  async #catchUp() {
    this.#isMoving = true;
    for (let next; (next = this.#waiting.shift()); ) {
      const isStill = document.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches;
      const [old, hops] = [this.shown, this.#previewed ? [] : hopsBetween(this.shown, next)];
      this.shown = next;
      if (old.node !== next.node) this.#previewed = null;
      if (hops.length) this.#drawAround(next, true);
      if (hops.length && isStill) sound(hops[0]?.isJump ? "jump" : "step");
      if (old.node !== undefined && old.node !== next.node && next.last_move) {
        announce(`${capitalised(next.last_move.mover)}: ${next.last_move.text}. ${next.status}`);
      }
      for (const hop of hops) if (!isStill && this.#waiting.length < MOST_BEHIND) await this.#hop(hop);
      this.droppedOn = "";
      this.#settle();
    }
    this.#isMoving = false;
  }

  /**
   * The column hops, and then its prisoner slides in under it.
   * @param {Hop} hop
   * @returns {Promise<void>}
   */
  async #hop({ from, to, isJump, after }) {
    const [start, end, column] = [centre(from, this.shown.viewer), centre(to, this.shown.viewer), this.#columns.get(from)];
    if (column && this.droppedOn !== to) {
      this.#layers.columns.append(column);
      await column.animate({ transform: ["none", shift(start, end)] }, STEP).finished;
    }
    this.droppedOn = "";
    sound(isJump ? "jump" : "step");
    this.#drawColumns(after);
    const [landed, jumped] = [this.#columns.get(to), { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 }];
    if (isJump && landed) {
      this.#layers.columns.append(landed);
      await landed.firstElementChild?.animate({ transform: [shift(end, jumped), "none"] }, CAPTURE).finished;
    }
  }

  /**
   * Redraws a layer only if what it shows has changed, so that an engine's stream of lines costs
   * no more than its arrows.
   * @param {SVGGElement} layer
   * @param {unknown[]} inputs
   * @param {() => SVGElement[]} draw
   * @returns {void}
   */
  #update(layer, inputs, draw) {
    const key = JSON.stringify([this.shown.viewer, inputs]);
    if (this.#drawnFrom.get(layer) !== key) fill(layer, ...draw());
    this.#drawnFrom.set(layer, key);
  }

  /**
   * @param {Columns} columns
   * @returns {void}
   */
  #drawColumns(columns) {
    this.#update(this.#layers.columns, [columns], () => {
      const standing = Object.entries(columns).filter(([, counters]) => counters);
      this.#columns = new Map(standing.map(([square, counters]) => [square, drawColumn(counters, centre(square, this.shown.viewer))]));
      return [...this.#columns.values()];
    });
  }

  /**
   * @param {Shown} shown
   * @param {boolean} isMoving Marks for the new position wait until the columns have got there.
   * @returns {void}
   */
  #drawAround(shown, isMoving) {
    const { naming, viewer, route = [], targets = [] } = shown;
    this.#update(this.#layers.squares, [naming, route, shown.last_move?.squares], () => drawSquares(this.squares, shown));
    this.#update(this.#layers.targets, [isMoving, targets, route, shown.must_capture], () => (isMoving ? [] : drawTargets(shown)));
    this.#update(this.#layers.arrows, [isMoving, route, shown.lines?.map(({ steps }) => steps[0]?.squares), shown.hint, shown.better], () => (isMoving ? [] : drawArrows(shown)));
    this.#update(this.#layers.judgement, [isMoving, shown.judgement], () => (isMoving ? [] : drawJudgement(shown)));
    this.element.ariaBusy = `${isMoving}`;
    for (const [square, button] of this.buttons) {
      const name = naming === "lasker" ? this.squares.indexOf(square) + 1 : square;
      const role = route.at(-1) === square ? "; chosen" : !targets.includes(square) ? "" : route.length ? "; can land here" : "; can move";
      const [label, { x, y }] = [`${name}: ${describeColumn(shown.board[square] ?? "")}${role}`, centre(square, viewer)];
      if (button.ariaLabel !== label) button.ariaLabel = button.title = label;
      button.style.left = `${(100 * (x - CELL / 2 - FRAME.x)) / FRAME.width}%`;
      button.style.top = `${(100 * (y - CELL / 2 - FRAME.y)) / FRAME.height}%`;
      button.classList.toggle("target", role !== "");
    }
  }
}
