/** The page's side of the engine: pictures and other calls for its worker. */

import { Problem } from "../problem.js";
import { t } from "../strings/translate.js";
import { WorkerClient } from "../worker/client.js";
import { supportsVideoFrameRotation } from "./picture.js";

/** Silence allowed for one picture: several times a hard photo on a slow phone. */
const FIND_TIMEOUT_MS = 15_000;

/**
 * Make a handle on the bitmap's pixels that can be given away, leaving the bitmap as it is.
 * A VideoFrame shares the pixels. Cloning or copying a 720p bitmap costs 2 to 5 ms.
 * @param {Picture} bitmap
 * @returns {Promise<Picture>}
 */
async function sharePixels(bitmap) {
  try {
    if ("clone" in bitmap) return bitmap.clone();
    if (supportsVideoFrameRotation()) return new VideoFrame(bitmap, { timestamp: 0 });
    return await createImageBitmap(bitmap);
  } catch (error) {
    throw Problem.from(error, "photo");
  }
}

export class EngineClient extends WorkerClient {
  script = "engine-worker.js";
  /** Photos that are being read. One may be waiting for a search server. */
  #pendingPhotos = 0;

  /**
   * Find the pages in a picture. Calls are answered in order, one at a time.
   * @param {Picture} bitmap of any size; it stays the caller's, who may close it at once
   * @param {FindOptions} [options]
   * @returns {Promise<Result>} in the bitmap's pixels
   */
  async find(bitmap, options = {}) {
    if (!options.live) this.#pendingPhotos += 1;
    else if (this.#pendingPhotos) this.call("startPhotoDeadline").catch(() => {});
    // Where there are no VideoFrames, as on an iPhone, only giving a bitmap away spares a copy.
    const mayTransfer = options.mayTransfer && !supportsVideoFrameRotation();
    const sharing = mayTransfer ? Promise.resolve(bitmap) : sharePixels(bitmap);
    const shared = sharing.catch(() => null);
    const hadCrashed = this.hasCrashed;
    try {
      return await this.enqueue(async () => {
        const picture = await sharing;
        // A video's frame would be stale after a restart, and its page must not stay on show.
        if (options.live && !hadCrashed && this.hasCrashed) throw new Problem("crashed");
        const args = [picture, { ...options, mayTransfer }];
        /** @type {Result} */
        const result = await this.request("find", args, {
          timeoutMs: FIND_TIMEOUT_MS,
          transferable: picture,
        });
        const { phrase, reason } = result;
        return { ...result, hint: phrase ? t(phrase.key, phrase.values) : reason };
      });
    } finally {
      if (!options.live) this.#pendingPhotos -= 1;
      (await shared)?.close();
    }
  }

  /**
   * Call one of the `calls` in calls.js. It does not wait for pictures, nor they for it. It has no
   * timeout, since it may be waiting for a large download.
   * @param {string} name
   * @param {...unknown} args
   */
  call(name, ...args) {
    return this.request(name, args);
  }
}

/** A worker holds a whole Python, so a page has only one. */
export const engine = new EngineClient();
