/**
 * One page of an original, as a scanner's source. It says where the page lies rather than have it
 * recognised, and the scanner's layers draw on it as they do on paper.
 *
 * While the page moves, a picture of all of it is stretched. Once it rests, the part in view is
 * drawn again at the screen's own resolution.
 */

import { corners } from "../content/rects.js";
import { contextOf, create, resize } from "../ui/dom.js";
import { Viewport } from "./viewport.js";

/**
 * @typedef {object} Drawable
 * @property {Point} size in its own units
 * @property {(canvas: HTMLCanvasElement, scale: number, offset: Point, signal: AbortSignal) =>
 *   Promise<void>} draw at `scale` pixels to a unit, with the page's corner at `offset`
 * @property {() => void} close
 *
 * @typedef {{canvas: HTMLCanvasElement, rect: Rect}} Patch a picture of a part of the page
 * @typedef {PageKey & import("../content/page-content.js").Print & {unit: string}} KnownPage
 */

/** After the last movement, before the page is drawn sharply. */
const REST_MS = 120;
/** CSS pixels at the bottom for the reader's chips, and as many for its tools. */
const ROW_HEIGHT = 58;
/** In a scanner at least this wide and at most this high, the two share a row: see scanner.css. */
const ON_ITS_SIDE = { width: 660, height: 480 };
/** In lengths of the page: from how far a model on it is seen. A zoom changes only the lens. */
const DISTANCE = 1.5;

/** Safari counts a canvas's memory until the canvas is collected or emptied. */
const release = (/** @type {Patch?} */ patch) =>
  patch && resize(patch.canvas, { width: 0, height: 0 });

export class PageView {
  element = create("canvas", { className: "original", role: "img" });
  viewport;
  #drawable;
  #scanner;
  #life = new AbortController();
  #sharpening = new AbortController();
  #resizes = new ResizeObserver(() => this.#fit());
  /** @type {Patch?} */
  #whole = null;
  /** @type {Patch?} */
  #sharp = null;
  /** @type {KnownPage?} */
  #known = null;
  /** @type {(frame: Size, result: Result) => void} */
  #report = () => {};
  #frame = { width: 1, height: 1 };
  #paintRequest = 0;

  /**
   * @param {Drawable} drawable which it closes
   * @param {Scanner} scanner
   */
  constructor(drawable, scanner) {
    this.#drawable = drawable;
    this.#scanner = scanner;
    this.viewport = new Viewport(drawable.size);
  }

  /** Draw the whole page for the first time. */
  async open() {
    this.#fit();
    const { size } = this.#drawable;
    // As large as if the screen were turned, so that it also bears some zoom.
    const scale = (Math.max(...this.viewport.room) * devicePixelRatio) / Math.max(...size);
    this.#whole = await this.#patch([0, 0, ...size], scale, this.#life.signal);
    this.#paint();
    this.#resizes.observe(this.#scanner.surface);
  }

  /** @param {KnownPage} page as the engine has it, which lets the reader's layers show */
  identify(page) {
    this.#known = page;
    this.#paint();
  }

  /** @type {Viewport["move"]} */
  move(from, to, growth) {
    this.viewport.covered = Math.max(0, this.viewport.room[1] - this.#scanner.scene.clear.bottom);
    this.viewport.move(from, to, growth);
    this.#moved();
  }

  /** @param {number} growth about the middle of the screen */
  zoom(growth) {
    const [width, height] = this.viewport.room;
    this.move([width / 2, height / 2], [width / 2, height / 2], growth);
  }

  /** @param {(frame: Size, result: Result) => void} report */
  place(report) {
    this.#report = report;
    this.#paint();
  }

  close() {
    this.#life.abort();
    this.#sharpening.abort();
    this.#resizes.disconnect();
    [this.#whole, this.#sharp].forEach(release);
    resize(this.element, { width: 0, height: 0 });
    this.#drawable.close();
  }

  #fit() {
    const { clientWidth, clientHeight } = this.#scanner.surface;
    const [width, height] = [clientWidth || 1, clientHeight || 1];
    this.#frame = { width, height };
    const rows = width >= ON_ITS_SIDE.width && height <= ON_ITS_SIDE.height ? 1 : 2;
    this.viewport.resize([width, Math.max(1, height - rows * ROW_HEIGHT)]);
    if (this.#whole) this.#moved();
  }

  #moved() {
    this.#paintRequest ||= requestAnimationFrame(() => this.#paint());
    this.#sharpening.abort();
    const { signal } = (this.#sharpening = new AbortController());
    this.element.setAttribute("aria-busy", "true");
    // If it fails, as it does when it is cancelled, the stretched picture stays.
    setTimeout(() => this.#sharpen(signal).catch(() => {}), REST_MS);
  }

  /** @param {AbortSignal} signal */
  async #sharpen(signal) {
    signal.throwIfAborted();
    const { viewport } = this;
    const { width, height } = this.#frame;
    /** @type {Rect} */
    const inView = [...viewport.toPage([0, 0]), ...viewport.toPage([width, height])];
    const patch = await this.#patch(inView, viewport.scale * devicePixelRatio, signal);
    release(this.#sharp);
    this.#sharp = patch;
    this.#paint();
    this.element.setAttribute("aria-busy", "false");
  }

  /**
   * @param {Rect} rect on the page
   * @param {number} scale pixels to one of its units
   * @param {AbortSignal} signal
   * @returns {Promise<Patch>}
   */
  async #patch([left, top, right, bottom], scale, signal) {
    const [width, height] = [right - left, bottom - top].map((side) => Math.ceil(side * scale));
    // pdf.js sets each glyph from its left, whatever the reader's language.
    const canvas = create("canvas", { width, height, dir: "ltr" });
    /** @type {Patch} */
    const patch = { canvas, rect: [left, top, left + width / scale, top + height / scale] };
    try {
      await this.#drawable.draw(canvas, scale, [-left * scale, -top * scale], signal);
      signal.throwIfAborted();
    } catch (error) {
      release(patch);
      throw error;
    }
    return patch;
  }

  /** The page and the layers over it reach the screen in one refresh. */
  #paint() {
    cancelAnimationFrame(this.#paintRequest);
    this.#paintRequest = 0;
    if (this.#life.signal.aborted) return;
    const { scale, corner } = this.viewport;
    const ratio = devicePixelRatio;
    const frame = this.#frame;
    const [width, height] = [frame.width, frame.height].map((side) => Math.ceil(side * ratio));
    resize(this.element, { width, height });
    const context = contextOf(this.element);
    context.clearRect(0, 0, width, height);
    context.save();
    context.setTransform(scale * ratio, 0, 0, scale * ratio, corner[0] * ratio, corner[1] * ratio);
    context.beginPath();
    context.rect(0, 0, ...this.#drawable.size);
    context.clip();
    for (const patch of [this.#whole, this.#sharp]) {
      if (!patch) continue;
      const [left, top, right, bottom] = patch.rect;
      context.drawImage(patch.canvas, left, top, right - left, bottom - top);
    }
    context.restore();
    const focal = DISTANCE * Math.max(...this.#drawable.size) * scale;
    const matches = this.#known ? [this.#match(this.#known, focal)] : [];
    this.#report(frame, { matches, ms: 0, reason: null, similar: [], focal, placed: true });
  }

  /**
   * @param {KnownPage} known
   * @param {number} focal in CSS pixels
   * @returns {Match} as if a camera looked straight down at the page
   */
  #match({ pack, index, document, title, page, label, size, unit }, focal) {
    // A large picture may have been made smaller than the one that was indexed.
    const scale = (this.viewport.scale * this.#drawable.size[0]) / size[0];
    const [x, y] = this.viewport.corner;
    const { width, height } = this.#frame;
    return {
      ...{ pack, index, document, title, page, label, size, unit },
      ...{ inliers: 0, bend: null, ambiguous: false, alternatives: [], confidence: 1 },
      homography: [
        [scale, 0, x],
        [0, scale, y],
        [0, 0, 1],
      ],
      trim: [0, 0, ...size],
      outline: corners([x, y, x + size[0] * scale, y + size[1] * scale]),
      pose: [
        [1, 0, 0, (x - width / 2) / scale],
        [0, 1, 0, (y - height / 2) / scale],
        [0, 0, 1, focal / scale],
        [0, 0, 0, 1],
      ],
    };
  }
}
