/** Arrows at the picture's edge, towards things that are just out of view. */

import { badgeImage } from "../../ui/icons.js";
import { drawSprite } from "../../content/paint.js";
import {
  boundingRect,
  centre,
  corners,
  distance,
  clampToRect,
  overlaps,
  boxToRect,
} from "../../content/rects.js";

/**
 * @typedef {{on: ScenePage, rect: Rect, icon: IconName, open(): void}} ArrowTarget
 * @typedef {{at: Point, towards: Point, target: ArrowTarget}} Arrow on the screen
 */

/** Beyond the edge, as a share of the picture's longer side, within which a thing is near. */
const MAX_DISTANCE = 0.75;
/** More would be noise. */
const MAX_ARROWS = 5;
/** CSS pixels: an arrow's disc, how far its tip stands from its middle, and the room for both. */
export const ARROW_SIZE = 30;
const TIP_DISTANCE = 25;
const MARGIN = 28;
/** CSS pixels along the top that the scanner's and the app's own buttons take. */
const TOP_BUTTONS_HEIGHT = 64;

/**
 * @param {Scene} scene
 * @param {ArrowTarget[]} targets
 * @returns {Arrow[]} nearest first, and none over another
 */
export function layOutArrows({ clear }, targets) {
  const view = boxToRect(clear);
  const [left, top, right, bottom] = view;
  /** @type {Rect} */
  const rim = [
    left + MARGIN,
    Math.max(top, TOP_BUTTONS_HEIGHT) + MARGIN,
    right - MARGIN,
    bottom - MARGIN,
  ];
  if (rim[0] > rim[2] || rim[1] > rim[3]) return [];
  const maxDistance = MAX_DISTANCE * Math.max(right - left, bottom - top);
  const near = targets.flatMap((target) => {
    const towards = target.on.toScreen(...centre(target.rect));
    const away = distance(clampToRect(view, towards), towards);
    return away > 0 && away < maxDistance
      ? { at: clampToRect(rim, towards), towards, target, away }
      : [];
  });
  /** @type {Arrow[]} */
  const arrows = [];
  for (const arrow of near.sort((a, b) => a.away - b.away)) {
    if (arrows.some((other) => distance(other.at, arrow.at) < 2 * TIP_DISTANCE)) continue;
    const { on, rect } = arrow.target;
    if (overlaps(boundingRect(corners(rect).map((corner) => on.toScreen(...corner))), view))
      continue;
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
