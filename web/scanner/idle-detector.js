/** Detects that the camera has been still for so long that unchanged frames can be skipped. */

/** In seconds. No hand is still for this long: the phone is on a stand, or lying on the desk. */
const IDLE_AFTER = 5;
/** Seconds between the frames that are searched anyway, in case a change is too faint to detect. */
const IDLE_FRAME_INTERVAL = 0.2;

export class IdleDetector {
  /** @type {number | null} */
  #stillSince = null;
  #lastProcessed = 0;

  /**
   * Whether the frame at this time, in seconds, may be skipped if it is unchanged.
   * @param {number} time
   * @returns {boolean}
   */
  allowsSkipping(time) {
    const isIdle = this.#stillSince !== null && time - this.#stillSince > IDLE_AFTER;
    return isIdle && time - this.#lastProcessed < IDLE_FRAME_INTERVAL;
  }

  /**
   * Record the result of a frame that was searched.
   * @param {Result} result
   * @param {number} time
   */
  update({ moving }, time) {
    this.#lastProcessed = time;
    this.#stillSince = moving === false ? (this.#stillSince ?? time) : null;
  }
}
