/** Where a page lies on the screen, as it is zoomed and moved. Lengths are in CSS pixels. */

import { clamp } from "../content/rects.js";

/** Around the page, when it is whole or is moved to an edge. */
const MARGIN = 8;
/** The most zoom, in times the whole page; a poster goes on to `MOST_SCALE`. */
const MOST_ZOOM = 12;
/** Pixels to one of the page's units, at which the smallest print is easy to read. */
const MOST_SCALE = 4;

export class Viewport {
  /** Pixels to one of the page's units. */
  scale = 1;
  /** @type {Point} where the page's top left corner is */
  corner = [0, 0];
  /** @type {Point} the part of the screen, from its corner, that a whole page is fitted to */
  room = [1, 1];
  /** Pixels of that room's bottom which a card covers. The page can be moved clear of them. */
  covered = 0;
  #page;

  /** @param {Point} page its size, in its own units */
  constructor(page) {
    this.#page = page;
    this.scale = this.wholeScale;
  }

  /** The scale at which all of the page shows. */
  get wholeScale() {
    return Math.min(...this.room.map((side, i) => Math.max(1, side - 2 * MARGIN) / this.#page[i]));
  }

  get isZoomed() {
    return this.scale > this.wholeScale * 1.001;
  }

  /** @param {Point} room the page keeps its zoom, and its place in the middle */
  resize(room) {
    const zoom = this.scale / this.wholeScale;
    const middle = this.toPage([this.room[0] / 2, this.room[1] / 2]);
    this.room = room;
    this.#put(middle, [room[0] / 2, room[1] / 2], zoom * this.wholeScale);
  }

  /**
   * Take the place that is at `from` to `to`, and zoom about it, as far as the limits allow.
   * @param {Point} from
   * @param {Point} to
   * @param {number} [growth]
   */
  move(from, to, growth = 1) {
    this.#put(this.toPage(from), to, this.scale * growth);
  }

  /**
   * @param {Point} point on the screen
   * @returns {Point}
   */
  toPage([x, y]) {
    return [(x - this.corner[0]) / this.scale, (y - this.corner[1]) / this.scale];
  }

  /**
   * @param {Point} onPage
   * @param {Point} onScreen
   * @param {number} scale
   */
  #put(onPage, onScreen, scale) {
    const whole = this.wholeScale;
    this.scale = clamp(scale, whole, Math.max(MOST_ZOOM * whole, MOST_SCALE));
    const [x, y] = this.room.map((side, i) => {
      const length = this.#page[i] * this.scale;
      const [centred, end] = [(side - length) / 2, side - (i ? this.covered : 0)];
      const wanted = onScreen[i] - onPage[i] * this.scale;
      return clamp(wanted, Math.min(centred, end - MARGIN - length), Math.max(centred, MARGIN));
    });
    this.corner = [x, y];
  }
}
