/** `<paragraph-scanner>`: shows a source, passes its frames to the engine, and reports. */

import { engine } from "../engine/engine.js";
import { Problem } from "../problem.js";
import { openCamera } from "./camera.js";
import { feed } from "./frames.js";
import { Patience } from "./patience.js";
import { openPhoto } from "./photo.js";
import { View } from "./view.js";

/** @import {Source, SourceKind} from "./frames.js" */

/** Restarts for one frame before giving up: a fault that returns would drain the battery. */
const MOST_RESTARTS = 2;

export class Scanner extends HTMLElement {
  #view = new View(this.attachShadow({ mode: "open" }), {
    retry: () => this.#again(),
    camera: () => this.start(),
    photo: (file) => this.showPhoto(file),
  });
  #run = new AbortController();
  #again = () => this.start();

  connectedCallback() {
    if (this.hasAttribute("manual")) this.stop();
    else this.start();
  }

  disconnectedCallback() {
    this.stop();
  }

  /** Open the camera and scan. */
  start() {
    this.show("camera", openCamera);
  }

  /** Release the camera and clear the view. */
  stop() {
    this.#run.abort();
    this.#view.clear("none");
  }

  /** Open the file picker. Browsers allow it only during a tap or click. */
  choosePhoto() {
    this.#view.choosePhoto();
  }

  /** @param {Blob} file an image, to take the camera's place */
  showPhoto(file) {
    this.show("photo", () => openPhoto(file));
  }

  /**
   * Scan a source until it ends, fails or is replaced. Failures are shown, not thrown.
   * @param {SourceKind} kind
   * @param {() => Promise<Source>} open
   */
  async show(kind, open) {
    this.#run.abort();
    const run = (this.#run = new AbortController());
    this.#again = () => this.show(kind, open);
    this.#view.clear(kind);
    this.#view.showHint(kind === "camera" ? "Waiting for the camera…" : "Opening…");
    this.#emit("paragraph-start", { kind });
    try {
      await this.#scan(kind, open, run.signal);
    } catch (error) {
      if (run.signal.aborted) return;
      run.abort();
      const problem = Problem.from(error, "crashed");
      this.#view.clear(kind);
      this.#view.showProblem(problem);
      this.#emit("paragraph-error", problem);
    }
  }

  /**
   * @param {SourceKind} kind
   * @param {() => Promise<Source>} open
   * @param {AbortSignal} signal
   */
  async #scan(kind, open, signal) {
    // The engine loads while the reader decides about the camera. A failure is met again below.
    engine.ready().catch(() => {});
    const source = await open();
    if (signal.aborted) return source.close();
    signal.addEventListener("abort", () => source.close());
    this.#view.showElement(source.element);
    await this.#waitForEngine(signal);
    this.#view.showHint(kind === "camera" ? "Point at a printed page" : "Looking…");

    const patience = new Patience();
    /** @param {ImageBitmap} frame */
    const recognise = async (frame) => {
      const result = await this.#find(frame, kind !== "photo", signal);
      if (patience.accepts(result, performance.now())) {
        const size = { width: frame.width, height: frame.height };
        if (result.matches.length) this.#view.showMatches(result.matches, size);
        else this.#view.showHint(result.reason ?? "");
      }
      this.#emit("paragraph-frame", { ...result, tracked: false });
    };
    await feed(source, recognise, signal);
  }

  /** @param {AbortSignal} signal */
  async #waitForEngine(signal) {
    await engine.ready((progress) => signal.aborted || this.#view.showProgress(progress));
    signal.throwIfAborted();
    this.#view.showProgress(null);
  }

  /**
   * @param {ImageBitmap} frame
   * @param {boolean} live
   * @param {AbortSignal} signal
   */
  async #find(frame, live, signal) {
    for (let restarts = 0; ; restarts++) {
      try {
        const result = await engine.find(frame, { live });
        signal.throwIfAborted();
        if (restarts) this.#view.showHint("Looking…");
        return result;
      } catch (error) {
        const crashed = error instanceof Problem && error.code === "crashed";
        if (!crashed || signal.aborted || restarts === MOST_RESTARTS) throw error;
        this.#view.showHint("The engine stopped. Restarting it…");
        await this.#waitForEngine(signal);
      }
    }
  }

  /**
   * @param {string} type
   * @param {unknown} detail
   */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}
