/** A video that is overlaid on a page. It is muted until tapped, and plays only while visible. */

import { prefersReducedMotion } from "./reduced-motion.js";
import { claimAudioFocus, playToEnd } from "./sound.js";

/** Dispatches "change" when it starts, stops, is muted or is unmuted. */
export class PageVideo extends EventTarget {
  element = document.createElement("video");
  /** Whether the reader wants it to play. */
  shouldPlay = !prefersReducedMotion();
  #isVisible = false;

  /** @param {AbortSignal} signal releases it */
  constructor(signal) {
    super();
    Object.assign(this.element, { muted: true, loop: true, playsInline: true, preload: "auto" });
    this.element.disablePictureInPicture = this.element.disableRemotePlayback = true;
    document.addEventListener("visibilitychange", () => this.#reloadAfterHidden(), { signal });
    addEventListener("pageshow", () => this.#reloadAfterHidden(), { signal });
    // A call or another app may pause it without hiding the page.
    addEventListener("focus", () => this.#syncPlayback(), { signal });
    signal.addEventListener("abort", () => {
      this.element.removeAttribute("src");
      this.element.load();
    });
  }

  /** @param {boolean} isVisible */
  set isVisible(isVisible) {
    if (isVisible === this.#isVisible) return;
    this.#isVisible = isVisible;
    this.#syncPlayback();
  }

  get isAudible() {
    return !this.element.muted;
  }

  /**
   * Mute or unmute it. Unmute only during a tap, or browsers pause it.
   * @param {boolean} on
   */
  setAudible(on) {
    if (on) claimAudioFocus(this.#mute);
    this.element.muted = !on;
    this.setPlaying(this.shouldPlay || on);
  }

  /** @param {boolean} on */
  setPlaying(on) {
    this.shouldPlay = on;
    this.#syncPlayback();
  }

  /**
   * Play it to the end with sound, as `playToEnd` does. If the browser refuses, it loops muted.
   * @param {number} seconds where it starts
   * @param {number} speed
   * @param {AbortSignal} signal
   */
  async playOnce(seconds, speed, signal) {
    /** @type {Awaited<ReturnType<typeof playToEnd>>} */
    let waitReason = undefined;
    Object.assign(this.element, { loop: false, muted: false, currentTime: seconds });
    const playing = playToEnd(this.element, speed, signal);
    signal.addEventListener("abort", () => {
      const looping = { loop: true, muted: true, playbackRate: 1, defaultPlaybackRate: 1 };
      Object.assign(this.element, looping);
      this.setPlaying(waitReason === "refused");
    });
    this.shouldPlay = true;
    this.dispatchEvent(new Event("change"));
    return (waitReason = await playing);
  }

  #mute = () => this.isAudible && this.setAudible(false);

  /** Play or pause the element, as the state requires. */
  #syncPlayback() {
    // It keeps playing while audible, since a listener may lower the phone.
    const plays = this.shouldPlay && (this.#isVisible || this.isAudible) && !document.hidden;
    // A browser may refuse, to save power. The first frame then shows, and a tap starts it.
    if (plays) this.element.play().catch(() => {});
    else this.element.pause();
    this.dispatchEvent(new Event("change"));
  }

  /** Phones take away a hidden page's decoder, and the video plays black until it is reloaded. */
  #reloadAfterHidden() {
    const video = this.element;
    video.muted = true;
    if (!document.hidden && video.src) {
      const { currentTime } = video;
      video.load();
      video.currentTime = currentTime;
    }
    this.#syncPlayback();
  }
}
