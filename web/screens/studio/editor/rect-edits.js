/**
 * Geometry for drawing, moving and resizing a hotspot's rectangle. Lengths are in the page's unit.
 */

import { clamp } from "../../../content/rects.js";

/** A rectangle's shortest side, as a share of the page's longer side: 1.5 mm on A4. */
const MIN_SIDE_SHARE = 0.005;

/**
 * Round to the two decimals that a pack keeps.
 * @param {number[]} sides
 */
const roundRect = (sides) =>
  /** @type {Rect} */ (sides.map((side) => Math.round(side * 100) / 100));

/**
 * Return the rectangle with these opposite corners, kept on the page and large enough to see.
 * @param {Point} a
 * @param {Point} b
 * @param {Point} pageSize
 */
export function rectFromCorners(a, b, pageSize) {
  const [[left, right], [top, bottom]] = pageSize.map((side, axis) => {
    const minSide = Math.min(MIN_SIDE_SHARE * Math.max(...pageSize), side);
    const low = clamp(Math.min(a[axis], b[axis]), 0, side - minSide);
    return [low, clamp(Math.max(a[axis], b[axis]), low + minSide, side)];
  });
  return roundRect([left, top, right, bottom]);
}

/**
 * Move a rectangle, no further than the page's edge.
 * @param {Rect} rect
 * @param {Point} shift
 * @param {Point} pageSize
 */
export function moveRect([left, top, right, bottom], shift, pageSize) {
  const [x, y] = [
    clamp(shift[0], -left, pageSize[0] - right),
    clamp(shift[1], -top, pageSize[1] - bottom),
  ];
  return roundRect([left + x, top + y, right + x, bottom + y]);
}

/**
 * Return the rectangle that covers the same part of a page of another size.
 * @param {Rect} rect
 * @param {Point} fromPageSize
 * @param {Point} toPageSize
 */
export function rescaleRect([left, top, right, bottom], fromPageSize, toPageSize) {
  const [x, y] = [toPageSize[0] / fromPageSize[0], toPageSize[1] / fromPageSize[1]];
  return rectFromCorners([left * x, top * y], [right * x, bottom * y], toPageSize);
}

/**
 * Move one corner of a rectangle.
 * @param {Rect} rect
 * @param {string} corner "nw", "ne", "sw" or "se"; the opposite one stays
 * @param {Point} shift
 * @param {Point} pageSize
 */
export function resizeRect([left, top, right, bottom], corner, [dx, dy], pageSize) {
  const [x, fixedX] = corner.endsWith("w") ? [left, right] : [right, left];
  const [y, fixedY] = corner.startsWith("n") ? [top, bottom] : [bottom, top];
  return rectFromCorners([fixedX, fixedY], [x + dx, y + dy], pageSize);
}
