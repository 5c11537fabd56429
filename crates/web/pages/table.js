/** @import { GameRecord, State, Topic } from "./types.js" */
/** @import { Line } from "./shell.js" */
import { showTrouble } from "./dom.js";
import { openTable } from "./shell.js";

/** @typedef {(command: string, argument?: unknown, at?: number) => void} Send */

const [FIRST_RETRY_MS, RETRY_MS] = [100, 1500];

/**
 * Follows a board until `signal` is aborted, and opens it again whenever the line is lost. It is
 * `ready` once the first state has been shown.
 * @param {Topic} topic
 * @param {AbortSignal} signal
 * @param {(state: State, record: GameRecord) => void} show The record is the same object until it changes.
 * @returns {{ send: Send, ready: Promise<void> }}
 */
export function follow(topic, signal, show) {
  /** @type {Line} */
  let line;
  /** @type {GameRecord} */
  let record;
  /** @type {Promise<void>} */
  const ready = new Promise((resolve, reject) => {
    /** @returns {void} */
    const connect = () => {
      if (signal.aborted) return;
      let [refusal, wasShown] = ["", false];
      /** @type {(text: string) => void} */
      const hear = (text) => {
        /** @type {{ error?: string, state: State, record: GameRecord | null }} */
        const message = JSON.parse(text);
        refusal = message.error ?? "";
        if (refusal) return reject(new Error(refusal));
        const { id, save_error } = message.state;
        [record, wasShown, topic] = [message.record ?? record, true, id ? { kind: "game", id } : topic];
        showTrouble(save_error ? `This game is not being saved (${save_error}). Download it to keep it.` : "");
        show(message.state, record);
        resolve();
      };
      line = openTable(topic, hear, (reason) => {
        if (signal.aborted) return;
        showTrouble(refusal || reason || (wasShown ? "" : "The board could not be opened."));
        setTimeout(connect, wasShown ? FIRST_RETRY_MS : RETRY_MS);
      });
    };
    connect();
  });
  signal.addEventListener("abort", () => line.close());
  return { send: (command, argument, at) => line.send({ command, with: argument, at }), ready };
}
