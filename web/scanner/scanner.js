/** `<paragraph-scanner>`: its public methods and events. A `ScanSession` does the scanning. */

import { Camera } from "./camera/camera.js";
import { openPhoto } from "./photo.js";
import { ScanSession } from "./scan-session.js";
import { ScannerView } from "./view.jsx";

/** @import {OriginalSource, FrameSource} from "./frame-loop.js" */

export class Scanner extends HTMLElement {
  static observedAttributes = ["debug"];

  /** @type {FindOptions} Merged into each frame's options. */
  findOptions = {};
  #view = new ScannerView(this.attachShadow({ mode: "open" }), {
    retry: () => this.#retry(),
    camera: () => this.start(),
    freeze: () => this.freeze(!this.frozen),
    photo: (file) => this.showPhoto(file),
    debug: (on) => this.toggleAttribute("debug", on),
  });
  /** The element over the picture, for a layer's own elements and pointer events. */
  surface = this.#view.surface;
  /** The row for a layer's buttons. */
  toolbar = this.#view.toolbar;
  /** The place above the status, for a layer's cards. */
  tray = this.#view.tray;
  /** The place in the settings panel for a layer's own settings. */
  settings = this.#view.settings;
  /** @type {ScanSession | null} */
  #session = null;
  #retry = () => this.start();

  /** Where the current frame and its pages are on the screen. */
  get scene() {
    return this.#view.stage.scene;
  }

  /** Whether the picture is held still by `freeze`. */
  get frozen() {
    return this.#session?.frozen ?? false;
  }

  /** Load the reader's language. A layer waits for this before it shows any text. */
  loadStrings() {
    return this.#view.loadStrings();
  }

  /**
   * Whether a page has had its `paragraph-found`, and not yet its `paragraph-lost`.
   * @param {PageKey} page
   */
  isInView(page) {
    return this.#session?.foundLost.isInView(page) ?? false;
  }

  /**
   * Draw an overlay layer over every frame, above the earlier ones. Returns a function that removes
   * it.
   * @param {import("./stage.js").Layer} layer
   * @returns {() => void}
   */
  addLayer(layer) {
    return this.#view.stage.addLayer(layer);
  }

  /** Draw the layers again before the display's next refresh. */
  redraw() {
    this.#view.stage.redraw();
  }

  /** Return a copy of the picture on screen, which the caller must close. */
  copyPicture() {
    return this.#view.stage.copyPicture();
  }

  /** @param {boolean} [on] whether to hold the picture still */
  freeze(on = true) {
    this.#session?.freeze(on);
  }

  connectedCallback() {
    // If this fails, it fails again when a scan starts, and is shown then.
    this.#view.loadStrings().catch(() => {});
    if (this.hasAttribute("manual")) this.stop();
    else this.start();
  }

  disconnectedCallback() {
    this.stop();
  }

  attributeChangedCallback() {
    const on = this.hasAttribute("debug");
    this.#view.showDebug(on);
    // The picture on screen was searched without the debug data.
    if (on && this.#session?.kind === "photo") this.#retry();
    else if (on) this.freeze(false);
  }

  /** Open the camera and scan. */
  start() {
    this.scanSource("camera", () => {
      const session = this.#session;
      return Camera.open({
        onLost: (problem, camera) => {
          session?.onCameraLost(problem);
          // If a camera opens but sends no frames, the reader must still be able to choose another.
          if (problem) this.#view.cameraSettings.refreshDevices(camera);
        },
        onChanged: (camera) => this.#view.showCamera(camera),
      });
    });
  }

  /** Release the camera and clear the view. */
  stop() {
    this.#session?.stop();
    this.#session = null;
    this.#view.clear("none");
    this.#emit("paragraph-stop", null);
  }

  /** Open the file picker. Browsers allow it only during a tap or click. */
  choosePhoto() {
    this.#view.choosePhoto();
  }

  /**
   * Scan an image file in place of the camera.
   * @param {Blob} file
   */
  showPhoto(file) {
    this.scanSource("photo", () => openPhoto(file));
  }

  /**
   * Scan a source until it ends, fails or is replaced. Failures are shown, not thrown.
   * @param {SourceKind} kind
   * @param {() => Promise<FrameSource | OriginalSource>} open
   */
  async scanSource(kind, open) {
    this.#session?.stop();
    this.#retry = () => this.scanSource(kind, open);
    this.#session = new ScanSession(kind, {
      view: this.#view,
      options: () => ({ debug: this.hasAttribute("debug"), ...this.findOptions }),
      emit: (type, detail) => this.#emit(type, detail),
    });
    await this.#session.run(open);
  }

  /**
   * @param {string} type
   * @param {unknown} detail
   */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}
