/** Describing a mark's spot by the print around it. */

import { around, centre, distance, gap, least, union } from "../reader/rects.js";
import { fold } from "../reader/text.js";
import { MOST_CHARACTERS } from "./format.js";

/**
 * @import {Anchor, Mark, Point, Rect} from "./format.js"
 * @import {Sheet} from "../reader/sheet.js"
 * @import {PageText, Run} from "../reader/text.js"
 * @typedef {Pick<Mark, "rects" | "points">} Shape
 */

/** Characters kept on each side of a mark's words: about two lines. */
const CONTEXT = 120;
/** Characters of a phrase: two or three words, which unrelated pages seldom share. */
export const PHRASE = 12;
/** Phrases kept of a page: enough to tell a share to about a tenth. */
const SKETCH = 32;
/** Blobs kept: this many nearest the mark, and as many from all over the page. */
const LANDMARKS = 16;

/**
 * FNV-1a hashes of every phrase.
 * @param {string} text
 */
export function phrases(text) {
  /** @type {Set<number>} */
  const hashes = new Set();
  for (let start = 0; start + PHRASE <= text.length; start++) {
    let hash = 0x811c9dc5;
    for (let i = 0; i < PHRASE; i++) hash = Math.imul(hash ^ text.charCodeAt(start + i), 0x1000193);
    hashes.add(hash >>> 0);
  }
  return hashes;
}

/** @type {WeakMap<PageText, Set<number>>} */
const pagePhrases = new WeakMap();

/** @param {Sheet} sheet */
function phrasesOn({ text }) {
  const known = pagePhrases.get(text) ?? phrases(text.folded);
  pagePhrases.set(text, known);
  return known;
}

/**
 * @param {Anchor} anchor
 * @param {Sheet[]} sheets
 * @returns {number} the share of the mark's old page that is on these
 */
export function shareOn({ sketch }, sheets) {
  const found = sketch.filter((hash) => sheets.some((sheet) => phrasesOn(sheet).has(hash)));
  return sketch.length ? found.length / sketch.length : 1;
}

/** @param {Shape} shape */
export function boundsOf({ rects, points = [] }) {
  return rects ? union(rects) : around(points);
}

/**
 * @param {PageText} text
 * @param {Rect[]} rects
 * @returns {Run | undefined} from the first word under them to the last
 */
export function runUnder({ words }, rects) {
  const under = words.map((word) => rects.some((rect) => gap(rect, centre(word.rect)) === 0));
  return under.includes(true) ? [under.indexOf(true), under.lastIndexOf(true)] : undefined;
}

/**
 * @param {Sheet} sheet
 * @param {Shape} shape
 * @returns {Anchor}
 */
export function anchorAt(sheet, shape) {
  const { text, points } = sheet;
  const middle = centre(boundsOf(shape));
  const under = shape.rects && runUnder(text, shape.rects);
  let [start, stop] = under ? text.spanOf(under) : [0, 0];
  if (start === stop && text.folded) {
    const lettered = [...text.words.keys()].filter((index) => fold(text.words[index].text));
    const index = least(lettered, (each) => gap(text.words[each].rect, middle)) ?? 0;
    [start, stop] = text.spanOf([index, index]);
  }
  const near = points.toSorted((a, b) => distance(a, middle) - distance(b, middle));
  const spread = near.filter((_, i) => i % Math.ceil(near.length / LANDMARKS) === 0);
  const landmarks = [...new Set([...near.slice(0, LANDMARKS), ...spread])];
  return {
    before: text.folded.slice(Math.max(0, start - CONTEXT), start),
    words: text.folded.slice(start, stop).slice(0, MOST_CHARACTERS),
    after: text.folded.slice(stop, stop + CONTEXT),
    box: start < stop ? text.words[text.runAt(start, 1)[0]].rect : boundsOf(shape),
    letters: text.folded.length,
    sketch: [...phrasesOn(sheet)].sort((a, b) => a - b).slice(0, SKETCH),
    landmarks: landmarks.map(rounded),
  };
}

/**
 * To a hundredth of a unit, which keeps files short.
 * @param {Point} point
 * @returns {Point}
 */
export function rounded([x, y]) {
  return [Math.round(x * 100) / 100, Math.round(y * 100) / 100];
}
