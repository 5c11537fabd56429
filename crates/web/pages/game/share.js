// Taking a position or a game away.

/** @import { Part } from "./page.js" */
import { toPng } from "../board/image.js";
import { box, button, html, setText } from "../dom.js";
import { address, positionAddress, rulesQuery } from "../links.js";

/**
 * A link holds its game in the fragment, and never the token.
 * @param {string} fragment
 * @returns {string}
 */
export function link(fragment) {
  return location.origin + location.pathname + fragment;
}

/**
 * Where the browser keeps its clipboard from the page, as without HTTPS, the text is shown to copy by hand.
 * @param {string} text
 * @returns {Promise<void>}
 */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    prompt("Copy this:", text);
  }
}

/**
 * @param {Blob} contents
 * @param {string} name
 * @returns {void}
 */
export function download(contents, name) {
  const href = URL.createObjectURL(contents);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/**
 * @param {SVGSVGElement} drawing The board's.
 * @returns {Part}
 */
export function sharePanel(drawing) {
  let [position, positionLink, record] = ["", "", ""];
  const outcome = html("p", { className: "note", role: "status" });
  /** @type {(label: string, work: () => Promise<void>) => HTMLButtonElement} */
  const copy = (label, work) => button(label, () => work().then(
    () => setText(outcome, "Copied."),
    () => setText(outcome, "The browser did not allow copying. Download it instead."),
  ));
  /** @type {(label: string, text: () => string) => HTMLButtonElement} */
  const copier = (label, text) => copy(label, () => copyText(text()));
  const buttons = html(
    "div",
    { className: "pairs" },
    copier("Copy link to game", () => link(address("study", { text: record }))),
    copier("Copy link to position", () => link(positionLink)),
    copier("Copy game", () => record),
    copier("Copy position", () => position),
    copy("Copy image", async () => navigator.clipboard.write([new ClipboardItem({ "image/png": toPng(drawing) })])),
    button("Download image", async () => download(await toPng(drawing), "lasca.png")),
    button("Download game", () => download(new Blob([record], { type: "text/plain" }), "lasca-game.txt")),
  );
  return {
    element: box("fields", buttons, outcome),
    show: (view, { text }) => {
      [position, positionLink, record] = [view.position, positionAddress(view.position, rulesQuery(view.rules)), text];
    },
  };
}
