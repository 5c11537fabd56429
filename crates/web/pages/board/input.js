// Clicks, drags, touches and keys on the board. Each ends as a chosen square.

/** @import { Board, Handlers } from "./board.js" */
/** @import { Point } from "./geometry.js" */
import { reach } from "./column.js";
import { CELL, FRAME, centre, shift } from "./geometry.js";

/** A press that strays less than this far is a click. */
const SLACK = 18;
/** @type {Record<string, [number, number]>} */
const KEYS = { ArrowLeft: [-2, 0], ArrowRight: [2, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {Board} board
 * @param {Handlers} handlers
 * @returns {void}
 */
export function listen(board, handlers) {
  listenToPointer(board, handlers);
  listenToKeys(board, handlers);
}

/**
 * The square at a point, or the one whose tall column reaches over it.
 * @param {Board} board
 * @param {Point} point
 * @returns {string | undefined}
 */
function squareAt({ squares, shown }, point) {
  return squares.find((square) => {
    const { x, y } = centre(square, shown.viewer);
    return Math.abs(point.x - x) <= CELL / 2 && Math.abs(point.y - y) <= Math.max(CELL / 2, reach(shown.board[square] ?? ""));
  });
}

/**
 * @param {Board} board
 * @param {Handlers} handlers
 * @returns {void}
 */
function listenToPointer(board, { choose, letGo }) {
  /** @type {{ square: string, start: Point, wasChosen: boolean, isTaken: boolean, column?: SVGGElement } | null} */
  let press = null;
  /** @type {(event: PointerEvent) => Point} */
  const pointOf = ({ clientX, clientY }) => {
    const { left, top, width } = board.element.getBoundingClientRect();
    return { x: FRAME.x + ((clientX - left) * FRAME.width) / width, y: FRAME.y + ((clientY - top) * FRAME.width) / width };
  };
  /** @type {(column?: SVGGElement) => void} */
  const putBack = (column) => void column?.style.removeProperty("transform");

  board.element.onpointerdown = (event) => {
    const [start, square] = [pointOf(event), squareAt(board, pointOf(event))];
    if (event.button !== 0 || !square) return letGo?.();
    // Any other square waits for the release, since a finger on it may be about to scroll.
    press = { square, start, wasChosen: board.shown.route?.at(-1) === square, isTaken: board.shown.targets?.includes(square) ?? false };
    if (press.isTaken) choose(square);
    board.element.setPointerCapture(event.pointerId);
  };
  board.element.onpointermove = (event) => {
    if (!press) return;
    const [point, column] = [pointOf(event), board.columnOn(press.square)];
    if (!press.column && Math.hypot(point.x - press.start.x, point.y - press.start.y) < SLACK) return;
    // Dragging another of one's columns chooses it in place of the first.
    if (letGo && column && !press.isTaken && !press.wasChosen && event.pointerType === "mouse") {
      press.isTaken = true;
      choose(press.square);
    }
    if (!column || board.shown.route?.at(-1) !== press.square) return;
    if (press.column !== column) column.parentNode?.append(column);
    press.column = column;
    column.style.transform = shift(press.start, point);
  };
  board.element.onpointerup = (event) => {
    if (!press) return;
    const [{ square, wasChosen, isTaken, column }, landing] = [press, squareAt(board, pointOf(event))];
    press = null;
    if (landing && landing !== square && (isTaken || wasChosen)) {
      board.droppedOn = landing;
      choose(landing);
      // It stays where it was let go until the answer redraws it, or else goes back.
      setTimeout(() => putBack(column), board.shown.targets?.includes(landing) ? 400 : 0);
    } else {
      if (landing === square && !isTaken && !column) choose(square);
      putBack(column);
    }
  };
  board.element.onpointercancel = () => {
    putBack(press?.column);
    press = null;
  };
  board.element.oncontextmenu = (event) => event.preventDefault();
}

/**
 * @param {Board} board
 * @param {Handlers} handlers
 * @returns {void}
 */
function listenToKeys(board, { choose, letGo, isStepped }) {
  /** Squares are staggered, so going up or down zigzags along the file that it began on. */
  let lane = NaN;
  for (const [square, button] of board.buttons) {
    // A click that no pointer made comes from a key or a screen reader.
    button.onclick = (event) => event.detail === 0 && choose(square);
    button.onfocus = () => board.buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1));
    button.onkeydown = (event) => {
      const [step, here] = [KEYS[event.key], centre(square, board.shown.viewer)];
      if (event.key === "Escape") letGo?.();
      if (!step || (step[0] && isStepped && !event.shiftKey)) return;
      event.preventDefault();
      lane = step[0] || !(Math.abs(lane - here.x) <= CELL) ? here.x + step[0] * CELL : lane;
      const beside = [0, CELL, -CELL].map((aside) => squareAt(board, { x: lane + aside, y: here.y + step[1] * CELL }));
      const onRank = beside.find((found) => found && centre(found, board.shown.viewer).y === here.y + step[1] * CELL);
      board.buttons.get(onRank ?? square)?.focus();
    };
  }
}
