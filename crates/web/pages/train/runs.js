// What the pages about runs share.

/** @import { RunStatus } from "../types.js" */
import { html, showTrouble } from "../dom.js";
import { address } from "../links.js";
import { ask } from "../shell.js";

const REFRESH_MS = 5000;
const ACTIVITIES = { running: "Running", finished: "Finished", stopped: "Stopped", idle: "Not running" };

/**
 * @param {string[]} names
 * @param {Record<string, string>} [query]
 * @returns {string}
 */
export function runsAddress(names, query) {
  return address(["train", ...names.map(encodeURIComponent)].join("/"), query);
}

/**
 * @param {number} seconds
 * @returns {string}
 */
export function duration(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/**
 * @param {RunStatus} status
 * @returns {HTMLElement}
 */
export function activityBadge({ activity, seconds_left }) {
  const left = seconds_left === null ? "" : `, ${duration(seconds_left)} left`;
  return html("span", { className: `badge ${activity}` }, ACTIVITIES[activity] + left);
}

/**
 * Draws the answer to a request now, and again whenever it changes while the tab is in view.
 * @param {string} path
 * @param {unknown} body
 * @param {AbortSignal} signal
 * @param {(answer: any) => void} draw
 * @returns {Promise<void>}
 */
export async function watch(path, body, signal, draw) {
  let shown = "";
  /** @returns {Promise<void>} */
  const refresh = async () => {
    const answer = await ask(path, body);
    if (signal.aborted) return;
    if (JSON.stringify(answer) !== shown) draw(answer);
    shown = JSON.stringify(answer);
    showTrouble("");
  };
  /** @returns {Promise<void>} */
  const repeat = async () => {
    if (signal.aborted) return;
    if (!document.hidden) await refresh().catch((error) => signal.aborted || showTrouble(error.message));
    setTimeout(repeat, REFRESH_MS);
  };
  await refresh();
  setTimeout(repeat, REFRESH_MS);
}
