/** Chooses the hint to show while a video has no match, so that hints do not flicker. */

import { joinSentences, t } from "../strings/translate.js";

/** How long a hint stays before another replaces it: enough to read it. */
const MIN_DISPLAY_MS = 1500;
/**
 * Shake and autofocus clear up sooner. Blur that lasts this long means that the camera is too near.
 */
const LASTING_BLUR_MS = 2500;

export class HintFilter {
  #hint = "";
  #shownSinceMs = -Infinity;
  #lastSharpMs = Infinity;

  /**
   * Return the hint to show with a frame's result.
   * @param {Result} result
   * @param {number} nowMs
   * @param {boolean} hasOtherCamera
   * @returns {string}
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
