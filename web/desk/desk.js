/**
 * The desk: a simulated camera over a page, as a source of frames. The engine gets only its pixels.
 */

import { Problem } from "../problem.js";
import { isMissingOnHost, siteUrl } from "../site.js";
import { t } from "../strings/translate.js";
import { contextOf } from "../ui/dom.js";
import { clampPose, INITIAL_POSE } from "./pose.js";
import { buildMipmap, renderDesk } from "./render.js";

/**
 * @typedef {object} DeskPage
 * @property {string | (() => Promise<Blob>)} image its address, or a function that renders it
 * @property {string} label
 */

/** A frame's longer side in pixels, as from a 720p camera. */
const FRAME_LONG_SIDE = 1280;
/** Time between frames of a page at rest. The engine spreads its harder attempts over several. */
const IDLE_FRAME_MS = 100;

/**
 * Load a page's image, and return its mipmap levels.
 * @param {DeskPage["image"]} image
 */
export async function loadTexture(image) {
  if (typeof image !== "string") return buildMipmap(await createImageBitmap(await image()));
  const picture = Object.assign(new Image(), { src: siteUrl(image) });
  await picture.decode().catch(async () => {
    throw new Problem((await isMissingOnHost(picture.src)) ? "not-found" : "download", image);
  });
  return buildMipmap(picture);
}

/** Dispatches "change" when the pose changes. */
export class Desk extends EventTarget {
  canvas = Object.assign(document.createElement("canvas"), { tabIndex: 0, className: "desk" });
  pose = INITIAL_POSE;
  #context = contextOf(this.canvas, { alpha: false, willReadFrequently: true });
  #frame = new ImageData(1, 1);
  /** @type {import("./render.js").MipLevel[]} */
  #texture = [];
  /** @type {DeskPage["image"]} */
  #image = "";
  #isDrawScheduled = false;
  /** Whether the canvas has been drawn on since its last frame was taken. */
  #hasNewFrame = false;
  #wake = () => {};

  constructor() {
    super();
    this.canvas.setAttribute("role", "application");
    this.canvas.setAttribute("aria-label", t("desk.picture"));
    new ResizeObserver(() => this.#scheduleDraw()).observe(this.canvas);
  }

  /** @param {Partial<import("./pose.js").Pose>} change */
  move(change) {
    this.pose = clampPose({ ...this.pose, ...change });
    this.#scheduleDraw();
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Put a page on the desk.
   * @param {DeskPage} page
   */
  async showPage({ image }) {
    this.#image = image;
    const texture = await loadTexture(image);
    // Pages may arrive out of order.
    if (image !== this.#image) return;
    this.#texture = texture;
    this.#scheduleDraw();
  }

  /** @returns {import("../scanner/frame-loop.js").FrameSource} */
  source() {
    const nextFrame = async () => {
      await new Promise((resolve) => {
        if (this.#hasNewFrame) return resolve(null);
        this.#wake = () => resolve(null);
        // Through an animation frame, so that a hidden tab makes no frames.
        setTimeout(() => requestAnimationFrame(resolve), IDLE_FRAME_MS);
      });
      this.#hasNewFrame = false;
      return createImageBitmap(this.canvas);
    };
    this.#scheduleDraw();
    return { element: this.canvas, nextFrame, close() {} };
  }

  #scheduleDraw() {
    if (this.#isDrawScheduled) return;
    this.#isDrawScheduled = true;
    requestAnimationFrame(() => {
      this.#isDrawScheduled = false;
      this.#draw();
    });
  }

  #draw() {
    const { clientWidth, clientHeight } = this.canvas;
    if (!clientWidth || !clientHeight || !this.#texture.length) return;
    const scale = FRAME_LONG_SIDE / Math.max(clientWidth, clientHeight);
    const [width, height] = [Math.ceil(clientWidth * scale), Math.ceil(clientHeight * scale)];
    if (width !== this.#frame.width || height !== this.#frame.height) {
      Object.assign(this.canvas, { width, height });
      this.#frame = new ImageData(width, height);
    }
    renderDesk(this.#frame, this.#texture, this.pose);
    this.#context.putImageData(this.#frame, 0, 0);
    this.#hasNewFrame = true;
    this.#wake();
  }
}
