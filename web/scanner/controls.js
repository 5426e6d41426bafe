/** The controls over the top of the picture: zoom, torch, and the settings. */

import { create, select } from "../ui/dom.js";
import { listCameras } from "./devices.js";

/** @import {Camera} from "./camera.js" */

/**
 * What TypeScript's DOM types lack.
 * @typedef {{torch?: boolean | boolean[], zoom?: {min: number, max: number, step?: number}}} Lens
 * @typedef {{torch?: boolean, zoom?: number}} LensSettings
 */

export const CONTROLS = `
  <div class="controls" part="controls">
    <label class="zoom" hidden>
      <span aria-hidden="true"></span><input type="range" aria-label="Camera zoom">
    </label>
    <button class="torch icon" type="button" aria-label="Torch" aria-pressed="false" hidden>
      <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M13 3 5 13.5h6L10 21l9-11h-6.5z"/></svg>
    </button>
    <button class="more icon" type="button" aria-label="Settings" aria-expanded="false">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d="M4 8h8m5 0h3M4 16h3m5 0h8"/>
        <circle cx="14.5" cy="8" r="2.5"/><circle cx="9.5" cy="16" r="2.5"/>
      </svg>
    </button>
    <div class="settings card" role="group" aria-label="Settings" hidden>
      <label class="picker" hidden>Camera <select></select></label>
      <small class="refused" role="status" hidden>That camera could not be opened.</small>
      <label><input type="checkbox"> Debug view</label>
    </div>
  </div>`;

/** Times the least zoom. Beyond it a camera only enlarges pixels, and the slider gets coarse. */
const MOST_ZOOM = 8;

export class Controls {
  /** Whether there is another camera to choose. */
  hasChoice = false;
  #root;
  /** @type {Camera | null} */
  #camera = null;
  /** @type {LensSettings} what the reader has set, for the camera `#deviceId` */
  #wanted = {};
  /** @type {string | undefined} */
  #deviceId;
  /** @type {string | undefined} the camera that the reader has just picked */
  #picked;
  #applying = Promise.resolve();

  /**
   * @param {HTMLElement} scanner holds the markup of CONTROLS
   * @param {(on: boolean) => void} onDebug
   */
  constructor(scanner, onDebug) {
    this.#root = select(scanner, ".controls", HTMLElement);
    const [more, torch] = [this.#part(".more"), this.#part(".torch")];
    more.onclick = () => this.#openSettings(Boolean(this.#part(".settings").hidden));
    scanner.addEventListener("pointerdown", (event) => {
      if (!event.composedPath().includes(this.#root)) this.#openSettings(false);
    });
    this.#root.onkeydown = (event) => {
      if (event.key !== "Escape" || this.#part(".settings").hidden) return;
      event.stopPropagation();
      this.#openSettings(false);
      more.focus();
    };
    torch.onclick = () => this.#set({ torch: torch.getAttribute("aria-pressed") !== "true" });
    this.#slider.oninput = () => this.#set({ zoom: this.#slider.valueAsNumber });
    this.#checkbox.onchange = () => onDebug(this.#checkbox.checked);
  }

  /** @param {boolean} on */
  showDebug(on) {
    this.#checkbox.checked = on;
  }

  /** @param {Camera | null} camera whose stream or list of devices is new; null for no camera */
  attach(camera) {
    this.#camera = camera;
    const track = camera?.track;
    const deviceId = track?.getSettings().deviceId;
    // A stream that comes back after the background gets its torch and zoom back.
    if (!camera || deviceId !== this.#deviceId) this.#wanted = {};
    this.#deviceId = deviceId;
    this.#part(".refused").hidden = !camera || !this.#picked || this.#picked === deviceId;
    this.#picked = undefined;

    // Firefox before 132 has no `getCapabilities`.
    const { torch, zoom } = /** @type {Lens} */ (track?.getCapabilities?.() ?? {});
    this.#part(".torch").hidden = ![torch].flat().includes(true);
    this.#part(".zoom").hidden = !zoom || zoom.max <= zoom.min;
    if (zoom) {
      const max = zoom.min > 0 ? Math.min(zoom.max, MOST_ZOOM * zoom.min) : zoom.max;
      Object.assign(this.#slider, { min: zoom.min, max, step: zoom.step || "any" });
    }
    this.#set({});
    if (camera) this.offerCameras(camera);
    else this.#part(".picker").hidden = true;
  }

  get #slider() {
    return select(this.#root, "[type=range]", HTMLInputElement);
  }

  get #checkbox() {
    return select(this.#root, "[type=checkbox]", HTMLInputElement);
  }

  /** @param {Camera} camera whose alternatives to list, whether it works or not */
  async offerCameras(camera) {
    this.#camera = camera;
    const devices = await listCameras();
    if (camera !== this.#camera) return;
    this.hasChoice = devices.length > 1;
    this.#part(".picker").hidden = !this.hasChoice;
    const picker = select(this.#root, "select", HTMLSelectElement);
    const options = devices.map(({ deviceId, label }, index) =>
      create("option", { value: deviceId }, label || `Camera ${index + 1}`),
    );
    // Replacing the options would close the list under the reader's finger.
    const isSame = (/** @type {Node} */ option, /** @type {number} */ index) =>
      option.isEqualNode(picker.options[index]);
    if (options.length !== picker.length || !options.every(isSame)) {
      picker.replaceChildren(...options);
    }
    picker.value = camera.track.getSettings().deviceId ?? "";
    picker.onchange = () => {
      this.#picked = picker.value;
      camera.switchTo(devices[picker.selectedIndex]);
    };
  }

  /** @param {LensSettings} change */
  #set(change) {
    const wanted = (this.#wanted = { ...this.#wanted, ...change });
    this.#showLens();
    const track = this.#camera?.track;
    if (!track || !Object.keys(wanted).length) return;
    // A camera takes a while over each change, so a dragged slider's stale ones are left out.
    this.#applying = this.#applying.then(async () => {
      if (wanted !== this.#wanted) return;
      const advanced = Object.entries(wanted).map(([name, value]) => ({ [name]: value }));
      try {
        await track.applyConstraints({ advanced });
      } catch {
        // The controls go back to what the camera really does.
        if (wanted === this.#wanted) this.#wanted = {};
        this.#showLens();
      }
    });
  }

  #showLens() {
    const actual = /** @type {LensSettings} */ (this.#camera?.track.getSettings());
    const { torch = false, zoom = Number(this.#slider.min) } = { ...actual, ...this.#wanted };
    this.#part(".torch").setAttribute("aria-pressed", String(torch));
    this.#slider.valueAsNumber = zoom;
    // Phones count zoom in times, and webcams in per cent or in steps from nought.
    const least = Number(this.#slider.min);
    const times = least >= 100 ? zoom / 100 : zoom;
    this.#part(".zoom span").textContent = least > 0 ? `${times.toFixed(1)}×` : "Zoom";
  }

  /** @param {boolean} open */
  #openSettings(open) {
    this.#part(".settings").hidden = !open;
    this.#part(".more").setAttribute("aria-expanded", String(open));
  }

  /** @param {string} selector */
  #part(selector) {
    return select(this.#root, selector, HTMLElement);
  }
}
