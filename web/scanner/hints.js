/** What to tell the reader while a video shows no page. */

/** How long a hint stays before another replaces it: time to read it. */
const READING_MS = 1500;
/** A shake passes and a lens finds its focus in less. Blur that lasts means too near. */
const LASTING_BLUR_MS = 2500;
/** How the engine's reason for a blurred frame begins. */
const BLURRED = "Too blurred";

export class Hints {
  #hint = "";
  #hintedMs = -Infinity;
  #sharpMs = Infinity;

  /**
   * @param {Result} result
   * @param {number} nowMs
   * @param {boolean} hasOtherCamera
   * @returns {string} the hint to show with it
   */
  next({ matches, reason }, nowMs, hasOtherCamera) {
    if (!reason?.startsWith(BLURRED) || this.#sharpMs > nowMs) this.#sharpMs = nowMs;
    let hint = reason ?? "";
    if (nowMs - this.#sharpMs > LASTING_BLUR_MS) {
      hint = "Move back: many cameras cannot focus nearer than 20 cm.";
      if (hasOtherCamera) hint += " Or try another camera in Settings.";
    }
    if (matches.length || !this.#hint || nowMs - this.#hintedMs >= READING_MS) {
      if (hint !== this.#hint) this.#hintedMs = nowMs;
      this.#hint = hint;
    }
    return this.#hint;
  }
}
