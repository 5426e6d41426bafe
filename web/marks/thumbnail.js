/** A small picture of a drawing. */

import { createSvg } from "../ui/icons.js";
import { union } from "../content/rects.js";
import { boundsOf } from "./format.js";

/** Of the drawing's longer side. */
const MARGIN = 0.08;

/** @param {import("./format.js").Mark[]} strokes of one page */
export function thumbnail(strokes) {
  const [left, top, right, bottom] = union(strokes.map(boundsOf));
  const margin = MARGIN * Math.max(right - left, bottom - top) + (strokes[0].width ?? 0);
  const box = [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin];
  const svg = createSvg("svg", {
    class: "thumbnail",
    viewBox: box.join(" "),
    "aria-hidden": "true",
  });
  for (const { points = [], colour } of strokes) {
    svg.append(createSvg("path", { d: `M${points.join(" ")}h0`, stroke: colour }));
  }
  return svg;
}
