/** The page's side of the engine: it queues requests, and replaces a worker that has died. */

import { Problem } from "../problem.js";
import { Link } from "./link.js";
import { framesKnowTheirRotation } from "./pixels.js";

/** @import {FindOptions, Picture, Progress, Result} from "./protocol.js" */

/** Silence allowed while starting. On plain HTTP progress comes only once a file, so it is long. */
const START_PATIENCE_MS = 90_000;
/** Silence allowed for one picture: several times a hard photo on a slow phone. */
const FIND_PATIENCE_MS = 15_000;

/**
 * Make a handle on the bitmap's pixels that can be given away, leaving the bitmap as it is.
 * A VideoFrame shares the pixels. Cloning or copying a 720p bitmap costs 2 to 5 ms.
 * @param {Picture} bitmap
 * @returns {Promise<Picture>}
 */
async function share(bitmap) {
  try {
    if ("clone" in bitmap) return bitmap.clone();
    if (framesKnowTheirRotation()) return new VideoFrame(bitmap, { timestamp: 0 });
    return await createImageBitmap(bitmap);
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
  /** Photos that are being read. One may be waiting for a search server. */
  #photos = 0;
  #restarting = false;

  /** Whether the worker has died, and no other is ready yet. Any request starts one. */
  get hasCrashed() {
    return this.#restarting || this.#life?.link.fate?.code === "crashed";
  }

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
   * @param {Picture} bitmap of any size; it stays the caller's, who may close it at once
   * @param {FindOptions} [options]
   * @returns {Promise<Result>} in the bitmap's pixels
   */
  find(bitmap, options = {}) {
    if (options.live && this.#photos) this.call("hurry").catch(() => {});
    const sharing = share(bitmap);
    const closings = this.#closings;
    const before = this.#queue;
    const hadCrashed = this.hasCrashed;
    const turn = sharing.then(async (picture) => {
      try {
        if (!options.live) this.#photos += 1;
        await before;
        if (closings !== this.#closings) throw new Problem("closed");
        // A video's frame would be stale after a restart, and its page must not stay on show.
        if (options.live && !hadCrashed && this.hasCrashed) throw new Problem("crashed");
        return await this.#ask({ type: "find", picture, options }, FIND_PATIENCE_MS);
      } finally {
        if (!options.live) this.#photos -= 1;
        picture.close();
      }
    });
    this.#queue = Promise.allSettled([before, turn]).then(() => {});
    return turn;
  }

  /**
   * Run one of the `calls` in packs.js. It does not wait for pictures, nor they for it.
   * @param {string} name
   * @param {...unknown} args
   * @returns {Promise<any>}
   */
  call(name, ...args) {
    // It may be waiting for a large download, which is no sign of a dead worker.
    return this.#ask({ type: "call", name, args }, Infinity);
  }

  /** Free the worker's memory and reject what is waiting. A later `find` starts it again. */
  close() {
    this.#closings += 1;
    this.#life?.link.end(new Problem("closed"));
  }

  /**
   * @param {import("./protocol.js").Request} request
   * @param {number} patienceMs
   */
  async #ask(request, patienceMs) {
    const { link, started } = this.#living();
    await started;
    try {
      return await link.ask(request, patienceMs);
    } finally {
      if (link.fate?.code === "crashed") this.#living();
    }
  }

  #living() {
    if (this.#life && !this.#life.link.fate) return this.#life;
    this.#restarting = this.hasCrashed;
    this.#progress = { loaded: 0, total: 0 };
    const link = new Link((progress) => {
      this.#progress = progress;
      for (const watcher of this.#watchers) watcher.onProgress?.(progress);
    });
    const started = link.ask({ type: "start" }, START_PATIENCE_MS);
    // Nobody may be waiting for a restart. If it fails, the next request tries again.
    const settled = () => (this.#restarting = false);
    started.then(settled, settled);
    return (this.#life = { link, started });
  }
}

/** A worker holds a whole Python, so a page has only one. */
export const engine = new Engine();
