// The way out of the page on the static site, where it leads to the browser's own storage and Workers.

/** @import { GameId } from "./types.js" */
import { engine } from "./site/engine.js";
import facts from "./site/facts.js";
import { addNetwork, ownNetworks } from "./site/networks.js";
import { PROGRESS, games, read } from "./site/store.js";

export { openTable } from "./site/sharing.js";

/** @typedef {{ send: (order: object) => void, close: () => void }} Line */

/** The rest of the site is kept for use offline once the board has had this long to itself. */
const KEEPING_DELAY_MS = 2000;

/**
 * @param {object} game
 * @returns {Promise<GameId>}
 */
async function create(game) {
  const records = (await engine()).records(JSON.stringify(game));
  const files = records.map(() => games.freeName());
  for (const [index, record] of [...records.entries()].reverse()) {
    try {
      games.write(files[index] ?? "", record);
    } catch (error) {
      // One game opens all the same, and its board says that it is not being saved.
      if (records.length === 1) break;
      files.forEach(games.remove);
      throw new Error(`Those games were not added, because ${/** @type {Error} */ (error).message}.`);
    }
  }
  return { file: files[0] ?? "", number: 1 };
}

/** @type {Map<string, string>} Games that can be brought back during this visit. */
const deleted = new Map();

/** @type {Record<string, (body: any, rest: string) => Promise<unknown>>} */
const ROUTES = {
  about: async () => facts.about,
  players: async () => {
    const own = await ownNetworks();
    return own.length ? JSON.parse((await engine()).opponents(JSON.stringify(own))) : facts.opponents;
  },
  networks: addNetwork,
  positions: async (text) => JSON.parse((await engine()).position(text)),
  puzzles: async () => JSON.parse((await engine()).puzzles(read(PROGRESS))),
  games: async (game) => {
    if (game) return create(game);
    const { listed } = await engine();
    return games.all().flatMap(({ file, changed, record }) => JSON.parse(listed(file, changed, record)));
  },
  records: async () => games.all().map(({ record }) => record).join("\n"),
  uploads: async (/** @type {File} */ file, rules) => create({ kind: "study", rules, text: (await engine()).decode(new Uint8Array(await file.arrayBuffer())) }),
  rename: async ([{ file }, name]) => games.write(file, (await engine()).renamed(games.record(file), name)),
  delete: async (file) => {
    deleted.set(file, games.record(file));
    games.remove(file);
    return file;
  },
  restore: async (file) => games.write(file, deleted.get(file) ?? ""),
};

/**
 * Answers as the server would. A refusal is thrown, with its reason.
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<any>}
 */
export async function ask(path, body) {
  const [name = "", rest = ""] = path.split("/");
  return ROUTES[name]?.(body, rest);
}

// A host without HTTPS has no service workers, and the site then works only online.
engine().then(() => setTimeout(() => navigator.serviceWorker?.register("offline.js").catch(() => {}), KEEPING_DELAY_MS), () => {});
