// The large files: the site's own, fetched when first needed, and the networks that a person has added.

import { fill, html } from "../dom.js";
import { engine } from "./engine.js";
import facts from "./facts.js";

/** @typedef {{ format: number, rules: string, checkpoint: Blob }} StoredNetwork */

export const OWN_PREFIX = "file:";
const MOST_BYTES = 256 << 20;

/** @type {Map<string, Promise<Uint8Array>>} */
const fetched = new Map();
const bars = document.body.appendChild(html("div", { className: "notices" }));

/**
 * One of the site's files, with a bar while it loads. After a failure it is fetched again.
 * @param {string} name
 * @returns {Promise<Uint8Array>}
 */
export function asset(name) {
  const { path = "", bytes = 0 } = facts.assets[name] ?? {};
  const label = name === "atlas" ? "the opening atlas" : "the network";
  const [bar, notice] = [html("progress", { max: bytes, value: 0, ariaLabel: `Loading ${label}` }), html("p")];
  /** @returns {Promise<Uint8Array>} */
  const load = async () => {
    bars.append(fill(notice, html("span", {}, `Loading ${label}`), bar));
    const counter = new TransformStream({
      transform: (/** @type {Uint8Array} */ chunk, stream) => {
        bar.value += chunk.length;
        stream.enqueue(chunk);
      },
    });
    const contents = await new Response((await fetch(new URL(path, import.meta.url))).body?.pipeThrough(counter)).arrayBuffer();
    if (contents.byteLength !== bytes) throw new Error();
    return new Uint8Array(contents);
  };
  const loading = fetched.get(name) ?? load().finally(() => notice.remove()).catch(() => {
    fetched.delete(name);
    throw new Error(`${label} could not be loaded; check the connection, or reload the page`);
  });
  fetched.set(name, loading);
  return loading;
}

/**
 * Makes a request of the stored networks, which are kept by name.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(networks: IDBObjectStore) => IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function stored(mode, request) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("lasca", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("networks", { keyPath: "name" });
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("networks", mode);
      const made = request(transaction.objectStore("networks"));
      [transaction.oncomplete, transaction.onabort] = [() => resolve(made.result), () => reject(transaction.error)];
      opening.result.close();
    };
  });
}

/** @returns {Promise<[string, string][]>} Each one's name and rules. */
export async function ownNetworks() {
  /** @type {(StoredNetwork & { name: string })[]} */
  const all = await stored("readonly", (networks) => networks.getAll()).catch(() => []);
  return all.map(({ name, rules }) => [name, rules]);
}

/**
 * @param {string} id
 * @returns {Promise<Uint8Array>}
 */
export async function ownCheckpoint(id) {
  /** @type {StoredNetwork} */
  const { checkpoint } = await stored("readonly", (networks) => networks.get(id.slice(OWN_PREFIX.length)));
  return new Uint8Array(await checkpoint.arrayBuffer());
}

/**
 * Checks and stores a checkpoint. One of the same name stays, since games may name it as their opponent.
 * @param {File} file
 * @returns {Promise<string>} Its id as an opponent.
 */
export async function addNetwork(file) {
  try {
    if (file.size > MOST_BYTES) throw new Error(`over the limit of ${MOST_BYTES >> 20} MiB`);
    const bytes = await file.arrayBuffer();
    const [rules, taken] = [(await engine()).rules_of(new Uint8Array(bytes)), (await ownNetworks()).map(([name]) => name)];
    let name = file.name;
    for (let number = 2; taken.includes(name); number++) name = `${file.name} (${number})`;
    await stored("readwrite", (networks) => networks.add({ format: 1, name, rules, checkpoint: new Blob([bytes]) }));
    return OWN_PREFIX + name;
  } catch (error) {
    throw new Error(`${file.name} was not added: ${/** @type {Error} */ (error).message}`);
  }
}
