/** What to tell the reader while a video shows no page. */

import { joinSentences, t } from "../strings/translate.js";

/** How long a hint stays before another replaces it: time to read it. */
const MIN_DISPLAY_MS = 1500;
/** A shake passes and a lens finds its focus in less. Blur that lasts means too near. */
const LASTING_BLUR_MS = 2500;

export class HintFilter {
  #hint = "";
  #shownSinceMs = -Infinity;
  #lastSharpMs = Infinity;

  /**
   * @param {Result} result
   * @param {number} nowMs
   * @param {boolean} hasOtherCamera
   * @returns {string} the hint to show with it
   */
  hintFor({ matches, phrase, hint: engineHint }, nowMs, hasOtherCamera) {
    if (phrase?.key !== "hint.tooBlurred" || this.#lastSharpMs > nowMs) this.#lastSharpMs = nowMs;
    let hint = engineHint ?? "";
    if (nowMs - this.#lastSharpMs > LASTING_BLUR_MS) {
      hint = joinSentences(t("hint.moveBack"), hasOtherCamera && t("hint.otherCamera"));
    }
    if (matches.length || !this.#hint || nowMs - this.#shownSinceMs >= MIN_DISPLAY_MS) {
      if (hint !== this.#hint) this.#shownSinceMs = nowMs;
      this.#hint = hint;
    }
    return this.#hint;
  }
}
