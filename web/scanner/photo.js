/** A photo, as a source of one frame. */

import { drawOnWhite, engineFrameSize } from "../engine/picture.js";
import { Problem } from "../problem.js";
import { t } from "../strings/translate.js";

/**
 * @param {Blob} file
 * @returns {Promise<import("./frame-loop.js").FrameSource>}
 */
export async function openPhoto(file) {
  /** @type {ImageBitmap | null} */
  let unread = await createImageBitmap(file).catch(() => {
    throw new Problem("photo");
  });
  const canvas = document.createElement("canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", t("scanner.yourPhoto"));
  drawOnWhite(canvas, unread, engineFrameSize(unread));
  return {
    element: canvas,
    async nextFrame() {
      const frame = unread;
      unread = null;
      return frame;
    },
    close: () => unread?.close(),
  };
}
