// Games and progress, in `localStorage`. It writes at once, so a page that is closing can still save.

export const PROGRESS = "lasca/puzzles.json";
const GAME_PREFIX = "lasca/games/";
const FORMAT = 1;

/** @type {Map<string, string>} What the browser has refused to store, for the rest of this visit. */
const refused = new Map();

/**
 * @template T
 * @param {(storage: Storage) => T} look
 * @returns {T | undefined} Nothing if the browser keeps its storage from this page.
 */
function ifAllowed(look) {
  try {
    return look(localStorage);
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @returns {string | undefined}
 */
export function read(key) {
  return refused.get(key) ?? ifAllowed((storage) => storage.getItem(key)) ?? undefined;
}

/**
 * A failure is thrown, with its cause in words.
 * @param {string} key
 * @param {string} text
 * @returns {void}
 */
export function write(key, text) {
  try {
    localStorage.setItem(key, text);
    refused.delete(key);
  } catch (error) {
    refused.set(key, text);
    throw new Error(/** @type {Error} */ (error).name === "QuotaExceededError" ? "this browser's storage is full" : "this browser refuses to store it");
  }
}

/** @typedef {{ format: number, changed: number, record: string }} StoredGame */

/** Each game is a file of its own. */
export const games = {
  /** @type {(file: string) => string} */
  key: (file) => GAME_PREFIX + file,

  /** @type {(file: string) => boolean} */
  isUnsaved: (file) => refused.has(games.key(file)),

  /** Two tabs must never choose the same one. @type {() => string} */
  freeName: () => `game-${[...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("")}.txt`,

  /** @type {(file: string) => string} */
  record: (file) => {
    /** @type {StoredGame | null} */
    const stored = JSON.parse(read(games.key(file)) ?? "null");
    if (!stored) throw new Error("This browser does not have that game. To send a game to someone, copy its link under Share.");
    if (stored.format > FORMAT) throw new Error("That game was saved by a newer version of this site. Reload the page.");
    return stored.record;
  },

  /** @type {(file: string, record: string) => void} */
  write: (file, record) => write(games.key(file), JSON.stringify({ format: FORMAT, changed: Date.now() / 1000, record })),

  /** @type {(file: string) => void} */
  remove: (file) => {
    refused.delete(games.key(file));
    ifAllowed((storage) => storage.removeItem(games.key(file)));
  },

  /** Newest first. @type {() => (StoredGame & { file: string })[]} */
  all: () => {
    const keys = [...new Set([...refused.keys(), ...(ifAllowed(Object.keys) ?? [])])].filter((key) => key.startsWith(GAME_PREFIX));
    return keys.map((key) => ({ ...JSON.parse(read(key) ?? "{}"), file: key.slice(GAME_PREFIX.length) })).sort((a, b) => b.changed - a.changed);
  },
};
