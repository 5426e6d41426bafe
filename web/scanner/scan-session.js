/** One source, from its opening to its end: frames go to the engine, and results to the view. */

import { engine } from "../engine/client.js";
import { sizeOf } from "../engine/worker/pixels.js";
import { Problem } from "../problem.js";
import { t } from "../strings/translate.js";
import { feed } from "./frame-loop.js";
import { Hints } from "./hint-filter.js";
import { Presence } from "./found-lost-events.js";
import { Rest } from "./idle-detector.js";

/** @import {PlacedSource, Source} from "./frame-loop.js" */

/**
 * @typedef {object} Owner
 * @property {import("./view.jsx").View} view
 * @property {() => FindOptions} options for the next frame
 * @property {(type: string, detail: unknown) => void} emit
 */

/** Restarts in a row before giving up: a fault that returns would drain the battery. */
const MOST_RESTARTS = 2;

export class Run {
  #view;
  #owner;
  #life = new AbortController();
  #hints = new Hints();
  #rest = new Rest();
  #isFirstFrame = true;
  /** @type {Source | PlacedSource | null} once it is open */
  #source = null;
  /** @type {{thawed: Promise<void>, thaw(): void} | null} while frozen */
  #freeze = null;
  /** Counts the times that the picture was frozen or lost: a result from before one is void. */
  #breaks = 0;
  #restarts = 0;

  /**
   * @param {SourceKind} kind
   * @param {Owner} owner
   */
  constructor(kind, owner) {
    this.kind = kind;
    this.#view = owner.view;
    this.#owner = owner;
    this.presence = new Presence(owner.emit);
  }

  get frozen() {
    return this.#freeze !== null;
  }

  /**
   * Scan until the source ends, fails or is stopped. Failures are shown, not thrown.
   * @param {() => Promise<Source | PlacedSource>} open
   */
  async scan(open) {
    const { signal } = this.#life;
    this.#view.clear(this.kind);
    this.#owner.emit("paragraph-start", { kind: this.kind });
    try {
      // The engine loads while the reader decides about the camera. A failure is met again below.
      if (this.kind !== "original") engine.ready().catch(() => {});
      await this.#view.translate();
      if (signal.aborted) return;
      this.#view.showHint(t(this.kind === "camera" ? "scanner.waiting" : "scanner.opening"));
      const source = await open();
      if (signal.aborted) return source.close();
      this.#source = source;
      this.#view.showElement(source.element);
      if ("place" in source) return source.place((frame, result) => this.#showStill(frame, result));
      await this.#waitForEngine();
      this.#view.showHint(t(this.kind === "camera" ? "scanner.point" : "common.looking"));
      const read = this.kind === "photo" ? this.#readStill : this.#readLive;
      await feed(() => this.#next(source), read.bind(this), signal);
    } catch (error) {
      this.#fail(error);
    }
  }

  stop() {
    if (this.#life.signal.aborted) return;
    this.freeze(false);
    this.#life.abort();
    this.#source?.close();
    this.#source = null;
    this.presence.clear();
  }

  /** @param {boolean} on ignored for a photo, and while there is no picture */
  freeze(on) {
    if (on === this.frozen || !this.#source || this.kind === "photo") return;
    if (on) {
      if (!this.#view.stage.freeze()) return;
      let thaw = () => {};
      const thawed = new Promise((resolve) => (thaw = () => resolve(undefined)));
      this.#freeze = { thawed, thaw };
    } else {
      this.#freeze?.thaw();
      this.#freeze = null;
      this.#view.stage.thaw();
    }
    this.#breaks += 1;
    this.#view.set({ frozen: on });
    this.#owner.emit("paragraph-freeze", { frozen: on });
    // A picture that waits can be given all the attempts that a video spreads over frames.
    if (on && !this.#view.stage.scene.pages.length) this.#readFrozen();
  }

  /** @param {Problem | null} problem why the camera cannot be had, or null while it is tried */
  interrupt(problem) {
    if (this.#life.signal.aborted) return;
    this.freeze(false);
    this.#breaks += 1;
    this.#isFirstFrame = true;
    this.#hints = new Hints();
    this.#view.stage.forget();
    this.presence.clear();
    this.#view.showHint(problem ? "" : t("scanner.waiting"));
    if (problem && this.#view.showProblem(problem)) this.#owner.emit("paragraph-error", problem);
  }

  /** @param {unknown} error */
  #fail(error) {
    if (this.#life.signal.aborted) return;
    this.stop();
    const problem = Problem.from(error, "crashed");
    this.#view.clear(this.kind);
    this.#view.showProblem(problem);
    this.#owner.emit("paragraph-error", problem);
  }

  /** @param {Source} source */
  async #next(source) {
    while (this.#freeze) {
      source.pause?.();
      await this.#freeze.thawed;
    }
    return source.next();
  }

  /**
   * @param {Picture} frame
   * @param {number} time in seconds
   */
  async #readLive(frame, time) {
    if (this.frozen) return;
    const { needsPose: pose, lacksPose } = this.#view.stage;
    const options = { live: true, time, pose, reset: this.#isFirstFrame, ...this.#owner.options() };
    this.#isFirstFrame = false;
    // A pen at rest still has to hear that it is down.
    const mustRead = options.pen || options.reset || lacksPose;
    const ifChanged = !mustRead && this.#rest.allowsSkipping(time);
    const answer = await this.#find(frame, { ifChanged, lent: true, ...options });
    if (!answer) return;
    const { picture = frame, ...result } = answer;
    if (!result.unchanged) this.#view.stage.showLive(picture, result);
    picture.close();
    this.presence.see(result.matches, performance.now());
    if (result.unchanged || this.#life.signal.aborted) return;
    this.#rest.note(result, time);
    const { hasChoice } = this.#view.controls;
    this.#report(result, this.#hints.next(result, performance.now(), hasChoice));
  }

  async #readFrozen() {
    const breaks = this.#breaks;
    try {
      const frame = await this.#view.stage.snapshot();
      try {
        if (breaks === this.#breaks) await this.#readStill(frame);
      } finally {
        frame.close();
      }
    } catch (error) {
      this.#fail(error);
    }
  }

  /** @param {Picture} frame */
  async #readStill(frame) {
    const { debug, focal } = this.#owner.options();
    // A photo may be from any camera. Its pose is always given, since no later frame can bring it.
    const options = { debug, pose: true, ...(this.kind !== "photo" && { focal }) };
    const result = await this.#find(frame, options);
    if (result) this.#showStill(sizeOf(frame), result);
  }

  /**
   * @param {Size} frame
   * @param {Result} result
   */
  #showStill(frame, result) {
    this.#view.stage.showStill(frame, result);
    this.presence.see(result.matches, performance.now());
    if (this.#life.signal.aborted) return;
    this.#report(result, result.hint ?? "");
  }

  /**
   * @param {Result} result
   * @param {string} shown for want of a match
   */
  #report({ matches, ms, reason, hint, tracked = false, debug, pen }, shown) {
    if (matches.length) this.#view.showMatches(matches);
    else this.#view.showHint(shown);
    const extras = { ...(debug && { debug }), ...(pen && { pen }) };
    this.#owner.emit("paragraph-frame", { matches, ms, reason, hint, tracked, ...extras });
  }

  async #waitForEngine() {
    const { signal } = this.#life;
    await engine.ready((progress) => signal.aborted || this.#view.set({ progress }));
    this.#view.set({ searchHost: await engine.call("searchHost") });
    signal.throwIfAborted();
    this.#view.set({ progress: null });
  }

  /**
   * @param {Picture} frame
   * @param {FindOptions} options
   * @returns {Promise<Result | null>} null if the picture was frozen, thawed or lost meanwhile
   */
  async #find(frame, options) {
    const { signal } = this.#life;
    const breaks = this.#breaks;
    for (;;) {
      try {
        // A restart takes seconds, so one between two frames is announced too.
        if (engine.hasCrashed) throw new Problem("crashed");
        const result = await engine.find(frame, options);
        this.#restarts = 0;
        if (breaks === this.#breaks && !signal.aborted) return result;
        result.picture?.close();
        return null;
      } catch (error) {
        const crashed = error instanceof Problem && error.code === "crashed";
        if (!crashed || signal.aborted || this.#restarts++ === MOST_RESTARTS) throw error;
        if (!this.frozen) this.#view.stage.forget();
        this.#view.showHint(t("scanner.restarting"));
        await this.#waitForEngine();
        // A video's frame is stale by now, and may have gone with the worker.
        if (options.live) return null;
      }
    }
  }
}
