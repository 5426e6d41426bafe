/** A chosen photo, as a source of one frame. */

import { paint, reducedSize } from "../engine/worker/pixels.js";
import { Problem } from "../problem.js";
import { t } from "../strings/translate.js";

/**
 * @param {Blob} file
 * @returns {Promise<import("./frame-loop.js").Source>}
 */
export async function openPhoto(file) {
  /** @type {ImageBitmap | null} */
  let unread = await createImageBitmap(file).catch(() => {
    throw new Problem("photo");
  });
  const canvas = document.createElement("canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", t("scanner.yourPhoto"));
  paint(canvas, unread, reducedSize(unread));
  return {
    element: canvas,
    async next() {
      const frame = unread;
      unread = null;
      return frame;
    },
    close: () => unread?.close(),
  };
}
