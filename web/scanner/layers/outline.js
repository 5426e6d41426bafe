/** The overlay layer that outlines each page in view. */

/** CSS pixels. The dark edge keeps the line visible on white paper. */
const LINE_WIDTH = 4;
const EDGE_WIDTH = 7;
const EDGE_COLOUR = "rgb(0 30 24 / 45%)";

/** @type {import("../stage.js").Layer} */
export const outlineLayer = {
  usesPose: false,
  draw(context, { pages, result }) {
    if (result?.isOriginal) return;
    const { color } = getComputedStyle(context.canvas);
    context.lineJoin = "round";
    for (const { match, path } of pages) {
      const edge = path(match.trim);
      Object.assign(context, { lineWidth: EDGE_WIDTH, strokeStyle: EDGE_COLOUR }).stroke(edge);
      Object.assign(context, { lineWidth: LINE_WIDTH, strokeStyle: color }).stroke(edge);
    }
  },
};
