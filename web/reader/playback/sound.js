/** Making sound within browsers' rules, and one sound at a time. */

let stopCurrentSound = () => {};

/**
 * Silence whatever sounded last, to take its place.
 * @param {() => void} stop stops the new sound, if it still plays; the same for the same source
 */
export function claimAudioFocus(stop) {
  const stopPrevious = stopCurrentSound;
  stopCurrentSound = stop;
  if (stopPrevious !== stop) stopPrevious();
}

/**
 * Play from where the element is.
 * @param {HTMLMediaElement} element
 * @param {number} speed
 * @param {AbortSignal} signal pauses it. Abort it after the end too.
 * @returns {Promise<"refused" | "interrupted" | void>} at the end, or else why it takes a tap
 */
export function playToEnd(element, speed, signal) {
  return new Promise((resolve, reject) => {
    element.addEventListener("ended", () => resolve(), { signal });
    element.addEventListener("error", () => reject(element.error), { signal });
    // A call or a headset may pause it. The event may also be from before it was started again.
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
