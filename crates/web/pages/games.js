// The saved games, newest first.

/** @import { About, GameSummary, ListedGame } from "./types.js" */
/** @import { Visit } from "./main.js" */
import { thumbnail } from "./board/thumbnail.js";
import { iconButton } from "./controls.js";
import { box, button, errorLine, fill, html } from "./dom.js";
import { download } from "./game/share.js";
import { outcome, pairing } from "./game/status.js";
import { address, gamePath } from "./links.js";
import { ask } from "./shell.js";

const ROWS_AT_A_TIME = 60;

/**
 * @param {GameSummary} game
 * @returns {{ words: string, tone: string }}
 */
function standing(game) {
  return game.result !== "*" ? outcome(game) : { words: game.is_in_play ? "In play" : "", tone: "open" };
}

/**
 * @param {GameSummary} game
 * @returns {string}
 */
function facts({ plies, rules }) {
  const moves = Math.ceil(plies / 2);
  return `${moves} ${moves === 1 ? "move" : "moves"} · ${rules}`;
}

/**
 * A link to a game, with its last position.
 * @param {About} about
 * @param {GameSummary} game
 * @param {string} href
 * @param {...string} footnotes
 * @returns {HTMLElement}
 */
export function gameLink(about, game, href, ...footnotes) {
  const { words, tone } = standing(game);
  const details = html("span", {}, words && html("span", { className: `badge ${tone}` }, words), html("small", {}, ` ${facts(game)}`));
  const text = box("", html("b", {}, game.name || pairing(game)), game.name && html("small", {}, pairing(game)), details, ...footnotes.map((note) => html("small", {}, note)));
  return html("a", { href }, thumbnail(about.squares, game.board, game.person ?? "white"), text);
}

/**
 * @param {ListedGame} game
 * @returns {string}
 */
function placeOf({ id, has_others }) {
  return has_others ? `${id.file}, game ${id.number}` : id.file;
}

/**
 * @param {ListedGame} game
 * @param {string[]} words
 * @returns {boolean}
 */
function matches(game, words) {
  const { summary } = game;
  const text = [placeOf(game), ...(summary ? [summary.name, pairing(summary), standing(summary).words, summary.rules] : [])].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

/**
 * @param {ListedGame} game
 * @param {(name: string) => void} rename
 * @param {() => void} cancel
 * @returns {HTMLFormElement}
 */
function renameForm(game, rename, cancel) {
  const name = html("input", { type: "text", ariaLabel: "Name", value: game.summary?.name ?? "", maxLength: 200, onkeydown: ({ key }) => void (key === "Escape" && cancel()) });
  const form = html("form", { className: "rename" }, name, html("button", { className: "primary" }, "Save"), button("Cancel", cancel));
  form.onsubmit = (event) => {
    event.preventDefault();
    rename(name.value);
  };
  return form;
}

/**
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function gamesPage({ about }) {
  /** @type {ListedGame[]} */
  let games = await ask("games");
  let shown = ROWS_AT_A_TIME;
  const [errors, attempt] = errorLine();
  const [list, notices] = [html("ul", { className: "games" }), html("div", { className: "notices", role: "status" })];
  const search = html("input", { type: "search", ariaLabel: "Search", placeholder: "Search by name, opponent or result", oninput: draw });
  const more = button("Show more", () => {
    shown += ROWS_AT_A_TIME;
    draw();
  });

  /** @type {(work: () => Promise<unknown>) => Promise<void>} */
  const change = (work) => attempt(async () => {
    await work();
    games = await ask("games");
    draw();
  });

  /** @type {(game: ListedGame) => Promise<void>} */
  const remove = ({ id, summary, has_others }) => change(async () => {
    const setAside = await ask("delete", id.file);
    const undo = button("Undo", () => change(() => ask("restore", setAside).then(() => notice.remove())), "small");
    const notice = html("p", {}, html("span", {}, `Deleted ${summary && !has_others ? summary.name || pairing(summary) : id.file}.`), undo);
    fill(notices, ...[...notices.children].slice(-2), notice);
    undo.focus({ preventScroll: true });
  });

  /** @type {(game: ListedGame) => HTMLElement[]} */
  const rows = (game) => {
    const { id, summary } = game;
    const date = new Date(1000 * game.changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const rename = iconButton("edit", "Rename", () => {
      fill(row, renameForm(game, (name) => change(() => ask("rename", [id, name])), draw)).querySelector("input")?.select();
    });
    const content = summary ? gameLink(about, summary, address(gamePath(id)), date, placeOf(game)) : html("p", { className: "error" }, `${id.file}: ${game.error}`);
    const bin = id.number === 1 && iconButton("remove", game.has_others ? `Delete all of ${id.file}` : "Delete", () => remove(game));
    const row = html("li", {}, content, box("beside", summary && rename, bin));
    const rest = button(`More games in ${id.file}`, () => attempt(async () => {
      /** @type {ListedGame[]} */
      const all = await ask(`games/${encodeURIComponent(id.file)}`);
      games = games.flatMap((other) => (other === game ? all.slice(id.number - 1).map((each) => ({ ...each, has_more: false })) : [other]));
      draw();
    }));
    return game.has_more ? [row, html("li", { className: "rest" }, rest)] : [row];
  };

  /** @returns {void} */
  function draw() {
    const found = games.filter((game) => matches(game, search.value.toLowerCase().split(/\s+/)));
    const none = games.length ? "No game matches that." : "None yet. Each game that you play is kept here.";
    fill(list, ...found.slice(0, shown).flatMap(rows), !found.length && html("li", { className: "rest" }, none));
    more.hidden = found.length <= shown;
  }

  const backup = !about.runs_folder && button("Download them all", () => attempt(async () => download(new Blob([await ask("records")]), "lasca-games.txt")));
  draw();
  return box("wide stack", box("title", html("h1", {}, "Your games"), search), errors, list, more, html("p", { className: "note" }, about.games_place), backup, notices);
}
