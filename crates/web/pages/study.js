// Bringing a game or a position to the board.

/** @import { Visit } from "./main.js" */
import { ask, gamePath, startGame } from "./api.js";
import { button, card, errorLine, field, html, selectRules } from "./dom.js";
import { gameList } from "./games.js";

/**
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function studyPage({ about }) {
  const [errors, attempt] = errorLine();
  const rules = selectRules();
  const text = html("textarea", { rows: 6, spellcheck: false, placeholder: "1. c3-d4 e5xc3 2. b2xd4\n\nor a position:  c3W e3w c5b e7b w 0" });
  /** @type {(text: string) => Promise<void>} */
  const open = (text) => startGame({ kind: "study", text, rules: rules.value });
  const upload = html("input", { type: "file" });
  upload.onchange = () => attempt(async () => {
    const file = upload.files?.[0];
    upload.value = "";
    if (file && file.size > about.max_upload_bytes) {
      throw new Error(`${file.name} is over the limit of ${about.max_upload_bytes >> 20} MiB. Put it in ${about.games_folder} instead.`);
    }
    if (file) location.hash = `#/game/${gamePath(await ask(`uploads/${rules.value}`, file))}`;
  });
  const record = card(
    "Open a game or a position",
    html(
      "div",
      { className: "fields" },
      field("Paste a record or a position", text),
      field("Rules, unless the record gives them", rules),
      button("Open", () => attempt(() => open(text.value)), "primary"),
      field("Or open a file", upload),
      errors,
    ),
  );
  const fresh = card(
    "Or begin afresh",
    html("div", { className: "buttons" }, button("From the start", () => attempt(() => open("startpos"))), html("a", { className: "button", href: "#/editor" }, "Set up a position")),
    html("p", { className: "note" }, "From the start, the opening atlas shows each move's chances and main line."),
  );
  return html("div", { className: "halves" }, html("h1", { className: "unseen" }, "Study"), html("div", { className: "stack" }, record, fresh), await gameList(about));
}

/**
 * Opens what a copied link holds. It asks first, because any site can link here, and opening
 * writes a file.
 * @param {Visit} visit
 * @returns {Promise<HTMLElement>}
 */
export async function linkPage({ query }) {
  const [errors, attempt] = errorLine();
  const game = { kind: "study", text: query.get("text") ?? "", rules: query.get("rules") ?? "classic" };
  const open = button("Open on the board", () => attempt(async () => location.replace(`#/game/${gamePath(await ask("games", game))}`)), "primary");
  return html("div", { className: "narrow" }, card("From a link", html("pre", {}, game.text), open, errors));
}
