/**
 * Shows one page of an original, as a scanner's source. It reports the page's position itself, so
 * nothing is recognised, and the overlay layers draw on it as they do on paper.
 *
 * While the page moves, an image of all of it is stretched. Once it stops, the visible part is
 * drawn again at the screen's resolution.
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
 * @typedef {{canvas: HTMLCanvasElement, rect: Rect}} Tile a rendering of part of the page
 * @typedef {PageKey & import("../content/page-content.js").PageInfo & {unit: string}} KnownPage
 */

/** From the last movement until the visible part is drawn again. */
const SHARPEN_DELAY_MS = 120;
/** CSS pixels at the bottom for the row of chips, and as many for the toolbar. */
const ROW_HEIGHT = 58;
/** In a scanner at least this wide and at most this high, those share a row: see scanner.css. */
const LANDSCAPE = { width: 660, height: 480 };
/** In page lengths, for a 3D model's perspective. Zooming changes only the focal length. */
const CAMERA_DISTANCE = 1.5;

/** Safari counts a canvas's memory until the canvas is collected or emptied. */
const releaseTile = (/** @type {Tile?} */ tile) =>
  tile && resize(tile.canvas, { width: 0, height: 0 });

export class PageView {
  element = create("canvas", { className: "original", role: "img" });
  viewport;
  #drawable;
  #scanner;
  #lifetime = new AbortController();
  #sharpening = new AbortController();
  #resizeObserver = new ResizeObserver(() => this.#fit());
  /** @type {Tile?} */
  #fullTile = null;
  /** @type {Tile?} */
  #sharpTile = null;
  /** @type {KnownPage?} */
  #pageInfo = null;
  /** @type {(frame: Size, result: Result) => void} */
  #report = () => {};
  #frame = { width: 1, height: 1 };
  #paintRequest = 0;

  /**
   * @param {Drawable} drawable which this view closes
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
    // Sized for the screen's longer side, so that it is also sharp if the phone is turned.
    const scale = (Math.max(...this.viewport.size) * devicePixelRatio) / Math.max(...size);
    this.#fullTile = await this.#renderTile([0, 0, ...size], scale, this.#lifetime.signal);
    this.#paint();
    this.#resizeObserver.observe(this.#scanner.surface);
  }

  /**
   * Set which page of a pack this is, which lets the overlay layers draw on it.
   * @param {KnownPage} page
   */
  identify(page) {
    this.#pageInfo = page;
    this.#paint();
  }

  /** @type {Viewport["move"]} */
  move(from, to, zoomFactor) {
    this.viewport.coveredHeight = Math.max(
      0,
      this.viewport.size[1] - this.#scanner.scene.clear.bottom,
    );
    this.viewport.move(from, to, zoomFactor);
    this.#onMoved();
  }

  /**
   * Zoom about the centre of the screen.
   * @param {number} zoomFactor
   */
  zoom(zoomFactor) {
    const [width, height] = this.viewport.size;
    this.move([width / 2, height / 2], [width / 2, height / 2], zoomFactor);
  }

  /** @param {(frame: Size, result: Result) => void} report */
  reportPosition(report) {
    this.#report = report;
    this.#paint();
  }

  close() {
    this.#lifetime.abort();
    this.#sharpening.abort();
    this.#resizeObserver.disconnect();
    [this.#fullTile, this.#sharpTile].forEach(releaseTile);
    resize(this.element, { width: 0, height: 0 });
    this.#drawable.close();
  }

  /** Fit the viewport to the scanner's size. */
  #fit() {
    const { clientWidth, clientHeight } = this.#scanner.surface;
    const [width, height] = [clientWidth || 1, clientHeight || 1];
    this.#frame = { width, height };
    const rows = width >= LANDSCAPE.width && height <= LANDSCAPE.height ? 1 : 2;
    this.viewport.resize([width, Math.max(1, height - rows * ROW_HEIGHT)]);
    if (this.#fullTile) this.#onMoved();
  }

  /** Repaint at once from the existing tiles, and schedule a sharp one. */
  #onMoved() {
    this.#paintRequest ||= requestAnimationFrame(() => this.#paint());
    this.#sharpening.abort();
    const { signal } = (this.#sharpening = new AbortController());
    this.element.setAttribute("aria-busy", "true");
    // If that fails or is cancelled, the stretched image stays.
    setTimeout(() => this.#sharpen(signal).catch(() => {}), SHARPEN_DELAY_MS);
  }

  /** @param {AbortSignal} signal */
  async #sharpen(signal) {
    signal.throwIfAborted();
    const { viewport } = this;
    const { width, height } = this.#frame;
    /** @type {Rect} */
    const inView = [...viewport.toPage([0, 0]), ...viewport.toPage([width, height])];
    const tile = await this.#renderTile(inView, viewport.scale * devicePixelRatio, signal);
    releaseTile(this.#sharpTile);
    this.#sharpTile = tile;
    this.#paint();
    this.element.setAttribute("aria-busy", "false");
  }

  /**
   * @param {Rect} rect on the page
   * @param {number} scale pixels to one of its units
   * @param {AbortSignal} signal
   * @returns {Promise<Tile>}
   */
  async #renderTile([left, top, right, bottom], scale, signal) {
    const [width, height] = [right - left, bottom - top].map((side) => Math.ceil(side * scale));
    // pdf.js positions each glyph from its left, whatever the reader's language.
    const canvas = create("canvas", { width, height, dir: "ltr" });
    /** @type {Tile} */
    const tile = { canvas, rect: [left, top, left + width / scale, top + height / scale] };
    try {
      await this.#drawable.draw(canvas, scale, [-left * scale, -top * scale], signal);
      signal.throwIfAborted();
    } catch (error) {
      releaseTile(tile);
      throw error;
    }
    return tile;
  }

  /**
   * Draw the tiles and report the position, so that page and overlay change in the same refresh.
   */
  #paint() {
    cancelAnimationFrame(this.#paintRequest);
    this.#paintRequest = 0;
    if (this.#lifetime.signal.aborted) return;
    const { scale, origin } = this.viewport;
    const ratio = devicePixelRatio;
    const frame = this.#frame;
    const [width, height] = [frame.width, frame.height].map((side) => Math.ceil(side * ratio));
    resize(this.element, { width, height });
    const context = contextOf(this.element);
    context.clearRect(0, 0, width, height);
    context.save();
    context.setTransform(scale * ratio, 0, 0, scale * ratio, origin[0] * ratio, origin[1] * ratio);
    context.beginPath();
    context.rect(0, 0, ...this.#drawable.size);
    context.clip();
    for (const tile of [this.#fullTile, this.#sharpTile]) {
      if (!tile) continue;
      const [left, top, right, bottom] = tile.rect;
      context.drawImage(tile.canvas, left, top, right - left, bottom - top);
    }
    context.restore();
    const focal = CAMERA_DISTANCE * Math.max(...this.#drawable.size) * scale;
    const matches = this.#pageInfo ? [this.#syntheticMatch(this.#pageInfo, focal)] : [];
    this.#report(frame, { matches, ms: 0, reason: null, similar: [], focal, isOriginal: true });
  }

  /**
   * Return the match that a camera would give if it looked straight down at the page.
   * @param {KnownPage} known
   * @param {number} focal in CSS pixels
   * @returns {Match}
   */
  #syntheticMatch({ pack, index, document, title, page, label, size, unit }, focal) {
    // A large image may have been published smaller than it was indexed.
    const scale = (this.viewport.scale * this.#drawable.size[0]) / size[0];
    const [x, y] = this.viewport.origin;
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
