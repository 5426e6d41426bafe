/** The page's side of the engine: it queues requests, and replaces a worker that has died. */

import { Problem } from "../problem.js";
import { Link } from "./link.js";

/** @import {Picture, Progress, Result} from "./protocol.js" */

/** Silence allowed while starting. On plain HTTP progress comes only once a file, so it is long. */
const START_PATIENCE_MS = 90_000;
/** Silence allowed for one picture: several times a hard photo on a slow phone. */
const FIND_PATIENCE_MS = 15_000;

/**
 * Make a handle on the bitmap's pixels that can be given away, leaving the bitmap as it is.
 * A VideoFrame shares the pixels. Cloning or copying a 720p bitmap costs 2 to 5 ms.
 * @param {ImageBitmap} bitmap
 * @returns {Promise<Picture>}
 */
async function share(bitmap) {
  try {
    // A photo's bitmap may keep its EXIF rotation beside its pixels, and older frames cannot.
    const canShare = typeof VideoFrame !== "undefined" && "rotation" in VideoFrame.prototype;
    return canShare ? new VideoFrame(bitmap, { timestamp: 0 }) : await createImageBitmap(bitmap);
  } catch (error) {
    throw Problem.from(error, "photo");
  }
}

export class Engine {
  /** @type {{link: Link, started: Promise<unknown>}?} */
  #life = null;
  /** @type {Promise<unknown>} settles when every request so far has been answered */
  #queue = Promise.resolve();
  /** @type {Progress} */
  #progress = { loaded: 0, total: 0 };
  /** @type {Set<{onProgress?: (progress: Progress) => void}>} */
  #watchers = new Set();
  #closings = 0;

  /**
   * Start the worker unless it is running, and wait until it can answer.
   * @param {(progress: Progress) => void} [onProgress]
   */
  async ready(onProgress) {
    const { started } = this.#living();
    const watcher = { onProgress };
    this.#watchers.add(watcher);
    try {
      onProgress?.(this.#progress);
      await started;
    } finally {
      this.#watchers.delete(watcher);
    }
  }

  /**
   * Find the pages in a picture. Calls are answered in order, one at a time.
   * @param {ImageBitmap} bitmap of any size; it stays the caller's, who may close it at once
   * @param {{live?: boolean}} [options] `live` for successive frames of a video
   * @returns {Promise<Result>} in the bitmap's pixels
   */
  find(bitmap, { live = false } = {}) {
    const sharing = share(bitmap);
    const closings = this.#closings;
    const before = this.#queue;
    const turn = sharing.then(async (picture) => {
      try {
        await before;
        if (closings !== this.#closings) throw new Problem("closed");
        return await this.#ask(picture, live);
      } finally {
        picture.close();
      }
    });
    this.#queue = Promise.allSettled([before, turn]).then(() => {});
    return turn;
  }

  /** Free the worker's memory and reject what is waiting. A later `find` starts it again. */
  close() {
    this.#closings += 1;
    this.#life?.link.end(new Problem("closed"));
  }

  /**
   * @param {Picture} picture
   * @param {boolean} live
   */
  async #ask(picture, live) {
    const { link, started } = this.#living();
    await started;
    try {
      const result = await link.ask({ type: "find", picture, live }, FIND_PATIENCE_MS);
      return /** @type {Result} */ (result);
    } finally {
      if (link.fate?.code === "crashed") this.#living();
    }
  }

  #living() {
    if (this.#life && !this.#life.link.fate) return this.#life;
    this.#progress = { loaded: 0, total: 0 };
    const link = new Link((progress) => {
      this.#progress = progress;
      for (const watcher of this.#watchers) watcher.onProgress?.(progress);
    });
    const started = link.ask({ type: "start" }, START_PATIENCE_MS);
    // Nobody may be waiting for a restart. If it fails, the next request tries again.
    started.catch(() => {});
    return (this.#life = { link, started });
  }
}

/** A worker holds a whole Python, so a page has only one. */
export const engine = new Engine();
