/** Places badges on a page so that they cover no word and no other badge. */

import { centre, minBy, overlaps } from "./rects.js";

/** A badge's largest side, as a share of the page's shorter side: a fingertip, on a whole page. */
const MAX_PAGE_SHARE = 0.05;
/** Its largest side in median word heights, since small print is viewed from close up. */
const MAX_WORD_HEIGHTS = 2.5;
/** The distance between the positions that are tried, as a share of a badge's side. */
const SEARCH_STEP = 0.25;

/**
 * Put each badge in its target's top right corner if no word is there, as on a picture. Otherwise
 * put it in the nearest gap on the same line, which for running text is the margin.
 * @param {Rect[]} targets
 * @param {Rect[]} words
 * @param {Point} size of the page
 * @returns {(Rect | undefined)[]} a square for each target, or undefined if its line has no room
 */
export function placeBadges(targets, words, [width, height]) {
  const heights = words.map(([, top, , bottom]) => bottom - top).sort((a, b) => a - b);
  const wordHeight = heights[heights.length >> 1] || Infinity;
  const side = Math.min(MAX_PAGE_SHARE * Math.min(width, height), MAX_WORD_HEIGHTS * wordHeight);
  // Limit the number of positions, which small print on a poster would make huge.
  const step = Math.max(SEARCH_STEP * side, width / 200);
  const occupied = [...words];
  return targets.map((target) => {
    const [middleX, middleY] = centre(target);
    const left = Math.max(target[2] - side, middleX - side / 2);
    const top = Math.max(0, Math.min(target[1], middleY - side / 2));
    const onLine = occupied.filter((other) => overlaps(other, [0, top, width, top + side]));
    /** @type {Rect[]} */
    const squares = [];
    for (let x = left % step; x + side <= width; x += step) {
      squares.push([x, top, x + side, top + side]);
    }
    const free = squares.filter((square) => !onLine.some((other) => overlaps(other, square)));
    const square = minBy(free, ([x]) => Math.abs(x - left));
    if (square) occupied.push(square);
    return square;
  });
}
