// Working out which hops lie between two views, so that they can be shown one at a time.

/** @import { Columns } from "../types.js" */
/** @import { Shown } from "./board.js" */
/** @typedef {{ from: string, to: string, isJump: boolean, after: Columns }} Hop */

/**
 * @param {Columns} a
 * @param {Columns | undefined} b
 * @returns {boolean}
 */
function isSame(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

/**
 * None if the new view does not follow from the old by a move, as after jumping about in a game.
 * @param {Shown} old
 * @param {Shown} next
 * @returns {Hop[]}
 */
export function hopsBetween(old, next) {
  if (isSame(old.board, next.board)) return [];
  const [route, move] = [next.route ?? [], next.last_move];
  if (old.node === next.node) {
    const [from, to] = route.slice(-2);
    return from && to && route.length === (old.route?.length ?? 0) + 1 ? [{ from, to, isJump: true, after: next.board }] : [];
  }
  const shown = move?.frames.findIndex((frame) => isSame(old.board, frame)) ?? -1;
  if (!move || shown < 0) return [];
  const hops = move.frames.slice(1).map((after, hop) => ({
    from: move.squares[hop] ?? "",
    to: move.squares[hop + 1] ?? "",
    isJump: move.jumped.length > 0,
    after,
  }));
  return hops.slice(shown);
}
