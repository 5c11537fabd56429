// Setting up a game, beside the board that it will be played on.

/** @import { About, Colour, ListedGame, Opponents, PositionView } from "./types.js" */
/** @import { Visit } from "./main.js" */
import { Board } from "./board/board.js";
import { choices, selectRules } from "./controls.js";
import { box, errorLine, field, fill, html, select, setText, stage } from "./dom.js";
import { pairing } from "./game/status.js";
import { icon } from "./icons.js";
import { address, gamePath } from "./links.js";
import { recall, remember } from "./memory.js";
import { ask } from "./shell.js";

/** @type {[string, string][]} */
const CLOCKS = [["", "None"], ["3m+2", "3+2"], ["5m+3", "5+3"], ["10m+5", "10+5"], ["30m+20", "30+20"]];
/** @type {[string, string][]} */
const SIDES = [["white", "White"], ["black", "Black"], ["random", "Either"], ["both", "Two people"]];

/**
 * The form. Each choice comes from the address, or else from the last visit.
 * @param {About} about
 * @param {Opponents} opponents
 * @param {URLSearchParams} query
 * @returns {{ fields: HTMLElement[], read: () => Record<"side" | "level" | "clock" | "player" | "generation" | "rules", string> }}
 */
function options(about, { players }, query) {
  /** @type {(key: string) => string | null} */
  const given = (key) => query.get(key) ?? recall(key);
  const [side, clock] = [choices("You play", SIDES, given("side")), choices("Clock (minutes + seconds a move)", CLOCKS, given("clock"))];
  const level = choices("Level", about.levels.map(({ number }) => [`${number}`, `${number}`]), given("level") ?? "2");
  const [player, generation, rules] = [select(players.map(({ id, name }) => [id, name]), given("player")), select([]), selectRules(given("rules"))];
  const [playerField, generationField] = [field("Opponent", player), field("Generation", generation)];
  const opponent = () => players.find(({ id }) => id === player.value);

  /** @type {(chosen: string | null) => void} */
  const listGenerations = (chosen) => {
    const kept = [...(opponent()?.generations ?? [])].reverse().map((number) => html("option", { value: `@${number}`, selected: chosen === `@${number}` }, `${number}`));
    fill(generation, html("option", { value: "" }, "Its best"), ...kept);
  };
  player.onchange = () => {
    listGenerations(null);
    rules.value = opponent()?.rules ?? rules.value;
  };
  listGenerations(query.has("player") ? null : recall("generation"));
  if (query.has("player")) rules.value = opponent()?.rules ?? rules.value;
  return {
    fields: [side.element, level.element, clock.element, playerField, generationField, field("Rules", rules)],
    read: () => {
      level.element.hidden = playerField.hidden = side.value === "both";
      generationField.hidden = playerField.hidden || generation.length < 2;
      return { side: side.value, level: level.value, clock: clock.value, player: player.value, generation: generation.value, rules: rules.value };
    },
  };
}

/**
 * A way to add a checkpoint, which can also be dropped anywhere on the page.
 * @param {URLSearchParams} query
 * @param {(work: () => Promise<unknown>) => Promise<void>} attempt
 * @param {AbortSignal} signal
 * @returns {HTMLElement}
 */
function networkChooser(query, attempt, signal) {
  const chooser = html("input", { type: "file" });
  /** @type {(file?: File) => unknown} */
  const add = (file) => file && attempt(async () => (location.hash = address("play", { ...Object.fromEntries(query), player: await ask("networks", file) })));
  chooser.onchange = () => add(chooser.files?.[0]);
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", (event) => {
    event.preventDefault();
    add(event.dataTransfer?.files[0]);
  }, { signal });
  return html("details", {}, html("summary", {}, "Play a network of your own"), field("Choose a checkpoint, or drop it here", chooser));
}

/**
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function playPage({ about, query, signal }) {
  const position = query.get("position");
  /** @type {[Opponents, PositionView | null]} */
  const [opponents, start] = await Promise.all([ask("players"), position ? ask("positions", position) : null]);
  const { fields, read } = options(about, opponents, query);
  const [errors, attempt] = errorLine();
  const [recap, unfinished] = [html("small"), html("p", { className: "note" })];
  const go = html("button", { className: "primary start", type: "button", onclick: () => begin() }, icon("play"), html("span", {}, html("b", {}, start ? "Play from here" : "Play"), recap));
  const board = new Board(about.squares, { choose: begin });
  let isStarting = false;

  /**
   * @param {string} [square] One that was pressed on the board, which is then chosen in the game.
   * @returns {Promise<void>}
   */
  async function begin(square) {
    const { side, level, clock, player, generation, rules } = read();
    const own = side === "random" ? (Math.random() < 0.5 ? "white" : "black") : side;
    const engine_side = { white: "black", black: "white" }[own] ?? null;
    const draw_plies = query.has("draw") ? Number(query.get("draw")) : null;
    const game = { kind: "play", engine_side, player: player + generation, level: Number(level), rules, clock: clock || null, position, draw_plies };
    if (isStarting) return;
    isStarting = true;
    if (!start) Object.entries(read()).forEach(([key, value]) => remember(key, value));
    const choose = engine_side === (start?.mover ?? "white") ? null : square;
    await attempt(async () => (location.hash = address(gamePath(await ask("games", game)), { choose })));
    isStarting = errors.textContent === "";
  }

  /** @returns {void} */
  function draw() {
    const { side, level, clock, rules } = read();
    const named = about.levels.find(({ number }) => `${number}` === level)?.name;
    const parts = [SIDES.find(([value]) => value === side)?.[1], side !== "both" && `level ${level}${named ? ` (${named})` : ""}`, clock.replace("m", ""), rules];
    setText(recap, parts.filter(Boolean).join(" · "));
    board.show({ board: start?.board ?? about.start, viewer: /** @type {Colour} */ (side === "black" ? side : "white"), naming: "algebraic" });
  }

  // A server has its runs' networks, and a static site takes one as a file.
  const own = !about.runs_folder && networkChooser(query, attempt, signal);
  const form = box("body fields", ...fields, own, unfinished, html("p", { className: "note" }, "New to Lasca? ", html("a", { href: "#/learn" }, "Learn it in five minutes.")));
  form.onchange = () => {
    if (!start) Object.entries(read()).forEach(([key, value]) => remember(key, value));
    draw();
  };
  draw();
  // A long list of games must not hold the board back.
  ask("games").then((/** @type {ListedGame[]} */ games) => {
    const { id, summary } = games.find((game) => game.summary?.is_in_play && game.summary.plies > 0) ?? {};
    if (id && summary && !signal.aborted) fill(unfinished, "Unfinished: ", html("a", { href: address(gamePath(id)) }, summary.name || pairing(summary)));
  }, () => {});
  return stage("Play", "simple", box("seat", board.element), box("lead", go, errors), form);
}
