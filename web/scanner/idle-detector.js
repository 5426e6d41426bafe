/** Decides when a view has been still for so long that most of its frames need not be read. */

/** Seconds. Longer than a hand holds still: this is a phone on a stand, or lying on the desk. */
const IDLE_AFTER = 5;
/** Seconds between the frames that are read all the same, for changes too faint to notice. */
const IDLE_FRAME_INTERVAL = 0.2;

export class IdleDetector {
  /** @type {number | null} */
  #stillSince = null;
  #lastProcessed = 0;

  /**
   * @param {number} time of a frame, in seconds
   * @returns {boolean} whether it may be skipped if it looks like the last
   */
  allowsSkipping(time) {
    const isIdle = this.#stillSince !== null && time - this.#stillSince > IDLE_AFTER;
    return isIdle && time - this.#lastProcessed < IDLE_FRAME_INTERVAL;
  }

  /**
   * @param {Result} result of a frame that was read
   * @param {number} time
   */
  update({ moving }, time) {
    this.#lastProcessed = time;
    this.#stillSince = moving === false ? (this.#stillSince ?? time) : null;
  }
}
