// Bringing another game or position to the board.

/** @import { About } from "../types.js" */
/** @import { Part } from "./page.js" */
import { selectRules } from "../controls.js";
import { box, button, errorLine, field, html } from "../dom.js";
import { address, gamePath } from "../links.js";
import { ask } from "../shell.js";

/**
 * What is pasted or uploaded is added to the games.
 * @param {About} about
 * @returns {Part}
 */
export function openPanel(about) {
  const [errors, attempt] = errorLine();
  const rules = selectRules(null);
  const text = html("textarea", { rows: 3, spellcheck: false, placeholder: "1. c3-d4 e5xc3 2. b2xd4\nor a position: c3W e3w c5b e7b w 0" });
  /** @type {(path: string, body: unknown) => Promise<void>} */
  const open = async (path, body) => void (location.hash = address(gamePath(await ask(path, body))));
  const upload = html("input", { type: "file" });
  upload.onchange = () => attempt(async () => {
    const file = upload.files?.[0];
    upload.value = "";
    if (file && file.size > about.max_upload_bytes) throw new Error(`${file.name} is over the limit of ${about.max_upload_bytes >> 20} MiB.`);
    if (file) await open(`uploads/${rules.value}`, file);
  });
  const pasted = button("Open the text", () => attempt(() => open("games", { kind: "study", text: text.value, rules: rules.value })), "primary");
  const fresh = button("Start afresh", () => (location.hash = address("study", { rules: rules.value })));
  const element = box("fields", field("Paste a record or a position", text), box("buttons", pasted, fresh), errors, field("Or open a file", upload), field("Rules, unless the record gives them", rules));
  return { element, show: () => {} };
}
