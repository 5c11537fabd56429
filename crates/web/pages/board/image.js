import { html } from "../dom.js";
import { FRAME } from "./geometry.js";

/**
 * @param {SVGSVGElement} drawing The board's.
 * @returns {Promise<Blob>} A PNG of it.
 */
export async function toPng(drawing) {
  const [width, height] = [FRAME.width * 1.5, FRAME.height * 1.5];
  const sized = /** @type {SVGSVGElement} */ (drawing.cloneNode(true));
  sized.setAttribute("width", `${width}`);
  sized.setAttribute("height", `${height}`);
  const src = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(sized)], { type: "image/svg+xml" }));
  const [image, canvas] = [html("img", { src }), html("canvas", { width, height })];
  await image.decode().finally(() => URL.revokeObjectURL(src));
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return new Promise((resolve, reject) => canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("The image could not be made.")))));
}
