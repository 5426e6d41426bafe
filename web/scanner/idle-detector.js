/** Decides when a view has been still for so long that most of its frames need not be read. */

/** Seconds. Longer than a hand holds still: this is a phone on a stand, or lying on the desk. */
const STILL_FOR = 5;
/** Seconds between the frames that are read all the same, for changes too faint to notice. */
const PULSE = 0.2;

export class Rest {
  /** @type {number | null} */
  #stillSince = null;
  #readAt = 0;

  /**
   * @param {number} time of a frame, in seconds
   * @returns {boolean} whether it may be skipped if it looks like the last
   */
  allowsSkipping(time) {
    const resting = this.#stillSince !== null && time - this.#stillSince > STILL_FOR;
    return resting && time - this.#readAt < PULSE;
  }

  /**
   * @param {Result} result of a frame that was read
   * @param {number} time
   */
  note({ moving }, time) {
    this.#readAt = time;
    this.#stillSince = moving === false ? (this.#stillSince ?? time) : null;
  }
}
