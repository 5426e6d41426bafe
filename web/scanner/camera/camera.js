/** The device's camera, as a frame source that reopens its stream whenever that ends. */

import { Problem } from "../../problem.js";
import { t } from "../../strings/translate.js";
import { keepAwake } from "../../ui/wake-lock.js";
import { captureFrame } from "./capture.js";
import { findPreferredCamera, openTrack, rememberCamera } from "./devices.js";

/**
 * A camera that sends no frame for this many polls is dead, whatever its track says. Polls are
 * counted rather than time, because a page that was suspended or busy has seen no frames either.
 */
const MAX_SILENT_POLLS = 8;
const POLL_MS = 400;
/** Before each attempt to reopen a lost camera. The last one repeats. */
const RETRY_DELAYS_MS = [0, 500, 1000, 2000, 3000];
/** The camera is released once the page has been hidden this long, but not for a brief switch. */
const RELEASE_DELAY_MS = 10_000;

/**
 * @typedef {object} CameraListener
 * @property {(problem: Problem | null, camera: Camera) => void} onLost the stream has ended. There
 *   is a problem if the first attempt to reopen it has failed too.
 * @property {(camera: Camera) => void} onChanged a new stream has sent its first frame, or the list
 *   of devices has changed
 */

export class Camera {
  element = document.createElement("video");
  /** @type {MediaStreamTrack} */
  track;
  #listener;
  #lifetime = new AbortController();
  #observer = new IntersectionObserver((entries) => {
    this.#onScreen = entries[entries.length - 1].isIntersecting;
  });
  #onScreen = false;
  /** @type {number | null} When the newest frame was taken; null once it has been captured. */
  #newFrameMs = null;
  #isStreamNew = true;
  #failures = 0;
  #wake = () => {};
  #cancelFrameRequest = () => {};
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #releaseTimer;

  /** @param {CameraListener} listener */
  static async open(listener) {
    return new Camera(await openTrack(), listener);
  }

  /**
   * @param {MediaStreamTrack} track
   * @param {CameraListener} listener
   */
  constructor(track, listener) {
    this.#listener = listener;
    this.track = track;
    Object.assign(this.element, { muted: true, playsInline: true, autoplay: true });
    this.#attach();
    this.element.setAttribute("aria-label", t("scanner.cameraView"));
    this.#observer.observe(this.element);
    const { signal } = this.#lifetime;
    document.addEventListener("visibilitychange", () => this.#onVisibilityChange(), { signal });
    // A camera can die in the background with no `visibilitychange`.
    addEventListener("pageshow", () => this.#wake(), { signal });
    addEventListener("focus", () => this.#wake(), { signal });
    navigator.mediaDevices.addEventListener("devicechange", () => this.#onDeviceChange(), {
      signal,
    });
    keepAwake(signal);
    this.#onVisibilityChange();
  }

  /** Wait for the next frame, reopening the camera if need be. Resolves with null once closed. */
  async nextFrame() {
    for (let silentPolls = 0; !this.#lifetime.signal.aborted;) {
      if (!document.hidden && this.track.readyState === "ended") {
        await this.#reopen();
        silentPolls = 0;
        continue;
      }
      const frame = document.hidden ? null : this.#captureNewFrame();
      if (frame) return frame;
      const woken = await this.#sleep(POLL_MS);
      // A browser need not report the frames of a video that is hidden or off screen.
      if (document.hidden || !this.#onScreen) silentPolls = 0;
      else if (!woken && ++silentPolls >= MAX_SILENT_POLLS) this.track.stop();
    }
    return null;
  }

  /** Stop showing frames until `nextFrame` is called. */
  pause() {
    this.element.pause();
    this.#cancelFrameRequest();
    this.#newFrameMs = null;
  }

  /**
   * Change to another camera, for this visit and later ones.
   * @param {import("./devices.js").Device} device
   */
  switchTo(device) {
    rememberCamera(device);
    this.#restart();
  }

  close() {
    this.#lifetime.abort();
    this.#observer.disconnect();
    clearTimeout(this.#releaseTimer);
    this.pause();
    this.track.stop();
    this.element.srcObject = null;
    this.#wake();
  }

  #attach() {
    this.#isStreamNew = true;
    this.#newFrameMs = null;
    this.track.onended = this.track.onunmute = () => this.#wake();
    this.element.srcObject = new MediaStream([this.track]);
  }

  /** End the stream, so that `nextFrame` opens a new one. */
  #restart() {
    this.#failures = 0;
    this.track.stop();
    this.#wake();
  }

  /** Capture a frame if a new one has arrived. Otherwise ask to be woken by the next. */
  #captureNewFrame() {
    const frame = this.#newFrameMs === null ? null : captureFrame(this.element, this.#newFrameMs);
    this.#newFrameMs = null;
    if (!frame) this.#requestFrame();
    return frame;
  }

  #requestFrame() {
    const video = this.element;
    // Phones pause a video in the background. If it will not play, `nextFrame` times out.
    if (video.paused) video.play().catch(() => {});
    /** @type {(nowMs: number, metadata?: VideoFrameCallbackMetadata) => void} */
    const onFrame = (nowMs, metadata) => {
      // A muted track's frames are black.
      if (this.track.muted || this.track.readyState === "ended") return;
      this.#newFrameMs = metadata?.captureTime ?? nowMs;
      // Keep watching, since newer frames arrive while one is being searched.
      this.#watchForFrame(onFrame);
      if (this.#isStreamNew) this.#onFirstFrame();
      this.#wake();
    };
    this.#watchForFrame(onFrame);
  }

  /** @param {(nowMs: number, metadata?: VideoFrameCallbackMetadata) => void} onFrame */
  #watchForFrame(onFrame) {
    const video = this.element;
    this.#cancelFrameRequest();
    // Firefox before 132 cannot say when a video has a new picture.
    if (video.requestVideoFrameCallback) {
      const request = video.requestVideoFrameCallback(onFrame);
      this.#cancelFrameRequest = () => video.cancelVideoFrameCallback(request);
    } else {
      const request = requestAnimationFrame(onFrame);
      this.#cancelFrameRequest = () => cancelAnimationFrame(request);
    }
  }

  /** Tell the listener only now: phones report a torch and a zoom only once frames arrive. */
  #onFirstFrame() {
    this.#isStreamNew = false;
    this.#failures = 0;
    this.#listener.onChanged(this);
  }

  async #reopen() {
    const { signal } = this.#lifetime;
    const failures = this.#failures++;
    this.#cancelFrameRequest();
    this.#listener.onLost(failures ? new Problem("camera-ended") : null, this);
    if (failures) {
      await this.#sleep(RETRY_DELAYS_MS[Math.min(failures, RETRY_DELAYS_MS.length - 1)]);
    }
    if (signal.aborted || document.hidden) return;
    try {
      this.track = await openTrack();
    } catch (error) {
      // Do not ask again for a permission that was refused.
      if (/** @type {Problem} */ (error).code === "camera-denied") throw error;
      return;
    }
    if (signal.aborted) this.track.stop();
    else this.#attach();
  }

  #onVisibilityChange() {
    clearTimeout(this.#releaseTimer);
    if (document.hidden) {
      this.pause();
      this.#releaseTimer = setTimeout(() => this.#restart(), RELEASE_DELAY_MS);
    } else {
      this.#requestFrame();
    }
    this.#wake();
  }

  async #onDeviceChange() {
    this.#wake();
    const { track } = this;
    const preferred = await findPreferredCamera(track);
    if (track.readyState === "ended") return;
    if (preferred) this.#restart();
    else if (!this.#isStreamNew) this.#listener.onChanged(this);
  }

  /**
   * Wait for `#wake`, up to a time limit.
   * @param {number} ms
   * @returns {Promise<boolean>} whether it was woken
   */
  #sleep(ms) {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms, false);
      this.#wake = () => {
        clearTimeout(timer);
        resolve(true);
      };
    });
  }
}
