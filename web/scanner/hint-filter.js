/** What to tell the reader while a video shows no page. */

import { sentences, t } from "../strings/translate.js";

/** How long a hint stays before another replaces it: time to read it. */
const READING_MS = 1500;
/** A shake passes and a lens finds its focus in less. Blur that lasts means too near. */
const LASTING_BLUR_MS = 2500;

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
  next({ matches, phrase, hint: usual }, nowMs, hasOtherCamera) {
    if (phrase?.key !== "hint.tooBlurred" || this.#sharpMs > nowMs) this.#sharpMs = nowMs;
    let hint = usual ?? "";
    if (nowMs - this.#sharpMs > LASTING_BLUR_MS) {
      hint = sentences(t("hint.moveBack"), hasOtherCamera && t("hint.otherCamera"));
    }
    if (matches.length || !this.#hint || nowMs - this.#hintedMs >= READING_MS) {
      if (hint !== this.#hint) this.#hintedMs = nowMs;
      this.#hint = hint;
    }
    return this.#hint;
  }
}
