// What game this is, and how it stands.

/** @import { GameSummary } from "../types.js" */
/** @import { Part } from "./page.js" */
import { box, capitalised, html, setText } from "../dom.js";
import { sound } from "../sound.js";
import { seatName } from "./players.js";

/**
 * A finished game's result, as the person who played it sees it.
 * @param {GameSummary} game
 * @returns {{ words: string, tone: "won" | "lost" | "even" }}
 */
export function outcome({ winner, person, result }) {
  if (!winner) return { words: result === "0-0" ? "Both forfeited" : "Draw", tone: "even" };
  if (!person) return { words: `${capitalised(winner)} won`, tone: "even" };
  return winner === person ? { words: "You won", tone: "won" } : { words: "You lost", tone: "lost" };
}

/**
 * @param {GameSummary} game
 * @returns {string}
 */
export function pairing({ seats, is_own_game }) {
  const names = seats.map(seatName).join(" – ");
  return names !== "White – Black" ? names : is_own_game ? "Two people" : "Analysis";
}

/**
 * The game's name, its opening and its rules.
 * @returns {Part}
 */
export function headline() {
  const [name, rules] = [html("b"), html("span", { className: "badge" })];
  /** @type {Part["show"]} */
  const show = (view, { summary }) => {
    const parts = [summary.name, view.is_study && pairing(summary), view.opening && `${view.opening} opening`];
    setText(name, parts.filter(Boolean).join(" · ") || "Moves");
    setText(rules, `${capitalised(view.rules.variant)} rules`);
    name.title = name.textContent;
  };
  return { element: box("headline", name, rules), show };
}

/**
 * Whose turn it is and the latest message, or the end of the game.
 * @returns {Part}
 */
export function statusPanel() {
  const [status, message] = [html("p", { className: "status" }), html("p", { className: "message", role: "status" })];
  const element = box("lead", status, message);
  let wasInPlay = false;
  /** @type {Part["show"]} */
  const show = (view, { summary }) => {
    const end = view.ending && !view.is_study ? outcome(summary) : null;
    if (end && wasInPlay) sound(end.tone === "lost" ? "bad" : "good");
    wasInPlay = view.is_in_play;
    element.className = end ? `lead ended ${end.tone}` : "lead";
    setText(status, end?.words ?? view.status);
    // A proof has a panel of its own.
    const news = view.proof && view.message?.startsWith(view.proof.text) ? "" : view.message;
    setText(message, (end && view.ending?.reason) || news || view.verdict || "");
  };
  return { element, show };
}
