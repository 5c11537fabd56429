// The only way out of the page: to the server that `lasca serve` runs.

/** @import { Topic } from "./types.js" */

/**
 * An open board's line.
 * @typedef {{ send: (order: object) => void, close: () => void }} Line
 */

const SERVER_GONE = "The server cannot be reached. Your games are saved. Start it again, and open the address that it prints.";

/**
 * Asks the server: by POST if there is a body, which is a file or JSON. A refusal is thrown, with its reason.
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<any>}
 */
export async function ask(path, body) {
  const content = body instanceof File ? { body } : { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const post = { method: "POST", ...content };
  const response = await fetch(`/api/${path}`, body === undefined ? {} : post).catch(() => {
    throw new Error(SERVER_GONE);
  });
  if (response.ok) return response.json();
  if (response.status === 413) throw new Error("That is over the limit of 2 MiB.");
  const refusal = await response.json().catch(() => ({ error: `The server refused that (${response.status}).` }));
  throw new Error(refusal.error);
}

/**
 * @param {Topic} topic
 * @param {(message: string) => void} hear
 * @param {(reason: string) => void} lose The reason is "" if opening it again should work.
 * @returns {Line}
 */
export function openTable(topic, hear, lose) {
  const socket = new WebSocket(`ws://${location.host}/api/table`);
  socket.onopen = () => socket.send(JSON.stringify(topic));
  socket.onmessage = ({ data }) => hear(data);
  // A plain request can tell a missing server from a stale token, which a socket cannot.
  socket.onclose = () => ask("about").then(() => lose(""), (error) => lose(error.message));
  return {
    send: (order) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(order)),
    close: () => Object.assign(socket, { onclose: null, onmessage: null }).close(),
  };
}
