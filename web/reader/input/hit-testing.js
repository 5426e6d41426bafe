/** Finds the page, word, hotspot or mark under a finger. */

import { BADGE_SIZE, pageToScreenScale } from "../../content/paint.js";
import { centre, distance, distanceToRect, minBy } from "../../content/rects.js";

/**
 * @import {TapTarget} from "../pages.js"
 * @typedef {{page: Page, point: Point, pixel: number}} PagePoint a point on a page. `pixel` is the
 *   length of a CSS pixel there, in page units.
 */

/** CSS pixels by which a finger may miss. */
const TOUCH_TOLERANCE = 12;

/**
 * Return the page under or next to a point on the screen, and that point in its coordinates.
 * @param {(Page & {onScreen: ScenePage})[]} pages
 * @param {Point} onScreen
 * @returns {PagePoint | undefined}
 */
export function pagePointAt(pages, onScreen) {
  const points = pages.map((page) => {
    const point = page.onScreen.toPage(...onScreen);
    return { page, point, pixel: 1 / pageToScreenScale(page.onScreen, point) };
  });
  return minBy(
    points,
    (at) => distanceToRect([0, 0, ...at.page.content.size], at.point) / at.pixel,
    TOUCH_TOLERANCE,
  );
}

/**
 * Return the index of the word under or next to a point.
 * @param {PagePoint} spot
 */
export function wordAt({ page, point, pixel }) {
  return page.content.text.nearestWord(point, TOUCH_TOLERANCE * pixel);
}

/**
 * @param {Point[]} line
 * @param {Point} point
 */
function distanceToPolyline(line, [x, y]) {
  return line.reduce((nearest, [ax, ay], i) => {
    const [bx, by] = line[i + 1] ?? line[i];
    const [dx, dy] = [bx - ax, by - ay];
    const share = ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy) || 0;
    const along = Math.min(1, Math.max(0, share));
    return Math.min(nearest, distance([ax + along * dx, ay + along * dy], [x, y]));
  }, Infinity);
}

/**
 * Return what a tap opens: a badge; or else the smallest hotspot or mark that contains the point;
 * or else the nearest one within the tolerance.
 * @param {PagePoint} spot
 * @returns {TapTarget | undefined}
 */
export function tapTargetAt({ page, point, pixel }) {
  const badge = page.badges.find(
    ({ square, hotspot }) =>
      !(hotspot && page.media.rectOf(hotspot)) &&
      !distanceToRect(square, point) &&
      distance(centre(square), point) < BADGE_SIZE * pixel,
  );
  if (badge) return badge;
  /** @param {Rect[]} rects */
  function measure(rects) {
    const rect = minBy(rects, (each) => distanceToRect(each, point)) ?? rects[0];
    return { gap: distanceToRect(rect, point), area: (rect[2] - rect[0]) * (rect[3] - rect[1]) };
  }
  const hotspots = page.content.hotspots.map((hotspot) => {
    const mediaRect = page.media.rectOf(hotspot);
    return { hotspot, ...measure(mediaRect ? [...hotspot.rects, mediaRect] : hotspot.rects) };
  });
  const marks = page.marks.toReversed().map((mark) => {
    if (mark.rects) return { marks: [mark], ...measure(mark.rects) };
    const gap =
      distanceToPolyline(mark.points ?? [], point) -
      (mark.width ?? 0) -
      (TOUCH_TOLERANCE / 3) * pixel;
    return { marks: [mark], gap: Math.max(0, gap), area: 0 };
  });
  const targets = [...hotspots, ...marks];
  const inside = minBy(targets, ({ gap, area }) => (gap ? Infinity : area));
  if (inside) return inside;
  // On a word the tolerance is smaller, but not zero: small print is denser than a finger can aim.
  const isOnWord = page.content.text.nearestWord(point, Number.MIN_VALUE) !== undefined;
  return minBy(
    targets,
    ({ gap }) => gap,
    (isOnWord ? TOUCH_TOLERANCE / 4 : TOUCH_TOLERANCE) * pixel,
  );
}
