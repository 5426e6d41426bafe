/**
 * A page's position and scale on the screen, as it is zoomed and panned. Lengths are CSS pixels.
 */

import { clamp } from "../content/rects.js";

/** Around the page, when all of it is shown or it is panned to an edge. */
const MARGIN = 8;
/** Times `fitScale`. A poster can be zoomed further, up to `READABLE_SCALE`. */
const MAX_ZOOM = 12;
/** Pixels per page unit at which the smallest print is easy to read. */
const READABLE_SCALE = 4;

export class Viewport {
  /** Pixels per page unit. */
  scale = 1;
  /** @type {Point} The position of the page's top left corner. */
  origin = [0, 0];
  /** @type {Point} Of the area that the page is fitted to. */
  size = [1, 1];
  /** How much of that area's bottom a card covers. The page can be panned clear of it. */
  coveredHeight = 0;
  #pageSize;

  /** @param {Point} pageSize in its own units */
  constructor(pageSize) {
    this.#pageSize = pageSize;
    this.scale = this.fitScale;
  }

  /** The scale at which all of the page shows. */
  get fitScale() {
    return Math.min(
      ...this.size.map((side, i) => Math.max(1, side - 2 * MARGIN) / this.#pageSize[i]),
    );
  }

  get isZoomed() {
    return this.scale > this.fitScale * 1.001;
  }

  /**
   * Change the area's size, keeping the zoom and the point at the centre.
   * @param {Point} size
   */
  resize(size) {
    const zoom = this.scale / this.fitScale;
    const middle = this.toPage([this.size[0] / 2, this.size[1] / 2]);
    this.size = size;
    this.#placePoint(middle, [size[0] / 2, size[1] / 2], zoom * this.fitScale);
  }

  /**
   * Pan the point at `from` to `to`, and zoom about it, within the limits.
   * @param {Point} from
   * @param {Point} to
   * @param {number} [zoomFactor]
   */
  move(from, to, zoomFactor = 1) {
    this.#placePoint(this.toPage(from), to, this.scale * zoomFactor);
  }

  /**
   * @param {Point} point on the screen
   * @returns {Point}
   */
  toPage([x, y]) {
    return [(x - this.origin[0]) / this.scale, (y - this.origin[1]) / this.scale];
  }

  /**
   * Set the scale, and put a point of the page at a point of the screen, within the limits.
   * @param {Point} onPage
   * @param {Point} onScreen
   * @param {number} scale
   */
  #placePoint(onPage, onScreen, scale) {
    const fitScale = this.fitScale;
    this.scale = clamp(scale, fitScale, Math.max(MAX_ZOOM * fitScale, READABLE_SCALE));
    const [x, y] = this.size.map((side, i) => {
      const length = this.#pageSize[i] * this.scale;
      const [centredOffset, end] = [(side - length) / 2, side - (i ? this.coveredHeight : 0)];
      const offset = onScreen[i] - onPage[i] * this.scale;
      return clamp(
        offset,
        Math.min(centredOffset, end - MARGIN - length),
        Math.max(centredOffset, MARGIN),
      );
    });
    this.origin = [x, y];
  }
}
