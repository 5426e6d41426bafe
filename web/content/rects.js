/** Geometry of points and axis-aligned rectangles. */

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * @param {Rect[]} rects at least one
 * @returns {Rect}
 */
export function union(rects) {
  return rects.reduce((a, b) => [
    Math.min(a[0], b[0]),
    Math.min(a[1], b[1]),
    Math.max(a[2], b[2]),
    Math.max(a[3], b[3]),
  ]);
}

/**
 * @param {Point[]} points at least one
 * @returns {Rect}
 */
export function boundingRect(points) {
  return union(points.map(([x, y]) => [x, y, x, y]));
}

/**
 * @param {Rect} rect
 * @returns {Point}
 */
export function centre([left, top, right, bottom]) {
  return [(left + right) / 2, (top + bottom) / 2];
}

/**
 * @param {Rect} rect
 * @returns {Point[]} clockwise from the top left
 */
export function corners([left, top, right, bottom]) {
  return [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
}

/**
 * @param {Rect} rect
 * @param {Point} point
 * @returns {Point} the point itself if it is inside
 */
export function clampToRect([left, top, right, bottom], [x, y]) {
  return [clamp(x, left, right), clamp(y, top, bottom)];
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/**
 * @param {Rect} rect
 * @param {Point} point
 * @returns {number} 0 inside
 */
export function distanceToRect(rect, point) {
  return distance(clampToRect(rect, point), point);
}

/**
 * Return the first item with the smallest measure.
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => number} measure
 * @param {number} [limit] only items that measure less than this count
 * @returns {T | undefined}
 */
export function minBy(items, measure, limit = Infinity) {
  let best;
  for (const item of items) {
    const value = measure(item);
    if (value < limit) [best, limit] = [item, value];
  }
  return best;
}

/**
 * @param {Rect} a
 * @param {Rect} b
 */
export function overlaps(a, b) {
  return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
}

/**
 * @param {Box} box
 * @returns {Rect}
 */
export function boxToRect({ left, top, right, bottom }) {
  return [left, top, right, bottom];
}
