/** Draws the reader's marks on a page. */

import { markBounds } from "./format.js";

/** Hexadecimal opacities: the print must stay easy to read under a highlight. */
const HIGHLIGHT_ALPHA = "66";
const NOTE_ALPHA = "40";
/** As a share of the line's height. */
const UNDERLINE_THICKNESS = 0.14;
/** A box this many times as tall as wide is a column of vertical writing. */
const MIN_COLUMN_ASPECT = 3;
/** This many letters in a row are wider than they are tall, unless they run vertically. */
const MIN_LONG_QUOTE = 4;

/** @type {WeakMap<Mark, Rect>} Safe because a mark is replaced, never mutated. */
const boundsCache = new WeakMap();

/**
 * Return the rectangle of a line's underline. For vertical writing it is on the right.
 * @param {Rect} rect
 * @param {boolean} isLong whether it holds several letters
 * @returns {Rect}
 */
function underlineRect([left, top, right, bottom], isLong) {
  const [width, height] = [right - left, bottom - top];
  const isColumn = height > (isLong ? 1 : MIN_COLUMN_ASPECT) * width;
  if (isColumn) return [right, top, right + UNDERLINE_THICKNESS * width, bottom];
  return [left, bottom, right, bottom + UNDERLINE_THICKNESS * height];
}

/**
 * @param {PagePainter} painter
 * @param {Mark[]} marks
 */
export function paintMarks(painter, marks) {
  for (const mark of marks) {
    const { kind, colour, rects = [], points, width = 1 } = mark;
    if (points) {
      const bounds = boundsCache.get(mark) ?? markBounds(mark);
      boundsCache.set(mark, bounds);
      painter.drawStroke(points, bounds, colour, width);
    } else if (kind === "underline") {
      const isLong = rects.length === 1 && (mark.quote ?? "").length >= MIN_LONG_QUOTE;
      const underlines = rects.map((rect) => underlineRect(rect, isLong));
      painter.drawRects(underlines, { fill: colour });
    } else {
      painter.drawRects(rects, { fill: colour + (kind === "note" ? NOTE_ALPHA : HIGHLIGHT_ALPHA) });
    }
  }
}
