/** Draws marks as SVG, in their page's units. */

import { union } from "../content/rects.js";
import { markBounds } from "./format.js";

/**
 * @typedef {Pick<Mark, "colour" | "width" | "points" | "rects"> & {kind?: Mark["kind"]}} Drawable
 */

/** Around a thumbnail, as a share of its longer side. */
const MARGIN = 0.08;

/** @param {Rect} rect */
export const svgRect = ([x, y, right, bottom]) => ({ x, y, width: right - x, height: bottom - y });

/**
 * Return the path data of a polyline. A single point makes a dot.
 * @param {Point[]} points
 */
export const svgPath = (points) => (points.length ? `M${points.join("L")}h0` : "");

/** @param {Drawable} mark */
export function markShapes({ kind = "ink", colour, width = 1, points = [], rects = [] }) {
  if (kind === "ink") {
    return <path class={kind} d={svgPath(points)} stroke={colour} stroke-width={width} />;
  }
  return rects.map(([left, top, right, bottom]) => {
    const from = kind === "underline" ? bottom - (bottom - top) / 12 : top;
    return <rect class={kind} fill={colour} {...svgRect([left, from, right, bottom])} />;
  });
}

/** @param {{strokes: Mark[]}} props a page's */
export function Thumbnail({ strokes }) {
  const { x, y, width, height } = svgRect(union(strokes.map(markBounds)));
  const margin = MARGIN * Math.max(width, height) + (strokes[0].width ?? 0);
  const box = [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
  return (
    <svg class="thumbnail" viewBox={box.join(" ")} aria-hidden="true">
      {strokes.map(markShapes)}
    </svg>
  );
}
