/** Making sound within browsers' rules, and one sound at a time. */

/** Safari lets an element sound unasked only once a tap has touched it, so all narration shares one. */
export const loudspeaker = new Audio();

// The tap on Scan is the usual one, but any will do.
addEventListener("click", () => loudspeaker.hasAttribute("src") || loudspeaker.load(), true);

let silenceLast = () => {};

/**
 * Silence whatever sounded last, to take its place.
 * @param {() => void} silence stops the new sound, if it still plays; the same for the same source
 */
export function takeOverSound(silence) {
  const last = silenceLast;
  silenceLast = silence;
  if (last !== silence) last();
}

/**
 * Play from where the element is. Rejects with a NotAllowedError if the browser wants a tap first.
 * @param {HTMLMediaElement} element
 * @param {number} speed
 * @param {AbortSignal} signal pauses it
 * @returns {Promise<void>} when it ends, or is paused by the signal
 */
export async function playToEnd(element, speed, signal) {
  const done = new AbortController();
  const until = { signal: done.signal };
  try {
    await new Promise((resolve, reject) => {
      element.addEventListener("ended", resolve, until);
      element.addEventListener("error", () => reject(element.error), until);
      // A call or a headset may pause it. That is as good as a refusal: it takes a tap to go on.
      const refusal = () => reject(new DOMException("It was paused.", "NotAllowedError"));
      element.addEventListener("pause", () => element.paused && !element.ended && refusal(), until);
      signal.addEventListener("abort", () => (done.abort(), element.pause(), resolve(null)), until);
      element.defaultPlaybackRate = element.playbackRate = speed;
      element.play().catch(reject);
    });
  } finally {
    done.abort();
  }
}
