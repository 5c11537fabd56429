/** @import { GameId } from "./types.js" */

export const SERVER_GONE =
  "The server cannot be reached. Your games are saved. Start `lasca serve` again, and open the address that it prints.";

/**
 * Asks the server: by POST if there is a body, which is a file or JSON. A refusal is thrown, with its reason.
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<any>}
 */
export async function ask(path, body) {
  const content = body instanceof File ? { body } : { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const post = { method: "POST", ...content };
  const response = await fetch(`/api/${path}`, body === undefined ? {} : post).catch(() => {
    throw new Error(SERVER_GONE);
  });
  if (response.ok) return response.json();
  if (response.status === 413) throw new Error("That is over the limit of 2 MiB. Put the file in the games' folder instead.");
  const refusal = await response.json().catch(() => ({ error: `The server refused that (${response.status}).` }));
  throw new Error(refusal.error);
}

/**
 * @param {GameId} id
 * @returns {string}
 */
export function gamePath(id) {
  return `${encodeURIComponent(id.file)}/${id.number}`;
}

/**
 * Makes a new game, and goes to it.
 * @param {object} game
 * @param {string} [query]
 * @returns {Promise<void>}
 */
export async function startGame(game, query = "") {
  location.hash = `#/game/${gamePath(await ask("games", game))}${query}`;
}
