/** A sample page on a desk, as a source of frames. The engine gets its pixels and nothing else. */

import { t } from "../strings/translate.js";
import { contextOf } from "../ui/dom.js";
import { Problem } from "../problem.js";
import { isMissingOnHost, siteUrl } from "../site.js";
import { limited, START } from "./pose.js";
import { render, textureOf } from "./render.js";

/**
 * @typedef {object} DeskPage
 * @property {string | (() => Promise<Blob>)} image its address, or what draws it on demand
 * @property {string} label
 */

/** Pixels, as from a 720p camera. */
const LONG_SIDE = 1280;
/** Time between frames of a page at rest. The engine spreads its harder attempts over several. */
const RESTING_MS = 100;

/** @param {DeskPage["image"]} image */
export async function loadTexture(image) {
  if (typeof image !== "string") return textureOf(await createImageBitmap(await image()));
  const picture = Object.assign(new Image(), { src: siteUrl(image) });
  await picture.decode().catch(async () => {
    throw new Problem((await isMissingOnHost(picture.src)) ? "not-found" : "download", image);
  });
  return textureOf(picture);
}

/** Dispatches "change" when the pose changes. */
export class Desk extends EventTarget {
  canvas = Object.assign(document.createElement("canvas"), { tabIndex: 0, className: "desk" });
  pose = START;
  #context = contextOf(this.canvas, { alpha: false, willReadFrequently: true });
  #frame = new ImageData(1, 1);
  /** @type {import("./render.js").Level[]} */
  #texture = [];
  /** @type {DeskPage["image"]} */
  #image = "";
  #drawing = false;
  /** Whether the canvas has been drawn on since its last frame was taken. */
  #isFresh = false;
  #wake = () => {};

  constructor() {
    super();
    this.canvas.setAttribute("role", "application");
    this.canvas.setAttribute("aria-label", t("desk.picture"));
    new ResizeObserver(() => this.#redraw()).observe(this.canvas);
  }

  /** @param {Partial<import("./pose.js").Pose>} change */
  move(change) {
    this.pose = limited({ ...this.pose, ...change });
    this.#redraw();
    this.dispatchEvent(new Event("change"));
  }

  /** @param {DeskPage} page */
  async lay({ image }) {
    this.#image = image;
    const texture = await loadTexture(image);
    // Pages may arrive out of order.
    if (image !== this.#image) return;
    this.#texture = texture;
    this.#redraw();
  }

  /** @returns {import("../scanner/frame-loop.js").FrameSource} */
  source() {
    const next = async () => {
      await new Promise((resolve) => {
        if (this.#isFresh) return resolve(null);
        this.#wake = () => resolve(null);
        // By way of an animation frame, which a hidden tab does not get.
        setTimeout(() => requestAnimationFrame(resolve), RESTING_MS);
      });
      this.#isFresh = false;
      return createImageBitmap(this.canvas);
    };
    this.#redraw();
    return { element: this.canvas, nextFrame: next, close() {} };
  }

  #redraw() {
    if (this.#drawing) return;
    this.#drawing = true;
    requestAnimationFrame(() => {
      this.#drawing = false;
      this.#draw();
    });
  }

  #draw() {
    const { clientWidth, clientHeight } = this.canvas;
    if (!clientWidth || !clientHeight || !this.#texture.length) return;
    const scale = LONG_SIDE / Math.max(clientWidth, clientHeight);
    const [width, height] = [Math.ceil(clientWidth * scale), Math.ceil(clientHeight * scale)];
    if (width !== this.#frame.width || height !== this.#frame.height) {
      Object.assign(this.canvas, { width, height });
      this.#frame = new ImageData(width, height);
    }
    render(this.#frame, this.#texture, this.pose);
    this.#context.putImageData(this.#frame, 0, 0);
    this.#isFresh = true;
    this.#wake();
  }
}
