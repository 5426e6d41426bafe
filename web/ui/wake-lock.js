/** Keeps the screen on: a reader who holds a phone over a page does not touch it. */

/**
 * Hold the screen's wake lock until the signal aborts.
 * @param {AbortSignal} signal
 */
export function keepAwake(signal) {
  /** @type {Promise<WakeLockSentinel | undefined>} */
  let lock = Promise.resolve(undefined);

  function renew() {
    lock = lock.then(async (held) => {
      const isWanted = !signal.aborted && !document.hidden;
      if (isWanted && held && !held.released) return held;
      await held?.release();
      // Refused on a low battery and in some frames. Scanning goes on without it.
      return isWanted ? navigator.wakeLock?.request("screen").catch(() => undefined) : undefined;
    });
  }

  renew();
  // The browser takes the lock back whenever the page is hidden.
  document.addEventListener("visibilitychange", renew, { signal });
  // Safari may grant it only during a tap.
  addEventListener("click", renew, { signal, capture: true });
  signal.addEventListener("abort", renew);
}
