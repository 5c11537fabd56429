// Tabs that show one game share it. The one that holds its lock runs it, and relays for the others.

/** @import { Topic } from "../types.js" */
/** @import { Line } from "../shell.js" */
import { Runner } from "./runner.js";
import { games } from "./store.js";

/** The running tab may be hidden, and its timers slowed, so the others keep it going. */
const BETWEEN_NUDGES_MS = 100;

/**
 * @param {Topic} topic
 * @param {(message: string) => void} hear
 * @param {(reason: string) => void} lose
 * @returns {Line}
 */
export function openTable(topic, hear, lose) {
  const leaving = new AbortController();
  const { signal } = leaving;
  /** @type {Runner | undefined} */
  let runner;
  /** The game that is shared, and the way to its other tabs. @type {{ file: string, channel: BroadcastChannel, release: () => void } | undefined} */
  let shared;
  let hasHeard = false;

  /** @type {() => void} */
  const leave = () => {
    leaving.abort();
    clearInterval(nudging);
    runner?.close();
    Promise.resolve(runner?.closed.promise).then(() => shared?.release());
  };

  /** @type {(message: string) => void} */
  const publish = (message) => {
    if (runner?.file && runner.file !== shared?.file) share(runner.file);
    shared?.channel.postMessage({ message });
    if (!signal.aborted) hear(message);
  };

  /** @returns {Promise<void>} */
  async function run() {
    try {
      runner ??= await Runner.open(topic, publish);
      if (signal.aborted) runner.abandon();
      runner.step(true);
    } catch (error) {
      if (!signal.aborted) hear(JSON.stringify({ error: /** @type {Error} */ (error).message }));
      if (!signal.aborted) lose("");
      leave();
    }
  }

  /**
   * Joins a game's tabs, and runs it as soon as no other does.
   * @param {string} file
   * @returns {void}
   */
  function share(file) {
    shared?.release();
    const [channel, released] = [new BroadcastChannel(games.key(file)), Promise.withResolvers()];
    channel.onmessage = ({ data: { message, order, isNew } }) => {
      if (runner && order) runner.obey(order);
      else if (runner) runner.step(isNew);
      else if (message && (hasHeard ||= JSON.parse(message).record !== null)) hear(message);
    };
    released.promise.then(() => channel.close());
    shared = { file, channel, release: () => released.resolve(null) };
    /** @type {() => Promise<unknown>} */
    const hold = () => run().then(() => released.promise);
    // Without HTTPS there are no locks. Each tab then runs the game, and a clash makes a copy.
    (navigator.locks?.request(games.key(file), { signal }, hold) ?? hold()).catch(() => {});
  }

  const nudging = setInterval(() => runner || shared?.channel.postMessage({ isNew: !hasHeard }), BETWEEN_NUDGES_MS);
  // Only renaming or deleting it in another tab changes a game that is being run.
  addEventListener("storage", ({ key }) => {
    if (!runner?.file || key !== games.key(runner.file) || !runner.isChangedElsewhere()) return;
    runner.abandon();
    leave();
    lose("");
  }, { signal });
  addEventListener("pagehide", () => {
    leave();
    addEventListener("pageshow", () => lose(""), { once: true });
  }, { signal });
  if (topic.kind === "game") share(topic.id.file);
  else run();
  return { send: (order) => (runner ? runner.obey(order) : shared?.channel.postMessage({ order })), close: leave };
}
