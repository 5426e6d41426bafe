/** Plays the active pages' sounds, videos and speech, one track after another. */

import { readSetting, writeSetting } from "../../storage/settings.js";
import { claimAudioFocus } from "./sound.js";

/**
 * @typedef {object} PlayOptions
 * @property {number} speed
 * @property {boolean} isUserInitiated whether a tap on Play is starting it
 * @property {boolean} allowsOnlineVoice
 *
 * @typedef {object} Track a sound, a video or a page's speech
 * @property {Page} page
 * @property {string} title
 * @property {(options: PlayOptions, signal: AbortSignal) => Promise<WaitReason | void>} play
 *   resumes from where it stopped. The signal is aborted to stop it, and also once it has settled.
 *
 * @typedef {"paused" | "interrupted" | "refused" | "online" | "voiceless" | "failed"} WaitReason
 *   why playing waits for a tap on Play: the reader paused it; another sound started; the browser
 *   requires a tap; the only voice is online; there is no voice; or there is an `error`. Only
 *   "paused" carries over to the next track.
 */

export const SPEEDS = [0.5, 0.75, 1, 1.25, 1.5, 2];
const SETTING_KEY = "paragraph-narration";
/** A spread's pages are found a few frames apart, and the first page should play first. */
const START_DELAY_MS = 400;

export class Narrator {
  /** @type {WaitReason?} */
  waitReason = null;
  /** @type {unknown} */
  error = null;
  speed = SPEEDS.find((speed) => speed === readSetting(SETTING_KEY).speed) ?? 1;
  /** @type {Track?} The track that is playing or waiting. */
  #current = null;
  /** @type {Track[]} in page order */
  #queue = [];
  #playing = new AbortController();
  #allowsOnlineVoice = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #startTimer;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** The remaining tracks, starting with the current one. */
  get tracks() {
    return this.#current ? [this.#current, ...this.#queue] : this.#queue;
  }

  /** @param {Track[]} tracks */
  add(tracks) {
    if (!tracks.length) return;
    const byPage = (/** @type {Track} */ a, /** @type {Track} */ b) =>
      a.page.content.index - b.page.content.index;
    this.#queue = [...this.#queue, ...tracks].sort(byPage);
    this.#scheduleStart();
  }

  /** @param {(track: Track) => boolean} shouldRemove */
  remove(shouldRemove) {
    this.#queue = this.#queue.filter((track) => !shouldRemove(track));
    if (this.#current && shouldRemove(this.#current)) {
      this.#playing.abort();
      this.#current = null;
      if (this.waitReason !== "paused") this.waitReason = null;
    }
    this.#scheduleStart();
  }

  /** Remove all tracks, and clear a pause. */
  stop() {
    this.waitReason = null;
    this.remove(() => true);
  }

  /** Resume. Call it during a tap, which allows the browser to make sound. */
  play() {
    this.#allowsOnlineVoice ||= this.waitReason === "online";
    this.waitReason = null;
    this.#playCurrent(true);
  }

  pause() {
    this.#waitForTap("paused");
  }

  /** Pause because another sound has started, or the page is hidden. */
  interrupt = () => {
    if (this.#current && !this.waitReason) this.#waitForTap("interrupted");
  };

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    writeSetting(SETTING_KEY, { speed });
    this.#playCurrent(true);
  }

  /** @param {WaitReason} waitReason */
  #waitForTap(waitReason) {
    this.#playing.abort();
    this.waitReason = waitReason;
    this.#onChange();
  }

  #scheduleStart() {
    clearTimeout(this.#startTimer);
    this.#startTimer = setTimeout(() => this.#current || this.#playCurrent(false), START_DELAY_MS);
    this.#onChange();
  }

  /**
   * Play the current track, and then each one in the queue.
   * @param {boolean} isUserInitiated
   */
  async #playCurrent(isUserInitiated) {
    this.#playing.abort();
    this.#onChange();
    const track = !this.waitReason && (this.#current ??= this.#queue.shift() ?? null);
    if (!track) return;
    if (document.hidden) return this.interrupt();
    claimAudioFocus(this.interrupt);
    const { signal } = (this.#playing = new AbortController());
    const options = {
      speed: this.speed,
      isUserInitiated,
      allowsOnlineVoice: this.#allowsOnlineVoice,
    };
    const waitReason = await track.play(options, signal).catch((error) => {
      this.error = error;
      return /** @type {WaitReason} */ ("failed");
    });
    if (signal.aborted) return;
    // One missing file does not stop the rest.
    if (waitReason && !(waitReason === "failed" && this.#queue.length)) {
      return this.#waitForTap(waitReason);
    }
    this.#current = null;
    this.#playCurrent(false);
  }
}
