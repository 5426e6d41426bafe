/** A timer for giving up on something, which stands still while the page is suspended. */

/**
 * Time is counted in ticks of this length. The clock runs on while a phone is locked, and a plain
 * timer then fires as soon as it wakes; but all the ticks that were missed come as one.
 */
const TICK_MS = 250;

export class AwakeTimer {
  #ticks = 0;
  #interval;

  /**
   * @param {number} ms of time awake, which may be Infinity
   * @param {() => void} onExpiry called once at most
   */
  constructor(ms, onExpiry) {
    this.#interval = setInterval(() => {
      if (++this.#ticks * TICK_MS < ms) return;
      this.stop();
      onExpiry();
    }, TICK_MS);
  }

  /** Count from nought again, unless it has stopped. */
  restart() {
    this.#ticks = 0;
  }

  stop() {
    clearInterval(this.#interval);
  }
}

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Wait for a promise, but not for ever.
 * @template T
 * @param {number} ms of time awake
 * @param {Promise<T>} promise
 * @returns {Promise<T | null>} null if it is late
 */
export function withTimeout(ms, promise) {
  return new Promise((resolve, reject) => {
    const timer = new AwakeTimer(ms, () => resolve(null));
    promise.then(resolve, reject).finally(() => timer.stop());
  });
}
