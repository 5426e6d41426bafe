/** A hotspot's rectangle as it is drawn, moved and resized. All lengths are in the page's unit. */

import { clamp } from "../../../content/rects.js";

/** Of the page's longer side: the least that a side of a rectangle can be, 1.5 mm on A4. */
const LEAST = 0.005;

/** @param {number[]} sides a pack keeps two decimals */
const rounded = (sides) => /** @type {Rect} */ (sides.map((side) => Math.round(side * 100) / 100));

/**
 * The rectangle with these opposite corners, within the page and large enough to see.
 * @param {Point} a
 * @param {Point} b
 * @param {Point} size the page's
 */
export function between(a, b, size) {
  const [[left, right], [top, bottom]] = size.map((side, axis) => {
    const least = Math.min(LEAST * Math.max(...size), side);
    const low = clamp(Math.min(a[axis], b[axis]), 0, side - least);
    return [low, clamp(Math.max(a[axis], b[axis]), low + least, side)];
  });
  return rounded([left, top, right, bottom]);
}

/**
 * @param {Rect} rect
 * @param {Point} shift which stops at the page's edge
 * @param {Point} size the page's
 */
export function moved([left, top, right, bottom], shift, size) {
  const [x, y] = [clamp(shift[0], -left, size[0] - right), clamp(shift[1], -top, size[1] - bottom)];
  return rounded([left + x, top + y, right + x, bottom + y]);
}

/**
 * @param {Rect} rect
 * @param {Point} from its page's size
 * @param {Point} to another page's size
 * @returns the same part of that page
 */
export function rescaled([left, top, right, bottom], from, to) {
  const [x, y] = [to[0] / from[0], to[1] / from[1]];
  return between([left * x, top * y], [right * x, bottom * y], to);
}

/**
 * @param {Rect} rect
 * @param {string} corner "nw", "ne", "sw" or "se"; the opposite one stays
 * @param {Point} shift
 * @param {Point} size the page's
 */
export function resized([left, top, right, bottom], corner, [dx, dy], size) {
  const [x, stayingX] = corner.endsWith("w") ? [left, right] : [right, left];
  const [y, stayingY] = corner.startsWith("n") ? [top, bottom] : [bottom, top];
  return between([stayingX, stayingY], [x + dx, y + dy], size);
}
