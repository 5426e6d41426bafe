/** Plays what the open pages have to say, one part after another. */

import { readSetting, writeSetting } from "../../storage/settings.js";
import { takeOverSound } from "./sound.js";

/**
 * @typedef {object} Manner
 * @property {number} speed
 * @property {boolean} isAsked whether a tap on Play is starting it
 * @property {boolean} allowsOnlineVoice
 *
 * @typedef {object} Part a sound, a video or a page's words
 * @property {Page} page
 * @property {string} title
 * @property {(manner: Manner, signal: AbortSignal) => Promise<Hold | void>} play goes on from where
 *   it stopped. The signal is aborted to stop it, and also once it has settled.
 *
 * @typedef {"paused" | "interrupted" | "refused" | "online" | "voiceless" | "failed"} Hold why it
 *   waits for a tap on Play: the reader paused it, something else sounded, the browser wants a tap,
 *   the only voice is online, there is none, or there is an `error`. A pause outlasts its part.
 */

export const SPEEDS = [0.5, 0.75, 1, 1.25, 1.5, 2];
const SETTING = "paragraph-narration";
/** The pages of a spread are found a few frames apart, and the first should speak first. */
const GATHER_MS = 400;

export class Narrator {
  /** @type {Hold?} */
  hold = null;
  /** @type {unknown} */
  error = null;
  speed = SPEEDS.find((speed) => speed === readSetting(SETTING).speed) ?? 1;
  /** @type {Part?} the one that is playing, or is held */
  #begun = null;
  /** @type {Part[]} in page order */
  #waiting = [];
  #playing = new AbortController();
  #allowsOnlineVoice = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #gathering;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** The parts that are left, starting with the one that is playing or is next. */
  get parts() {
    return this.#begun ? [this.#begun, ...this.#waiting] : this.#waiting;
  }

  /** @param {Part[]} parts */
  add(parts) {
    if (!parts.length) return;
    const byPage = (/** @type {Part} */ a, /** @type {Part} */ b) =>
      a.page.sheet.index - b.page.sheet.index;
    this.#waiting = [...this.#waiting, ...parts].sort(byPage);
    this.#gather();
  }

  /** @param {(part: Part) => boolean} isUnwanted */
  drop(isUnwanted) {
    this.#waiting = this.#waiting.filter((part) => !isUnwanted(part));
    if (this.#begun && isUnwanted(this.#begun)) {
      this.#playing.abort();
      this.#begun = null;
      if (this.hold !== "paused") this.hold = null;
    }
    this.#gather();
  }

  /** Drop everything, and forget a pause. */
  stop() {
    this.hold = null;
    this.drop(() => true);
  }

  /** Go on. It is for a tap, which lets a browser make sound. */
  play() {
    this.#allowsOnlineVoice ||= this.hold === "online";
    this.hold = null;
    this.#run(true);
  }

  pause() {
    this.#holdFor("paused");
  }

  /** Make way for another sound. */
  interrupt = () => {
    if (this.#begun && !this.hold) this.#holdFor("interrupted");
  };

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    writeSetting(SETTING, { speed });
    this.#run(true);
  }

  /** @param {Hold} hold */
  #holdFor(hold) {
    this.#playing.abort();
    this.hold = hold;
    this.#onChange();
  }

  #gather() {
    clearTimeout(this.#gathering);
    this.#gathering = setTimeout(() => this.#begun || this.#run(false), GATHER_MS);
    this.#onChange();
  }

  /** @param {boolean} isAsked */
  async #run(isAsked) {
    this.#playing.abort();
    this.#onChange();
    const part = !this.hold && (this.#begun ??= this.#waiting.shift() ?? null);
    if (!part) return;
    if (document.hidden) return this.interrupt();
    takeOverSound(this.interrupt);
    const { signal } = (this.#playing = new AbortController());
    const manner = { speed: this.speed, isAsked, allowsOnlineVoice: this.#allowsOnlineVoice };
    const hold = await part.play(manner, signal).catch((error) => {
      this.error = error;
      return /** @type {Hold} */ ("failed");
    });
    if (signal.aborted) return;
    // One file that is missing does not silence the rest.
    if (hold && !(hold === "failed" && this.#waiting.length)) return this.#holdFor(hold);
    this.#begun = null;
    this.#run(false);
  }
}
