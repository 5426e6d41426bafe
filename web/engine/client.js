/** The page's side of the engine: sends pictures and other calls to its worker. */

import { Problem } from "../problem.js";
import { t } from "../strings/translate.js";
import { WorkerClient } from "../worker/client.js";
import { supportsVideoFrameRotation } from "./picture.js";

/** The watchdog for one picture: several times what a hard photo takes on a slow phone. */
const FIND_TIMEOUT_MS = 15_000;

/**
 * Return a second handle on a picture's pixels, which can be transferred without closing the
 * picture. A VideoFrame shares the pixels, whereas copying a 720p bitmap costs 2 to 5 ms.
 * @param {Picture} picture
 * @returns {Promise<Picture>}
 */
async function sharePixels(picture) {
  try {
    if ("clone" in picture) return picture.clone();
    if (supportsVideoFrameRotation()) return new VideoFrame(picture, { timestamp: 0 });
    return await createImageBitmap(picture);
  } catch (error) {
    throw Problem.from(error, "photo");
  }
}

export class EngineClient extends WorkerClient {
  script = "engine-worker.js";
  /** How many photos are being searched. One of them may be waiting for a search server. */
  #pendingPhotos = 0;

  /**
   * Find the pages in a picture. Calls are answered in order, one at a time.
   * @param {Picture} picture of any size. The caller still owns it, and may close it at once.
   * @param {FindOptions} [options]
   * @returns {Promise<Result>} in the picture's pixels
   */
  async find(picture, options = {}) {
    if (!options.live) this.#pendingPhotos += 1;
    else if (this.#pendingPhotos) this.call("startPhotoDeadline").catch(() => {});
    // Without VideoFrames, as on an iPhone, the only way to avoid a copy is to transfer the bitmap.
    const mayTransfer = options.mayTransfer && !supportsVideoFrameRotation();
    const sharing = mayTransfer ? Promise.resolve(picture) : sharePixels(picture);
    const shared = sharing.catch(() => null);
    const hadCrashed = this.hasCrashed;
    try {
      return await this.enqueue(async () => {
        const handle = await sharing;
        // After a restart this frame would be stale, and the last result must not stay on screen.
        if (options.live && !hadCrashed && this.hasCrashed) throw new Problem("crashed");
        const args = [handle, { ...options, mayTransfer }];
        /** @type {Result} */
        const result = await this.request("find", args, {
          timeoutMs: FIND_TIMEOUT_MS,
          transferable: handle,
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
   * Call one of the methods in worker/requests.js. It is not queued with the pictures. It has no
   * timeout, since it may wait for a large download.
   * @param {string} name
   * @param {...unknown} args
   */
  call(name, ...args) {
    return this.request(name, args);
  }
}

/** The page's only engine, since each worker holds a whole Python. */
export const engine = new EngineClient();
