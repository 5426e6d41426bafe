/** A video on the paper: silent until it is tapped, and playing only while it is seen. */

import { playToEnd, takeOverSound } from "./sound.js";

/** Dispatches "change" when it starts, stops, or gains or loses its sound. */
export class Film extends EventTarget {
  element = document.createElement("video");
  /** Whether the reader wants it to play. */
  wanted = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  #seen = false;

  /** @param {AbortSignal} signal releases it */
  constructor(signal) {
    super();
    Object.assign(this.element, { muted: true, loop: true, playsInline: true, preload: "auto" });
    this.element.disablePictureInPicture = this.element.disableRemotePlayback = true;
    document.addEventListener("visibilitychange", () => this.#revive(), { signal });
    addEventListener("pageshow", () => this.#revive(), { signal });
    // A call or another app may pause it without hiding the page.
    addEventListener("focus", () => this.#apply(), { signal });
    signal.addEventListener("abort", () => {
      this.element.removeAttribute("src");
      this.element.load();
    });
  }

  /** @param {boolean} seen */
  set seen(seen) {
    if (seen === this.#seen) return;
    this.#seen = seen;
    this.#apply();
  }

  get sounding() {
    return !this.element.muted;
  }

  /** @param {boolean} on only during a tap, or browsers pause it */
  sound(on) {
    if (on) takeOverSound(this.#mute);
    this.element.muted = !on;
    this.play(this.wanted || on);
  }

  /** @param {boolean} on */
  play(on) {
    this.wanted = on;
    this.#apply();
  }

  /**
   * Play it to its end with sound, as `playToEnd` does. If that is refused, it loops in silence.
   * @param {number} seconds where it starts
   * @param {number} speed
   * @param {AbortSignal} signal
   */
  async playOnce(seconds, speed, signal) {
    /** @type {Awaited<ReturnType<typeof playToEnd>>} */
    let hold = undefined;
    Object.assign(this.element, { loop: false, muted: false, currentTime: seconds });
    const playing = playToEnd(this.element, speed, signal);
    signal.addEventListener("abort", () => {
      const usual = { loop: true, muted: true, playbackRate: 1, defaultPlaybackRate: 1 };
      Object.assign(this.element, usual);
      this.play(hold === "refused");
    });
    this.wanted = true;
    this.dispatchEvent(new Event("change"));
    return (hold = await playing);
  }

  #mute = () => this.sounding && this.sound(false);

  #apply() {
    // Whoever is listening may lower the phone.
    const plays = this.wanted && (this.#seen || this.sounding) && !document.hidden;
    // Where a browser saves power by refusing, the first frame shows and a tap starts it.
    if (plays) this.element.play().catch(() => {});
    else this.element.pause();
    this.dispatchEvent(new Event("change"));
  }

  /** A phone takes a hidden page's decoder, and the video plays black until it is reloaded. */
  #revive() {
    const video = this.element;
    video.muted = true;
    if (!document.hidden && video.src) {
      const { currentTime } = video;
      video.load();
      video.currentTime = currentTime;
    }
    this.#apply();
  }
}
