/** Finding a mark's spot on a page of another edition. */

import { centre, distance, least } from "../reader/rects.js";
import { fold } from "../reader/text.js";
import { PHRASE, phrases, rounded, runUnder, shareOn } from "./anchor.js";

/**
 * @import {Shape} from "./anchor.js"
 * @import {Anchor, Mark, Point, Rect} from "./format.js"
 * @import {Sheet} from "../reader/sheet.js"
 * @import {PageText, Run} from "../reader/text.js"
 * @typedef {{score: number, shape: Shape, byText: boolean}} Fit
 */

/** Characters on each side in which a mark's context is sought, allowing for words that were put in. */
const SOUGHT = 180;
/** A page with fewer characters is known by its blobs instead. */
const LEAST_TEXT = 60;
/** Of a mark's context. Less than half, since a page break may now cut off one side. */
const LEAST_CONTEXT = 0.3;
/** Characters of a quote that is its own evidence, with no context. */
const TELLING_QUOTE = 40;
/** Of the page's longer side: a quarter of a millimetre on A4, where 1% of places have a blob. */
const LANDMARK_REACH = 0.001;
/** Of the landmarks; and fewer than LEAST_LANDMARKS prove nothing. */
const LEAST_FOUND = 0.8;
const LEAST_LANDMARKS = 8;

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
 * @param {number} stop where they end
 * @returns {number} the share of the phrases that were on each side of them which still are
 */
function contextShare({ before, after }, text, at, stop) {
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
 * What is left of a passage that was edited within, or that a page break now splits.
 * @param {Anchor} anchor
 * @param {PageText} text
 * @returns {{run: Run, score: number}[]} from its opening to its close, or as far as it agrees
 */
function remains(anchor, text) {
  const { before, words, after } = anchor;
  const lead = before.slice(-PHRASE);
  const close = words.slice(-PHRASE);
  return text.offsetsOf(lead + words.slice(0, PHRASE)).flatMap((found) => {
    const at = found + lead.length;
    const closing = text.folded.indexOf(close + after.slice(0, PHRASE), at);
    let length = 0;
    while (length < words.length && words[length] === text.folded[at + length]) length++;
    if (closing >= 0 && closing - at < 2 * words.length) length = closing + close.length - at;
    const score = contextShare(anchor, text.folded, at, at + length);
    if (length < PHRASE || score < LEAST_CONTEXT) return [];
    const [first, last] = text.runAt(at, length);
    const endsWord = text.spanOf([first, last])[1] === at + length;
    return { run: [first, endsWord ? last : Math.max(first, last - 1)], score };
  });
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
  const whole = text.offsetsOf(words).flatMap((at) => {
    const stop = at + words.length;
    const touching =
      Number(text.folded.endsWith(before.slice(-PHRASE), at)) +
      Number(text.folded.startsWith(after.slice(0, PHRASE), stop));
    const isTelling = words.length >= TELLING_QUOTE;
    if (!touching && !isTelling) return [];
    const run = text.runAt(at, words.length);
    if (String(text.spanOf(run)) !== String([at, stop])) return [];
    const share = contextShare(anchor, text.folded, at, stop);
    return isTelling || share >= LEAST_CONTEXT ? { run, score: share + touching } : [];
  });
  const places = whole.length ? whole : remains(anchor, text);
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
