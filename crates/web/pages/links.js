// The addresses of the app's pages.

/** @import { GameId, Rules } from "./types.js" */

/**
 * @param {string} path
 * @param {Record<string, string | null | undefined>} query Empty values are left out.
 * @returns {string}
 */
export function address(path, query = {}) {
  const given = new URLSearchParams(Object.entries(query).flatMap(([key, value]) => (value ? [[key, value]] : [])));
  return `#/${path}${given.size ? `?${given}` : ""}`;
}

/**
 * @param {GameId} id
 * @returns {string}
 */
export function gamePath(id) {
  return `game/${encodeURIComponent(id.file)}/${id.number}`;
}

/**
 * @param {Rules} rules
 * @returns {{ rules: string, draw: string }}
 */
export function rulesQuery({ variant, draw_plies }) {
  return { rules: variant, draw: `${draw_plies}` };
}

/**
 * A position as a record, so that its rules go with it.
 * @param {string} position
 * @param {{ rules: string, draw?: string | null }} rules
 * @returns {string}
 */
export function positionAddress(position, { rules, draw }) {
  return address("study", { text: `[Position "${position}"]${draw ? ` [DrawPlies "${draw}"]` : ""}`, rules });
}
