// Taking a position or a game away.

/** @import { Part } from "./page.js" */
import { toPng } from "../board/image.js";
import { button, html, setText } from "../dom.js";

/**
 * A link holds its game in the fragment, and never the token.
 * @param {Record<string, string>} query
 * @returns {string}
 */
function link(query) {
  return `${location.origin}/#/open?${new URLSearchParams(query)}`;
}

/**
 * @param {Blob} contents
 * @param {string} name
 * @returns {void}
 */
function download(contents, name) {
  const href = URL.createObjectURL(contents);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/**
 * @param {SVGSVGElement} drawing The board's.
 * @returns {Part}
 */
export function sharePanel(drawing) {
  let [position, rules, record] = ["", "", ""];
  const outcome = html("p", { className: "note", role: "status" });
  /** @type {(label: string, work: () => Promise<void>) => HTMLButtonElement} */
  const copy = (label, work) => button(label, () => work().then(
    () => setText(outcome, "Copied."),
    () => setText(outcome, "The browser did not allow copying. Download it instead."),
  ));
  /** @type {(label: string, text: () => string) => HTMLButtonElement} */
  const copyText = (label, text) => copy(label, async () => navigator.clipboard.writeText(text()));
  const editor = html("a", { className: "button" }, "Edit the position");
  const buttons = html(
    "div",
    { className: "buttons" },
    copyText("Copy position", () => position),
    copyText("Copy link to position", () => link({ text: position, rules })),
    copyText("Copy game", () => record),
    copyText("Copy link to game", () => link({ text: record })),
    copy("Copy image", async () => navigator.clipboard.write([new ClipboardItem({ "image/png": toPng(drawing) })])),
    button("Download image", async () => download(await toPng(drawing), "lasca.png")),
    button("Download game", () => download(new Blob([record], { type: "text/plain" }), "lasca-game.txt")),
    editor,
  );
  return {
    element: html("details", {}, html("summary", {}, "Copy and download"), buttons, outcome),
    show: (view, { text }) => {
      [position, rules, record] = [view.position, view.rules.variant, text];
      editor.href = `#/editor?${new URLSearchParams({ position })}`;
    },
  };
}
