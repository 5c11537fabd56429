// The Workers. Each kind of search has a lane of its own, so that a review does not hold up a reply.

/** @import { Rules } from "../types.js" */
import { compiled } from "./engine.js";
import { OWN_PREFIX, asset, ownCheckpoint } from "./networks.js";

/** @typedef {{ lane: string, player: string, rules: Rules, task: string }} Job */
/** @typedef {{ worker?: Worker, queue: Promise<unknown>, key?: string }} Lane */

/** @type {Map<string, Lane>} */
const lanes = new Map();
let loading = 0;

/**
 * Whether a search is waiting for its network, and so should not be charged for the time.
 * @returns {boolean}
 */
export function isLoading() {
  return loading > 0;
}

/**
 * What a Worker needs before it can do a job.
 * @param {Job} job
 * @returns {Promise<{ network?: Uint8Array, atlas?: Uint8Array, checkpoint?: Uint8Array }>}
 */
async function supplies({ lane, player, rules }) {
  loading++;
  try {
    const needsAtlas = lane === "review" && rules.variant === "classic";
    if (player === "builtin") return { network: await asset(rules.variant), ...(needsAtlas && { atlas: await asset("atlas") }) };
    return player.startsWith(OWN_PREFIX) ? { checkpoint: await ownCheckpoint(player) } : {};
  } finally {
    loading--;
  }
}

/**
 * Starts a search once its lane is free. Even one that is stopped gives its last answer.
 * @param {Job} job
 * @param {(answer: string) => void} hear
 * @returns {{ stop: () => void, done: Promise<void> }}
 */
export function search(job, hear) {
  const lane = lanes.get(job.lane) ?? { queue: Promise.resolve() };
  const [flag, key] = [URL.createObjectURL(new Blob()), JSON.stringify([job.rules, job.player])];
  let isStopped = false;
  /** @type {() => void} */
  const stop = () => {
    isStopped = true;
    URL.revokeObjectURL(flag);
  };
  /** @type {() => void} */
  const endWorker = () => {
    lane.worker?.terminate();
    lane.worker = lane.key = undefined;
  };
  const done = lane.queue.then(async () => {
    const [module, supplied] = [await compiled(), lane.key === key ? {} : await supplies(job)];
    // Nobody waits for the answer to these once they are stopped.
    if (isStopped && (job.lane === "analysis" || job.lane === "reply")) return;
    const worker = (lane.worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    lane.key = key;
    await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (data === null ? resolve(null) : hear(data));
      worker.onerror = (event) => {
        event.preventDefault();
        endWorker();
        reject(new Error("the search failed, perhaps for lack of memory"));
      };
      worker.postMessage({ job, flag, module, ...supplied });
    });
    // WebAssembly never gives memory back, and a proof can take much.
    if (job.lane === "proof") endWorker();
  }).finally(stop);
  lane.queue = done.catch(() => {});
  lanes.set(job.lane, lane);
  return { stop, done };
}
