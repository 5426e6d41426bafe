/** Where a page lies on the screen, as it is zoomed and moved. Lengths are in CSS pixels. */

import { clamp } from "../content/rects.js";

/** Around the page, when it is whole or is moved to an edge. */
const MARGIN = 8;
/** The most zoom, in times the whole page; a poster goes on to `MOST_SCALE`. */
const MAX_ZOOM = 12;
/** Pixels to one of the page's units, at which the smallest print is easy to read. */
const READABLE_SCALE = 4;

export class Viewport {
  /** Pixels to one of the page's units. */
  scale = 1;
  /** @type {Point} where the page's top left corner is */
  origin = [0, 0];
  /** @type {Point} the part of the screen, from its corner, that a whole page is fitted to */
  size = [1, 1];
  /** Pixels of that room's bottom which a card covers. The page can be moved clear of them. */
  coveredHeight = 0;
  #pageSize;

  /** @param {Point} pageSize its size, in its own units */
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

  /** @param {Point} size the page keeps its zoom, and its place in the middle */
  resize(size) {
    const zoom = this.scale / this.fitScale;
    const middle = this.toPage([this.size[0] / 2, this.size[1] / 2]);
    this.size = size;
    this.#placePoint(middle, [size[0] / 2, size[1] / 2], zoom * this.fitScale);
  }

  /**
   * Take the place that is at `from` to `to`, and zoom about it, as far as the limits allow.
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
   * @param {Point} onPage
   * @param {Point} onScreen
   * @param {number} scale
   */
  #placePoint(onPage, onScreen, scale) {
    const fitScale = this.fitScale;
    this.scale = clamp(scale, fitScale, Math.max(MAX_ZOOM * fitScale, READABLE_SCALE));
    const [x, y] = this.size.map((side, i) => {
      const length = this.#pageSize[i] * this.scale;
      const [centred, end] = [(side - length) / 2, side - (i ? this.coveredHeight : 0)];
      const offset = onScreen[i] - onPage[i] * this.scale;
      return clamp(offset, Math.min(centred, end - MARGIN - length), Math.max(centred, MARGIN));
    });
    this.origin = [x, y];
  }
}
