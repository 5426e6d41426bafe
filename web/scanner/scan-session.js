/**
 * Scans one source, from its opening to its end: frames go to the engine, and results to the view.
 */

import { engine } from "../engine/client.js";
import { pictureSize } from "../engine/picture.js";
import { Problem } from "../problem.js";
import { t } from "../strings/translate.js";
import { FoundLostEvents } from "./found-lost-events.js";
import { runFrameLoop } from "./frame-loop.js";
import { HintFilter } from "./hint-filter.js";
import { IdleDetector } from "./idle-detector.js";

/** @import {OriginalSource, FrameSource} from "./frame-loop.js" */

/**
 * @typedef {object} SessionHost
 * @property {import("./view.jsx").ScannerView} view
 * @property {() => FindOptions} options returns the options for the next frame
 * @property {(type: string, detail: unknown) => void} emit dispatches one of the scanner's events
 */

/** Of a crashed worker, in a row. Restarting for ever would drain the battery. */
const MAX_RESTARTS = 2;

export class ScanSession {
  #view;
  #host;
  #lifetime = new AbortController();
  #hintFilter = new HintFilter();
  #idleDetector = new IdleDetector();
  #isFirstFrame = true;
  /** @type {FrameSource | OriginalSource | null} Set once it is open. */
  #source = null;
  /** @type {{unfrozen: Promise<void>, unfreeze(): void} | null} Set while the picture is frozen. */
  #freeze = null;
  /** Goes up when the picture is frozen, unfrozen or lost, which makes pending results stale. */
  #generation = 0;
  #restarts = 0;

  /**
   * @param {SourceKind} kind
   * @param {SessionHost} host
   */
  constructor(kind, host) {
    this.kind = kind;
    this.#view = host.view;
    this.#host = host;
    this.foundLost = new FoundLostEvents(host.emit);
  }

  get frozen() {
    return this.#freeze !== null;
  }

  /**
   * Scan until the source ends, fails or is stopped. Failures are shown, not thrown.
   * @param {() => Promise<FrameSource | OriginalSource>} open
   */
  async run(open) {
    const { signal } = this.#lifetime;
    this.#view.clear(this.kind);
    this.#host.emit("paragraph-start", { kind: this.kind });
    try {
      // Load the engine while the browser asks for the camera. Any failure comes again below.
      if (this.kind !== "original") engine.ready().catch(() => {});
      await this.#view.loadStrings();
      if (signal.aborted) return;
      this.#view.showHint(t(this.kind === "camera" ? "scanner.waiting" : "scanner.opening"));
      const source = await open();
      if (signal.aborted) return source.close();
      this.#source = source;
      this.#view.showSource(source.element);
      if ("reportPosition" in source) {
        return source.reportPosition((frame, result) => this.#showStill(frame, result));
      }
      await this.#waitForEngine();
      this.#view.showHint(t(this.kind === "camera" ? "scanner.point" : "common.looking"));
      const processFrame = this.kind === "photo" ? this.#processStill : this.#processVideoFrame;
      await runFrameLoop(() => this.#nextFrame(source), processFrame.bind(this), signal);
    } catch (error) {
      this.#fail(error);
    }
  }

  stop() {
    if (this.#lifetime.signal.aborted) return;
    this.freeze(false);
    this.#lifetime.abort();
    this.#source?.close();
    this.#source = null;
    this.foundLost.clear();
  }

  /**
   * Freeze or unfreeze the picture. This does nothing for a photo, or before the first frame.
   * @param {boolean} on
   */
  freeze(on) {
    if (on === this.frozen || !this.#source || this.kind === "photo") return;
    if (on) {
      if (!this.#view.stage.freeze()) return;
      let unfreeze = () => {};
      const unfrozen = new Promise((resolve) => (unfreeze = () => resolve(undefined)));
      this.#freeze = { unfrozen, unfreeze };
    } else {
      this.#freeze?.unfreeze();
      this.#freeze = null;
      this.#view.stage.unfreeze();
    }
    this.#generation += 1;
    this.#view.set({ frozen: on });
    this.#host.emit("paragraph-freeze", { frozen: on });
    // A frozen picture can be given all the attempts that a video spreads over many frames.
    if (on && !this.#view.stage.scene.pages.length) this.#processFrozenFrame();
  }

  /**
   * Clear the results while the camera is being reopened.
   * @param {Problem | null} problem null during the first attempt
   */
  onCameraLost(problem) {
    if (this.#lifetime.signal.aborted) return;
    this.freeze(false);
    this.#generation += 1;
    this.#isFirstFrame = true;
    this.#hintFilter = new HintFilter();
    this.#view.stage.clearResult();
    this.foundLost.clear();
    this.#view.showHint(problem ? "" : t("scanner.waiting"));
    if (problem && this.#view.showProblem(problem)) this.#host.emit("paragraph-error", problem);
  }

  /**
   * Stop, and show the error.
   * @param {unknown} error
   */
  #fail(error) {
    if (this.#lifetime.signal.aborted) return;
    this.stop();
    const problem = Problem.from(error, "crashed");
    this.#view.clear(this.kind);
    this.#view.showProblem(problem);
    this.#host.emit("paragraph-error", problem);
  }

  /**
   * Return the source's next frame, waiting first while the picture is frozen.
   * @param {FrameSource} source
   */
  async #nextFrame(source) {
    while (this.#freeze) {
      source.pause?.();
      await this.#freeze.unfrozen;
    }
    return source.nextFrame();
  }

  /**
   * Have the engine search a video's frame, and then show that frame with its result.
   * @param {Picture} frame
   * @param {number} time in seconds
   */
  async #processVideoFrame(frame, time) {
    if (this.frozen) return;
    const { needsPose: pose, lacksPose } = this.#view.stage;
    const options = { live: true, time, pose, reset: this.#isFirstFrame, ...this.#host.options() };
    this.#isFirstFrame = false;
    // A pen that is not moving still has to be told when it goes down.
    const mustProcess = options.pen || options.reset || lacksPose;
    const skipIfUnchanged = !mustProcess && this.#idleDetector.allowsSkipping(time);
    const reply = await this.#findPages(frame, { skipIfUnchanged, mayTransfer: true, ...options });
    if (!reply) return;
    const { picture = frame, ...result } = reply;
    if (!result.wasSkipped) this.#view.stage.showVideoFrame(picture, result);
    picture.close();
    this.foundLost.update(result.matches, performance.now());
    if (result.wasSkipped || this.#lifetime.signal.aborted) return;
    this.#idleDetector.update(result, time);
    const { hasOtherCamera } = this.#view.cameraSettings;
    this.#report(result, this.#hintFilter.hintFor(result, performance.now(), hasOtherCamera));
  }

  /** Search the frozen picture as thoroughly as a photo. */
  async #processFrozenFrame() {
    const generation = this.#generation;
    try {
      const frame = await this.#view.stage.copyPicture();
      try {
        if (generation === this.#generation) await this.#processStill(frame);
      } finally {
        frame.close();
      }
    } catch (error) {
      this.#fail(error);
    }
  }

  /**
   * Have the engine search a photo or a frozen frame, and show the result.
   * @param {Picture} frame
   */
  async #processStill(frame) {
    const { debug, focal } = this.#host.options();
    // A photo may be from any camera, so `focal` does not apply. The pose is always asked for,
    // since no later frame could supply it to a layer that is added afterwards.
    const options = { debug, pose: true, ...(this.kind !== "photo" && { focal }) };
    const result = await this.#findPages(frame, options);
    if (result) this.#showStill(pictureSize(frame), result);
  }

  /**
   * @param {Size} frame
   * @param {Result} result
   */
  #showStill(frame, result) {
    this.#view.stage.showStill(frame, result);
    this.foundLost.update(result.matches, performance.now());
    if (this.#lifetime.signal.aborted) return;
    this.#report(result, result.hint ?? "");
  }

  /**
   * Show a result in the status line, and dispatch `paragraph-frame`.
   * @param {Result} result
   * @param {string} hintToShow if there is no match
   */
  #report({ matches, ms, reason, hint, tracked = false, debug, pen }, hintToShow) {
    if (matches.length) this.#view.showMatches(matches);
    else this.#view.showHint(hintToShow);
    const extras = { ...(debug && { debug }), ...(pen && { pen }) };
    this.#host.emit("paragraph-frame", { matches, ms, reason, hint, tracked, ...extras });
  }

  async #waitForEngine() {
    const { signal } = this.#lifetime;
    await engine.ready((progress) => signal.aborted || this.#view.set({ progress }));
    this.#view.set({ searchHost: await engine.call("searchHost") });
    signal.throwIfAborted();
    this.#view.set({ progress: null });
  }

  /**
   * Call the engine, restarting its worker if that has crashed.
   * @param {Picture} frame
   * @param {FindOptions} options
   * @returns {Promise<Result | null>} null if the result has become stale
   */
  async #findPages(frame, options) {
    const { signal } = this.#lifetime;
    const generation = this.#generation;
    for (;;) {
      try {
        // A restart takes seconds, so the reader is also told of a crash between two frames.
        if (engine.hasCrashed) throw new Problem("crashed");
        const result = await engine.find(frame, options);
        this.#restarts = 0;
        if (generation === this.#generation && !signal.aborted) return result;
        result.picture?.close();
        return null;
      } catch (error) {
        const crashed = error instanceof Problem && error.code === "crashed";
        if (!crashed || signal.aborted || this.#restarts++ === MAX_RESTARTS) throw error;
        if (!this.frozen) this.#view.stage.clearResult();
        this.#view.showHint(t("scanner.restarting"));
        await this.#waitForEngine();
        // A video's frame is stale by now, and may have been lost with the worker.
        if (options.live) return null;
      }
    }
  }
}
