/** Draws a page whose original is an image. */

import { contextOf } from "../ui/dom.js";
import { readWholeFile } from "./documents.js";

/**
 * @param {import("./documents.js").OriginalFile} file
 * @returns {Promise<import("./view.js").Drawable>}
 */
export async function openPicture(file) {
  const bitmap = await createImageBitmap(await readWholeFile(file));
  return {
    size: [bitmap.width, bitmap.height],
    async draw(canvas, scale, offset) {
      const context = contextOf(canvas);
      Object.assign(context, { fillStyle: "white", imageSmoothingQuality: "high" });
      context.fillRect(0, 0, canvas.width, canvas.height);
      context.drawImage(bitmap, ...offset, bitmap.width * scale, bitmap.height * scale);
    },
    close: () => bitmap.close(),
  };
}
