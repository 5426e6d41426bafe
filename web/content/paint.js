/** Draws on a page in perspective. It runs for every frame, so it batches paths and culls. */

import { boundingRect, boxToRect, centre, corners, distance, overlaps } from "./rects.js";

/** @typedef {{fill?: string, edge?: string}} RectStyle */

export const BLUE = "#1a66e0";
export const ORANGE = "#c24a00";
const HOTSPOT_STYLE = { fill: "rgb(40 120 255 / 16%)", edge: "rgb(26 102 224 / 75%)" };
export const SELECTED_STYLE = { fill: "rgb(40 120 255 / 32%)" };
/** CSS pixels. */
const EDGE_WIDTH = 1.5;
export const BADGE_SIZE = 24;
/** Lets a little of the print show through. */
const BADGE_OPACITY = 0.92;

/**
 * Return the CSS pixels per page unit at a point on the page.
 * @param {ScenePage} page
 * @param {Point} point
 * @returns {number}
 */
export function pageToScreenScale({ toScreen }, [x, y]) {
  const here = toScreen(x, y);
  return (distance(here, toScreen(x + 1, y)) + distance(here, toScreen(x, y + 1))) / 2;
}

/** Draws shapes that are given in page coordinates, on one page of one frame. */
export class PagePainter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {ScenePage} page
   * @param {Box} box the visible part of the screen
   */
  constructor(context, page, box) {
    this.context = context;
    this.page = page;
    const onScreen = corners(boxToRect(box));
    const onPage = onScreen.map((corner) => page.toPage(...corner));
    // A screen corner above the paper's horizon does not map to the page and back.
    const isInvertible = onPage.every((at, i) => distance(page.toScreen(...at), onScreen[i]) < 1);
    /** @type {Rect} contains all of the page that is in view */
    this.visibleRect = isInvertible ? boundingRect(onPage) : [0, 0, ...page.match.size];
  }

  /**
   * @param {Rect[]} rects
   * @param {RectStyle} look
   */
  drawRects(rects, { fill, edge }) {
    const { context } = this;
    context.beginPath();
    for (const rect of rects) {
      if (!overlaps(rect, this.visibleRect)) continue;
      this.page.polygon(rect).forEach(([x, y], i) => context[i ? "lineTo" : "moveTo"](x, y));
      context.closePath();
    }
    if (fill) Object.assign(context, { fillStyle: fill }).fill();
    if (edge) Object.assign(context, { strokeStyle: edge, lineWidth: EDGE_WIDTH }).stroke();
  }

  /**
   * Draw a polyline, leaving out points that are less than a pixel from the one before.
   * @param {Point[]} points
   * @param {Rect} bounds of the points
   * @param {string} colour
   * @param {number} width in the page's units
   */
  drawStroke(points, bounds, colour, width) {
    if (!overlaps(bounds, this.visibleRect)) return;
    const { context, page } = this;
    const scale = pageToScreenScale(page, centre(bounds));
    let last = points[0];
    context.beginPath();
    context.moveTo(...page.toScreen(...last));
    points.forEach((point, i) => {
      if (i < points.length - 1 && distance(point, last) * scale < 1) return;
      context.lineTo(...page.toScreen(...(last = point)));
    });
    // A canvas does not draw a line of zero length, so a dot is given a tiny one.
    if (points.length === 1) context.lineTo(...page.toScreen(last[0] + width / 100, last[1]));
    const lineWidth = Math.max(1, width * scale);
    Object.assign(context, { strokeStyle: colour, lineWidth, lineCap: "round", lineJoin: "round" });
    context.stroke();
  }

  /**
   * Draw a badge, upright, at the centre of a square on the page and no larger than it.
   * @param {HTMLCanvasElement} sprite
   * @param {Rect} square
   */
  drawBadge(sprite, square) {
    if (!overlaps(square, this.visibleRect)) return;
    const middle = centre(square);
    const size = Math.min(
      BADGE_SIZE,
      (square[2] - square[0]) * pageToScreenScale(this.page, middle),
    );
    drawSprite(this.context, sprite, this.page.toScreen(...middle), size);
  }
}

/**
 * Draw an image, slightly translucent, centred at a point on the screen.
 * @param {CanvasRenderingContext2D} context
 * @param {HTMLCanvasElement} sprite
 * @param {Point} middle
 * @param {number} size
 */
export function drawSprite(context, sprite, [x, y], size) {
  context.globalAlpha = BADGE_OPACITY;
  context.drawImage(sprite, x - size / 2, y - size / 2, size, size);
  context.globalAlpha = 1;
}

/**
 * @param {PagePainter} painter
 * @param {Hotspot[]} hotspots
 */
export function paintHotspots(painter, hotspots) {
  painter.drawRects(
    hotspots.flatMap((hotspot) => hotspot.rects),
    HOTSPOT_STYLE,
  );
}
