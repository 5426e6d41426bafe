/** Keeps a video's results from flickering. */

/** Frames in a row without a match before a page is dropped: 0.2 s at the camera's rate. */
const PATIENCE_FRAMES = 6;
/** How long a hint stays before another replaces it: time to read it. */
const HINT_MS = 1500;

export class Patience {
  #misses = PATIENCE_FRAMES;
  #hintedAt = -Infinity;

  /**
   * @param {import("../engine/protocol.js").Result} result
   * @param {number} nowMs
   * @returns {boolean} whether it should replace what is on show
   */
  accepts({ matches }, nowMs) {
    if (matches.length) {
      this.#misses = 0;
      this.#hintedAt = -Infinity;
      return true;
    }
    this.#misses += 1;
    if (this.#misses < PATIENCE_FRAMES || nowMs - this.#hintedAt < HINT_MS) return false;
    this.#hintedAt = nowMs;
    return true;
  }
}
