// A Worker that does one search after another.

/** @import { Job } from "./lanes.js" */
import { Searcher, initSync, supply } from "./lasca_site.js";

const BETWEEN_POLLS_MS = 20;

/** @type {{ key: string, searcher: Searcher } | undefined} */
let engines;
let current = { flag: "", nextPoll: 0, isStopped: false };

Object.assign(self, {
  /**
   * A busy Worker hears no messages, and shared memory needs special headers. But it can ask for a
   * blob's address without yielding, and the page stops the search by revoking that address.
   * @returns {boolean}
   */
  isStopRequested() {
    if (!current.isStopped && performance.now() >= current.nextPoll) {
      const request = new XMLHttpRequest();
      try {
        request.open("GET", current.flag, false);
        request.send();
      } catch {
        current.isStopped = true;
      }
      current.nextPoll = performance.now() + BETWEEN_POLLS_MS;
    }
    return current.isStopped;
  },
  /** @type {(answer: string) => void} */
  sendAnswer: (answer) => postMessage(answer),
});

onmessage = (/** @type {MessageEvent<{ job: Job, flag: string, module: WebAssembly.Module, network?: Uint8Array, atlas?: Uint8Array, checkpoint?: Uint8Array }>} */ { data }) => {
  const { job: { rules, player, task }, flag, module, network, atlas, checkpoint } = data;
  const key = JSON.stringify([rules, player]);
  initSync({ module });
  if (network) supply(rules.variant, network);
  if (atlas) supply("atlas", atlas);
  if (key !== engines?.key) {
    engines?.searcher.free();
    engines = { key, searcher: new Searcher(JSON.stringify(rules), player, checkpoint) };
  }
  current = { flag, nextPoll: performance.now() + BETWEEN_POLLS_MS, isStopped: false };
  engines.searcher.run(task, Math.random() * 2 ** 32);
  postMessage(null);
};
