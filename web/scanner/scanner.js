/** `<paragraph-scanner>`: shows a source, passes its frames to the engine, and reports. */

import { engine } from "../engine/engine.js";
import { Problem } from "../problem.js";
import { openCamera } from "./camera.js";
import { feed } from "./frames.js";
import { openPhoto } from "./photo.js";
import { View } from "./view.js";

/** @import {Source, SourceKind} from "./frames.js" */

/** Restarts for one frame before giving up: a fault that returns would drain the battery. */
const MOST_RESTARTS = 2;

export class Scanner extends HTMLElement {
  #view = new View(this.attachShadow({ mode: "open" }), {
    retry: () => this.#again(),
    camera: () => this.start(),
    freeze: () => this.freeze(!this.#frozen),
    photo: (file) => this.showPhoto(file),
  });
  #run = new AbortController();
  #again = () => this.start();
  #frozen = false;
  /** @type {import("../engine/protocol.js").FindOptions} merged into each frame's options */
  findOptions = {};

  /** Where the frame on show and its pages lie. */
  get scene() {
    return this.#view.stage.scene;
  }

  /** The element over the picture, for a layer's own elements and pointer events. */
  get surface() {
    return this.#view.surface;
  }

  /** The row for a layer's buttons. */
  get toolbar() {
    return this.#view.toolbar;
  }

  /** The place above the status, for a layer's cards. */
  get tray() {
    return this.#view.tray;
  }

  /** Whether the picture is held still by `freeze`. */
  get frozen() {
    return this.#frozen;
  }

  /**
   * @param {import("./stage.js").Layer} layer drawn over every frame, above those added before
   * @returns {() => void} takes it away again
   */
  addLayer(layer) {
    return this.#view.stage.addLayer(layer);
  }

  /** Draw the layers again before the display's next refresh. */
  redraw() {
    this.#view.stage.redraw();
  }

  /** @param {boolean} [on] whether to hold the picture still */
  freeze(on = true) {
    if (on === this.#frozen) return;
    this.#frozen = on;
    this.#view.showFrozen(on);
    if (on) this.#view.stage.freeze();
    else this.#view.stage.thaw();
    this.#emit("paragraph-freeze", { frozen: on });
  }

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
    this.#frozen = false;
    this.#view.clear("none");
    this.#emit("paragraph-stop", null);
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
    this.#frozen = false;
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

    /** @param {ImageBitmap} frame */
    const recognise = async (frame) => {
      if (this.#frozen) return;
      const result = await this.#find(frame, kind !== "photo", signal);
      if (this.#frozen) return;
      if (kind === "photo") this.#view.stage.showStill(frame, result);
      else this.#view.stage.showLive(frame, result);
      if (result.matches.length) this.#view.showMatches(result.matches);
      else this.#view.showHint(result.reason ?? "");
      this.#emit("paragraph-frame", { tracked: false, ...result });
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
        const result = await engine.find(frame, { live, ...this.findOptions });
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
