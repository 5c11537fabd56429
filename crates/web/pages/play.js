// Setting up a game.

/** @import { Player } from "./types.js" */
/** @import { Visit } from "./main.js" */
import { ask, startGame } from "./api.js";
import { card, errorLine, field, fill, html, select, selectRules } from "./dom.js";
import { gameList } from "./games.js";

/** @type {[string, string][]} */
const CLOCKS = [["", "No clock"], ["3m+2", "3 min + 2 s"], ["5m+3", "5 min + 3 s"], ["10m+5", "10 min + 5 s"], ["30m+20", "30 min + 20 s"]];

/**
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function playPage({ about, query }) {
  /** @type {[{ players: Player[] }, HTMLElement]} */
  const [{ players }, games] = await Promise.all([ask("players"), gameList(about)]);
  const side = select([["black", "White, who moves first"], ["white", "Black"], ["", "Both sides (two people)"]]);
  const player = select(players.map(({ id, name }) => [id, name]), query.get("player"));
  const levels = about.levels.map(({ number, name }) => /** @type {[string, string]} */ ([`${number}`, name ? `${number} (${name})` : `${number}`]));
  const level = select(levels, query.get("level") ?? localStorage.getItem("level") ?? "2");
  const [generation, rules, clock] = [select([]), selectRules(), select(CLOCKS)];
  const generationField = field("Generation", generation);
  const engineFields = [field("Opponent", player), field("Level, from 1 to 10", level)];

  /** @returns {void} */
  const adapt = () => {
    const kept = players.find(({ id }) => id === player.value)?.generations ?? [];
    const option = (/** @type {number} */ number) => html("option", { value: `@${number}`, selected: generation.value === `@${number}` }, `${number}`);
    const options = [...kept].reverse().map(option);
    fill(generation, html("option", { value: "" }, "Its best"), ...options);
    generationField.hidden = !side.value || !kept.length;
    for (const each of engineFields) each.hidden = !side.value;
  };
  side.onchange = player.onchange = adapt;
  adapt();

  const [errors, attempt] = errorLine();
  const form = html(
    "form",
    { className: "fields" },
    field("You play", side), engineFields[0], generationField, engineFields[1], field("Clock", clock), field("Rules", rules),
    html("button", { className: "primary" }, "Start the game"),
    errors,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    localStorage.setItem("level", level.value);
    attempt(() => startGame({
      kind: "play",
      engine_side: side.value || null,
      player: player.value + generation.value,
      level: Number(level.value),
      rules: rules.value,
      clock: clock.value || null,
    }));
  };
  const newcomer = html("p", { className: "note" }, "New to Lasca? ", html("a", { href: "#/learn" }, "Learn it in five minutes."));
  return html("div", { className: "halves" }, html("h1", { className: "unseen" }, "Play"), card("New game", form, newcomer), games);
}
