/** The state of the camera's controls: which camera is in use, its torch and its zoom. */

import { listCameras } from "./devices.js";

/** @import {Camera} from "./camera.js" */

/**
 * What TypeScript's DOM types lack.
 * @typedef {{torch?: boolean | boolean[], zoom?: {min: number, max: number, step?: number}}} Lens
 * @typedef {{torch?: boolean, zoom?: number}} LensSettings
 */

/** Times the minimum zoom. Beyond it a camera only enlarges pixels, and the slider gets coarse. */
const MAX_ZOOM = 8;

export class CameraSettings {
  /** @type {import("./devices.js").Device[]} */
  devices = [];
  hasTorch = false;
  /** @type {{min: number, max: number, step: number | "any"}?} */
  zoomRange = null;
  /** Whether the camera that the reader just picked failed to open, so that another is in use. */
  wasRefused = false;
  /** @type {Camera?} */
  #camera = null;
  /** @type {LensSettings} What the reader has set, for the camera `#deviceId`. */
  #requested = {};
  /** @type {string | undefined} */
  #deviceId;
  /** @type {string | undefined} The camera that the reader has just picked, until it opens. */
  #pickedId;
  #applying = Promise.resolve();
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  get hasOtherCamera() {
    return this.devices.length > 1;
  }

  get deviceId() {
    return this.#pickedId ?? this.#camera?.track.getSettings().deviceId ?? "";
  }

  /** @returns {LensSettings} */
  get lens() {
    return {
      .../** @type {LensSettings} */ (this.#camera?.track.getSettings()),
      ...this.#requested,
    };
  }

  /**
   * Read the capabilities of a camera whose stream or device list has changed, or clear them.
   * @param {Camera?} camera
   */
  attach(camera) {
    this.#camera = camera;
    const deviceId = camera?.track.getSettings().deviceId;
    // If the same camera is reopened, as after the background, its torch and zoom are restored.
    if (!camera || deviceId !== this.#deviceId) this.#requested = {};
    this.#deviceId = deviceId;
    this.wasRefused = Boolean(camera && this.#pickedId && this.#pickedId !== deviceId);
    this.#pickedId = undefined;

    // Firefox before 132 has no `getCapabilities`.
    const { torch, zoom } = /** @type {Lens} */ (camera?.track.getCapabilities?.() ?? {});
    this.hasTorch = [torch].flat().includes(true);
    this.zoomRange = null;
    if (zoom && zoom.max > zoom.min) {
      const max = zoom.min > 0 ? Math.min(zoom.max, MAX_ZOOM * zoom.min) : zoom.max;
      this.zoomRange = { min: zoom.min, max, step: zoom.step || "any" };
    }
    if (camera) this.refreshDevices(camera);
    else this.devices = [];
    this.setLens({});
  }

  /**
   * List the cameras that could replace this one, whether or not it works.
   * @param {Camera} camera
   */
  async refreshDevices(camera) {
    this.#camera = camera;
    const devices = await listCameras();
    if (camera !== this.#camera) return;
    this.devices = devices;
    this.#onChange();
  }

  /** @param {number} index in `devices` */
  pick(index) {
    this.#pickedId = this.devices[index].deviceId;
    this.#camera?.switchTo(this.devices[index]);
  }

  /** @param {LensSettings} change */
  setLens(change) {
    const requested = (this.#requested = { ...this.#requested, ...change });
    this.#onChange();
    const track = this.#camera?.track;
    if (!track || !Object.keys(requested).length) return;
    // Each change takes a while, so skip those that a dragged slider has already replaced.
    this.#applying = this.#applying.then(async () => {
      if (requested !== this.#requested) return;
      const advanced = Object.entries(requested).map(([name, value]) => ({ [name]: value }));
      try {
        await track.applyConstraints({ advanced });
      } catch {
        // Show the camera's actual settings again.
        if (requested === this.#requested) this.#requested = {};
        this.#onChange();
      }
    });
  }
}
