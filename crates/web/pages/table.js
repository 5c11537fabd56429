/** @import { GameRecord, State } from "./types.js" */
import { SERVER_GONE, ask } from "./api.js";
import { showTrouble } from "./dom.js";

/** @typedef {(command: string, argument?: unknown, at?: number) => void} Send */

const RETRY_MS = 1500;

/**
 * Follows a game until `signal` is aborted, and joins it again whenever the line is lost. It
 * resolves once the first state has been shown.
 * @param {() => string} path Asked at each try, since a game can move to another file.
 * @param {AbortSignal} signal
 * @param {(state: State, record: GameRecord | null) => void} show The record comes only when it changes.
 * @returns {{ send: Send, ready: Promise<void> }}
 */
export function follow(path, signal, show) {
  /** @type {WebSocket} */
  let socket;
  /** @type {Promise<void>} */
  const ready = new Promise((resolve, reject) => {
    /** @returns {void} */
    const connect = () => {
      if (signal.aborted) return;
      let refusal = "";
      socket = new WebSocket(`ws://${location.host}/api/${path()}`);
      socket.onmessage = (event) => {
        const message = JSON.parse(event.data);
        refusal = message.error ?? "";
        if (refusal) return reject(new Error(refusal));
        showTrouble("");
        show(message.state, message.record);
        resolve();
      };
      socket.onclose = async () => {
        // A plain request can tell a missing server from a stale token, which a socket cannot.
        const cause = refusal || (await ask("about").then(() => SERVER_GONE, (error) => error.message));
        if (signal.aborted) return;
        showTrouble(cause);
        setTimeout(connect, RETRY_MS);
      };
    };
    connect();
  });
  signal.addEventListener("abort", () => socket.close());
  /** @type {Send} */
  const send = (command, argument, at) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ command, with: argument, at }));
  };
  return { send, ready };
}
