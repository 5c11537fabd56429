/** @import { About, GameId, GameSummary } from "./types.js" */
import { ask, gamePath } from "./api.js";
import { button, card, html } from "./dom.js";

/** @typedef {GameSummary & { id: GameId, changed: number, error?: string, has_more?: boolean }} Listed */

/**
 * @param {GameSummary} game
 * @returns {string}
 */
export function progress({ plies, result, is_in_play }) {
  const length = plies === 1 ? "1 ply" : `${plies} plies`;
  return result === "*" ? `${length}${is_in_play ? ", in play" : ""}` : `${length}, ${result}`;
}

/**
 * A game's row, and below it the way to the rest of its file.
 * @param {Listed} game
 * @returns {HTMLElement[]}
 */
function rowsOf(game) {
  if (!game.has_more) return [rowOf(game)];
  const more = html("li", {}, button(`More games in ${game.id.file}`, async () => {
    /** @type {{ games: Listed[] }} */
    const { games } = await ask(`games/${encodeURIComponent(game.id.file)}`);
    more.replaceWith(...games.slice(game.id.number).map(rowOf));
  }));
  return [rowOf(game), more];
}

/**
 * @param {Listed} game
 * @returns {HTMLElement}
 */
function rowOf(game) {
  const place = game.id.number > 1 ? `${game.id.file}, game ${game.id.number}` : game.id.file;
  if (game.error) return html("li", {}, html("p", { className: "error" }, `${place}: ${game.error}`));
  const date = new Date(1000 * game.changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const details = html("small", {}, `${progress(game)} · ${date} · ${place}`);
  return html("li", {}, html("a", { href: `#/game/${gamePath(game.id)}` }, html("b", {}, game.title), details));
}

/**
 * The saved games, newest first.
 * @param {About} about
 * @returns {Promise<HTMLElement>}
 */
export async function gameList(about) {
  /** @type {{ games: Listed[] }} */
  const { games } = await ask("games");
  const rows = games.flatMap(rowsOf);
  return card(
    "Your games",
    rows.length ? html("ul", { className: "list" }, ...rows) : html("p", {}, "None yet. Each game that you start is kept here."),
    html("p", { className: "note" }, "They are ordinary records in ", html("code", {}, about.games_folder)),
  );
}
