/** Describing a mark's spot by the print around it, and finding that spot in another edition. */

import { around, centre, distance, gap, least, union } from "../reader/rects.js";
import { fold } from "../reader/text.js";
import { MOST_CHARACTERS } from "./format.js";

/**
 * @import {Anchor, Mark, Point, Rect} from "./format.js"
 * @import {Sheet} from "../reader/sheet.js"
 * @import {PageText, Run} from "../reader/text.js"
 * @typedef {Pick<Mark, "rects" | "points">} Shape
 * @typedef {{score: number, shape: Shape, byText: boolean}} Fit
 */

/** Characters kept on each side of a mark's words: about two lines. */
const CONTEXT = 120;
/** Characters in which they are sought: more, for words that were put in. */
const SOUGHT = 180;
/** Characters of a phrase: two or three words, which unrelated pages seldom share. */
const PHRASE = 12;
/** Phrases kept of a page: enough to tell a share to about a tenth. */
const SKETCH = 32;
/** A page with fewer characters is known by its blobs instead. */
const LEAST_TEXT = 60;
/** Of a mark's context. Less than half, since a page break may now cut off one side. */
const LEAST_CONTEXT = 0.3;
/** Characters of a quote that is its own evidence, with no context. */
const TELLING_QUOTE = 40;
/** Blobs kept: this many nearest the mark, and as many from all over the page. */
const LANDMARKS = 16;
/** Of the page's longer side: a quarter of a millimetre on A4, where 1% of places have a blob. */
const LANDMARK_REACH = 0.001;
/** Of the landmarks; and fewer than LEAST_LANDMARKS prove nothing. */
const LEAST_FOUND = 0.8;
const LEAST_LANDMARKS = 8;

/**
 * FNV-1a hashes of every phrase.
 * @param {string} text
 */
function phrases(text) {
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
function runUnder({ words }, rects) {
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

/**
 * Carry a shape along with the word that it was drawn beside.
 * @param {Shape} shape
 * @param {Rect} from
 * @param {Rect} to
 * @returns {Shape}
 */
function carried({ rects, points }, from, to) {
  const scale = (to[3] - to[1]) / (from[3] - from[1]);
  const zoom = Number.isFinite(scale) && scale > 0 ? scale : 1;
  /** @param {Point} point */
  const move = ([x, y]) => rounded([to[0] + (x - from[0]) * zoom, to[1] + (y - from[1]) * zoom]);
  if (!rects) return { points: points?.map(move) };
  return { rects: rects.map(([l, t, r, b]) => [...move([l, t]), ...move([r, b])]) };
}

/**
 * @param {PageText} text
 * @param {Run} run
 * @returns {Run} with the punctuation that clings to its end, as a selection has it
 */
function withPunctuation({ words }, [first, last]) {
  while (words[last].after === "" && words[last + 1] && !fold(words[last + 1].text)) last++;
  return [first, last];
}

/**
 * @param {Anchor} anchor
 * @param {string} text a page's
 * @param {number} at where the anchor's words start in it
 * @returns {number} the share of the phrases that were on each side of them which still are
 */
function contextShare({ before, words, after }, text, at) {
  const stop = at + words.length;
  const sides = [
    [before, text.slice(Math.max(0, at - SOUGHT), at)],
    [after, text.slice(stop, stop + SOUGHT)],
  ];
  const kept = sides.flatMap((side) => {
    const [old, now] = side.map(phrases);
    return [...old].map((hash) => now.has(hash));
  });
  return kept.length ? kept.filter(Boolean).length / kept.length : 1;
}

/**
 * @param {Mark} mark
 * @param {Anchor} anchor
 * @param {Sheet} sheet
 * @returns {Fit?}
 */
function fitByText(mark, anchor, sheet) {
  const { text } = sheet;
  const { before, words, after, box } = anchor;
  const places = text.offsetsOf(words).flatMap((at) => {
    const touching =
      Number(text.folded.endsWith(before.slice(-PHRASE), at)) +
      Number(text.folded.startsWith(after.slice(0, PHRASE), at + words.length));
    const isTelling = words.length >= TELLING_QUOTE;
    if (!touching && !isTelling) return [];
    const run = text.runAt(at, words.length);
    const [start, stop] = text.spanOf(run);
    if (stop - start !== words.length) return [];
    const share = contextShare(anchor, text.folded, at);
    return isTelling || share >= LEAST_CONTEXT ? { run, score: share + touching } : [];
  });
  const top = places.reduce((best, { score }) => Math.max(best, score), 0);
  const best = least(
    places.filter(({ score }) => score === top),
    ({ run }) => distance(centre(text.words[run[0]].rect), centre(box)),
  );
  if (!best) return null;
  const isQuote = mark.rects && fold(mark.quote ?? "") === words;
  const shape = isQuote
    ? { rects: text.rectsOf(withPunctuation(text, best.run)) }
    : carried(mark.anchor?.made ?? mark, box, text.words[best.run[0]].rect);
  // Slides that add a line each hold all of the one before; the amount of text tells them apart.
  const amounts = [anchor.letters, text.folded.length];
  const likeness = anchor.letters && Math.min(...amounts) / Math.max(...amounts);
  return { score: best.score + shareOn(anchor, [sheet]) * likeness, shape, byText: true };
}

/**
 * @param {Mark} mark
 * @param {Anchor} anchor
 * @param {Sheet} sheet
 * @returns {Fit?}
 */
function fitByBlobs(mark, { landmarks, made }, sheet) {
  const reach = LANDMARK_REACH * Math.max(...sheet.size);
  const found = landmarks.filter((old) => sheet.points.some((now) => distance(old, now) < reach));
  const score = found.length / landmarks.length;
  if (found.length < LEAST_LANDMARKS || score < LEAST_FOUND) return null;
  const { rects, points } = made ?? mark;
  return { score, shape: { rects, points }, byText: false };
}

/**
 * A mark from another program has no anchor, only its place and perhaps its quote.
 * @param {Mark} mark
 * @param {Sheet} sheet
 * @returns {Fit?}
 */
function fitUnanchored(mark, sheet) {
  const { rects, points } = mark;
  const words = fold(mark.quote ?? "");
  if (!rects || !words || !sheet.text.folded) {
    const sameSize = distance(mark.size, sheet.size) < 1;
    const fits = !mark.sha256 && mark.page === sheet.page && sameSize;
    return fits ? { score: 1, shape: { rects, points }, byText: false } : null;
  }
  const runs = sheet.text.find(words);
  const under = runUnder(sheet.text, rects);
  if (under && runs.some(([first, last]) => first <= under[1] && last >= under[0])) {
    return { score: 2, shape: { rects }, byText: false };
  }
  if (runs.length !== 1 || words.length < 2 * PHRASE) return null;
  return { score: 1, shape: { rects: sheet.text.rectsOf(runs[0]) }, byText: false };
}

/**
 * Where a mark would lie on a page of another edition, and how well it fits there.
 * @param {Mark} mark
 * @param {Sheet} sheet
 * @returns {Fit?}
 */
export function fit(mark, sheet) {
  const { anchor } = mark;
  if (!anchor) return fitUnanchored(mark, sheet);
  const hasText = anchor.letters >= LEAST_TEXT && sheet.text.folded;
  return (hasText ? fitByText : fitByBlobs)(mark, anchor, sheet);
}
