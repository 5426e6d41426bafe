/** Timeouts that count only the time for which the page is awake. */

/**
 * Time is counted in ticks of this length. The clock keeps running while a phone is locked, so a
 * plain timeout would fire as soon as it wakes. An interval fires only once for all the ticks that
 * it missed.
 */
const TICK_MS = 250;

/** A restartable timeout that pauses while the page is suspended. */
export class AwakeTimer {
  #ticks = 0;
  #interval;

  /**
   * @param {number} ms of time awake; may be Infinity
   * @param {() => void} onExpiry called once at most
   */
  constructor(ms, onExpiry) {
    this.#interval = setInterval(() => {
      if (++this.#ticks * TICK_MS < ms) return;
      this.stop();
      onExpiry();
    }, TICK_MS);
  }

  /** Start counting from zero again, unless it has been stopped. */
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
 * Wait for a promise, up to a time limit.
 * @template T
 * @param {number} ms of time awake
 * @param {Promise<T>} promise
 * @returns {Promise<T | null>} null if the time runs out
 */
export function withTimeout(ms, promise) {
  return new Promise((resolve, reject) => {
    const timer = new AwakeTimer(ms, () => resolve(null));
    promise.then(resolve, reject).finally(() => timer.stop());
  });
}
