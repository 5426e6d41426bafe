/** The reader's marks, drawn on the paper. */

import { boundsOf } from "./format.js";

/** Hexadecimal opacities: the print must stay easy to read under a highlight. */
const HIGHLIGHT_ALPHA = "66";
const NOTE_ALPHA = "40";
/** Of a line's height. */
const UNDERLINE = 0.14;
/** A box this many times as tall as wide is a column of vertical writing. */
const COLUMN = 3;
/** So many letters in a row are wider than they are high, unless they lie on their side. */
const LONG_QUOTE = 4;

/** @type {WeakMap<Mark, Rect>} a mark is replaced, never changed */
const knownBounds = new WeakMap();

/**
 * Vertical writing is marked along its right side.
 * @param {Rect} rect
 * @param {boolean} isLong whether it holds several letters
 * @returns {Rect}
 */
function ruleOf([left, top, right, bottom], isLong) {
  const [width, height] = [right - left, bottom - top];
  const isColumn = height > (isLong ? 1 : COLUMN) * width;
  if (isColumn) return [right, top, right + UNDERLINE * width, bottom];
  return [left, bottom, right, bottom + UNDERLINE * height];
}

/**
 * @param {Brush} brush
 * @param {Mark[]} marks
 */
export function paintMarks(brush, marks) {
  for (const mark of marks) {
    const { kind, colour, rects = [], points, width = 1 } = mark;
    if (points) {
      const bounds = knownBounds.get(mark) ?? boundsOf(mark);
      knownBounds.set(mark, bounds);
      brush.line(points, bounds, colour, width);
    } else if (kind === "underline") {
      const isLong = rects.length === 1 && (mark.quote ?? "").length >= LONG_QUOTE;
      const rules = rects.map((rect) => ruleOf(rect, isLong));
      brush.boxes(rules, { fill: colour });
    } else {
      brush.boxes(rects, { fill: colour + (kind === "note" ? NOTE_ALPHA : HIGHLIGHT_ALPHA) });
    }
  }
}
