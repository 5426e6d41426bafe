/** What lies under a finger. */

import { BADGE_SIZE, scaleAt } from "../../content/paint.js";
import { centre, distance, gap, least } from "../../content/rects.js";

/**
 * @import {Thing} from "../pages.js"
 * @typedef {{page: Page, point: Point, pixel: number}} Spot `pixel` is a CSS pixel in page units
 */

/** CSS pixels by which a finger may miss. */
const REACH = 12;

/**
 * @param {(Page & {shown: ScenePage})[]} pages
 * @param {Point} onScreen
 * @returns {Spot | undefined}
 */
export function spotAt(pages, onScreen) {
  const spots = pages.map((page) => {
    const point = page.shown.toPage(...onScreen);
    return { page, point, pixel: 1 / scaleAt(page.shown, point) };
  });
  return least(spots, (at) => gap([0, 0, ...at.page.sheet.size], at.point) / at.pixel, REACH);
}

/** @param {Spot} spot */
export function wordAt({ page, point, pixel }) {
  return page.sheet.text.nearest(point, REACH * pixel);
}

/**
 * @param {Point[]} line
 * @param {Point} point
 */
function gapToLine(line, [x, y]) {
  return line.reduce((nearest, [ax, ay], i) => {
    const [bx, by] = line[i + 1] ?? line[i];
    const [dx, dy] = [bx - ax, by - ay];
    const share = ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy) || 0;
    const along = Math.min(1, Math.max(0, share));
    return Math.min(nearest, distance([ax + along * dx, ay + along * dy], [x, y]));
  }, Infinity);
}

/**
 * The topmost thing under a spot: a badge, then the smallest of whatever it is inside; failing
 * that the nearest, unless the spot is squarely on a word.
 * @param {Spot} spot
 * @returns {Thing | undefined}
 */
export function thingAt({ page, point, pixel }) {
  const badge = page.badges.find(
    ({ square, hotspot }) =>
      !(hotspot && page.media.rectOf(hotspot)) &&
      !gap(square, point) &&
      distance(centre(square), point) < BADGE_SIZE * pixel,
  );
  if (badge) return badge;
  /** @param {Rect[]} rects */
  function measure(rects) {
    const rect = least(rects, (each) => gap(each, point)) ?? rects[0];
    return { away: gap(rect, point), area: (rect[2] - rect[0]) * (rect[3] - rect[1]) };
  }
  const hotspots = page.sheet.hotspots.map((hotspot) => {
    const plate = page.media.rectOf(hotspot);
    return { hotspot, ...measure(plate ? [...hotspot.rects, plate] : hotspot.rects) };
  });
  const marks = page.marks.toReversed().map((mark) => {
    if (mark.rects) return { marks: [mark], ...measure(mark.rects) };
    const away = gapToLine(mark.points ?? [], point) - (mark.width ?? 0) - (REACH / 3) * pixel;
    return { marks: [mark], away: Math.max(0, away), area: 0 };
  });
  const things = [...hotspots, ...marks];
  const inside = least(things, ({ away, area }) => (away ? Infinity : area));
  if (inside) return inside;
  // Small print is closer together than a finger can aim, so there a link wins a near miss.
  const isOnWord = page.sheet.text.nearest(point, Number.MIN_VALUE) !== undefined;
  return least(things, ({ away }) => away, (isOnWord ? REACH / 4 : REACH) * pixel);
}
