/** Arrows at the picture's edge that point to targets just out of view. */

import { drawSprite } from "../../content/paint.js";
import {
  boundingRect,
  boxToRect,
  centre,
  clampToRect,
  corners,
  distance,
  overlaps,
} from "../../content/rects.js";
import { badgeImage } from "../../ui/icons.js";

/**
 * @typedef {{page: ScenePage, rect: Rect, icon: IconName, open(): void}} ArrowTarget
 * @typedef {{at: Point, towards: Point, target: ArrowTarget}} Arrow on the screen
 */

/** How far outside the picture a target may be, as a share of the picture's longer side. */
const MAX_DISTANCE = 0.75;
/** More would be noise. */
const MAX_ARROWS = 5;
/** In CSS pixels: an arrow's disc, its tip's distance from the centre, and the room for both. */
export const ARROW_SIZE = 30;
const TIP_DISTANCE = 25;
const MARGIN = 28;
/** CSS pixels along the top that the scanner's and the app's own buttons take. */
const TOP_BUTTONS_HEIGHT = 64;

/**
 * Return the arrows to draw, nearest target first, with none overlapping another.
 * @param {Scene} scene
 * @param {ArrowTarget[]} targets
 * @returns {Arrow[]}
 */
export function layOutArrows({ clear }, targets) {
  const visible = boxToRect(clear);
  const [left, top, right, bottom] = visible;
  /** @type {Rect} */
  const edge = [
    left + MARGIN,
    Math.max(top, TOP_BUTTONS_HEIGHT) + MARGIN,
    right - MARGIN,
    bottom - MARGIN,
  ];
  if (edge[0] > edge[2] || edge[1] > edge[3]) return [];
  const maxDistance = MAX_DISTANCE * Math.max(right - left, bottom - top);
  const candidates = targets.flatMap((target) => {
    const towards = target.page.toScreen(...centre(target.rect));
    const distanceOutside = distance(clampToRect(visible, towards), towards);
    return distanceOutside > 0 && distanceOutside < maxDistance
      ? { at: clampToRect(edge, towards), towards, target, distanceOutside }
      : [];
  });
  /** @type {Arrow[]} */
  const arrows = [];
  for (const arrow of candidates.sort((a, b) => a.distanceOutside - b.distanceOutside)) {
    if (arrows.some((other) => distance(other.at, arrow.at) < 2 * TIP_DISTANCE)) continue;
    const { page, rect } = arrow.target;
    if (overlaps(boundingRect(corners(rect).map((corner) => page.toScreen(...corner))), visible)) {
      continue;
    }
    if (arrows.push(arrow) === MAX_ARROWS) break;
  }
  return arrows;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Arrow[]} arrows
 * @param {string} colour
 */
export function paintArrows(context, arrows, colour) {
  for (const { at, towards, target } of arrows) {
    context.save();
    context.translate(...at);
    context.rotate(Math.atan2(towards[1] - at[1], towards[0] - at[0]));
    context.beginPath();
    context.moveTo(TIP_DISTANCE, 0);
    context.lineTo(ARROW_SIZE / 2, -TIP_DISTANCE / 3);
    context.lineTo(ARROW_SIZE / 2, TIP_DISTANCE / 3);
    context.closePath();
    const style = { fillStyle: colour, strokeStyle: "#fff", lineWidth: 1.5, globalAlpha: 0.9 };
    Object.assign(context, style).fill();
    context.stroke();
    context.restore();
    drawSprite(context, badgeImage(target.icon, colour, "#fff"), at, ARROW_SIZE);
  }
}
