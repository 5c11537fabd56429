/** @import { Send } from "../table.js" */
import { html } from "../dom.js";

/**
 * A box for typing a move or a command.
 * @param {Send} send
 * @returns {HTMLFormElement}
 */
export function movePrompt(send) {
  const input = html("input", { type: "text", ariaLabel: "Type a move", placeholder: "Type a move, such as c3-d4", maxLength: 1000, autocomplete: "off", autocapitalize: "off", spellcheck: false });
  const form = html("form", { className: "prompt" }, input);
  form.onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) send("type", input.value);
    input.value = "";
  };
  return form;
}
