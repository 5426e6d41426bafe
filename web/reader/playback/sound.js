/** Plays sound within browsers' autoplay rules, and only one sound at a time. */

let stopCurrentSound = () => {};

/**
 * Stop the previous sound, because a new one is starting.
 * @param {() => void} stop stops the new sound. A source must always pass the same function.
 */
export function claimAudioFocus(stop) {
  const stopPrevious = stopCurrentSound;
  stopCurrentSound = stop;
  if (stopPrevious !== stop) stopPrevious();
}

/**
 * Play a media element from its current position.
 * @param {HTMLMediaElement} element
 * @param {number} speed
 * @param {AbortSignal} signal pauses it. Abort it after the end too, to remove the listeners.
 * @returns {Promise<"refused" | "interrupted" | void>} nothing at the end, or else why a tap is
 *   needed to continue
 */
export function playToEnd(element, speed, signal) {
  return new Promise((resolve, reject) => {
    element.addEventListener("ended", () => resolve(), { signal });
    element.addEventListener("error", () => reject(element.error), { signal });
    // A call or a headset may pause it. But the event may also date from before it was restarted.
    const onPause = () => element.paused && !element.ended && resolve("interrupted");
    element.addEventListener("pause", onPause, { signal });
    signal.addEventListener("abort", () => resolve(element.pause()));
    element.defaultPlaybackRate = element.playbackRate = speed;
    element.play().catch((error) => {
      if (error.name === "NotAllowedError") resolve("refused");
      else if (error.name !== "AbortError") reject(error);
    });
  });
}
