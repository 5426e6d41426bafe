/** A page's words: selects ranges of them, and converts a range to text or rectangles. */

import { centre, distanceToRect, minBy, union } from "./rects.js";

/**
 * @typedef {{text: string, rect: Rect, line: number, after: string}} Word
 * @typedef {[first: number, last: number]} WordRange indices of words in reading order, both
 *   included
 */

/** Scripts that put no spaces between words, so that a line break does not stand for one. */
const UNSPACED_SCRIPT =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]/u;
/** A hyphen after a letter. At the end of a line, no space follows it. */
const TRAILING_HYPHEN = /(?<=\p{L})[-\u00ad\u2010]$/u;
/** In word heights. A wider gap separates columns, or holds text that runs the other way. */
const MAX_WORD_GAP = 2;
/**
 * Characters on each side that the segmenter sees: more than any word of an unspaced script has.
 */
const SEGMENT_CONTEXT = 12;
/** In line heights. A wider gap below a line, or a step back up the page, ends a paragraph. */
const PARAGRAPH_GAP = 0.9;
/** A larger relative change in the lines' height, as after a heading, also ends a paragraph. */
const MAX_HEIGHT_CHANGE = 0.1;

/**
 * Return the text between two words once their lines are joined.
 * @param {Word} word
 * @param {Word} next
 */
function separator(word, next) {
  if (word.after !== "\n") return word.after;
  const isUnspaced =
    UNSPACED_SCRIPT.test(word.text.slice(-1)) && UNSPACED_SCRIPT.test(next.text[0]);
  return isUnspaced || TRAILING_HYPHEN.test(word.text) ? "" : " ";
}

/**
 * Return each word's text, followed by its separator from the next.
 * @param {Word[]} words
 * @returns {string[]}
 */
function withSeparators(words) {
  return words.map((word, i) => word.text + (words[i + 1] ? separator(word, words[i + 1]) : ""));
}

export class PageText {
  /** @param {Word[]} words in reading order */
  constructor(words) {
    this.words = words;
  }

  /**
   * Return the page's text, a paragraph at a time.
   * @returns {string[]}
   */
  paragraphs() {
    const paragraphs = [];
    let first = 0;
    for (const [index, { rect, after }] of this.words.entries()) {
      const next = this.words[index + 1]?.rect;
      if (next && (after !== "\n" || continuesParagraph(rect, next))) continue;
      paragraphs.push(this.textOf([first, index]));
      first = index + 1;
    }
    return paragraphs;
  }

  /**
   * Return the range from the first to the last word whose centre is in one of the rectangles.
   * @param {Rect[]} rects
   * @returns {WordRange?}
   */
  rangeUnder(rects) {
    /** @param {Word} word */
    const isUnder = (word) => rects.some((rect) => distanceToRect(rect, centre(word.rect)) === 0);
    const first = this.words.findIndex(isUnder);
    return first < 0 ? null : [first, this.words.findLastIndex(isUnder)];
  }

  /**
   * Return the index of the word nearest to a point.
   * @param {Point} point
   * @param {number} [maxDistance] in page units
   * @returns {number | undefined}
   */
  nearestWord(point, maxDistance) {
    return minBy(
      this.words.keys(),
      (index) => distanceToRect(this.words[index].rect, point),
      maxDistance,
    );
  }

  /**
   * Return the range of the whole word at an index. In Chinese and Japanese, a pack's "word" is one
   * character.
   * @param {number} index
   * @returns {WordRange}
   */
  wholeWordAt(index) {
    const { words } = this;
    if (!UNSPACED_SCRIPT.test(words[index].text)) {
      // Include the other half of a word that is hyphenated across lines.
      const continuesOnNextLine = (/** @type {number} */ i) =>
        words[i]?.after === "" && words[i + 1] && words[i].line !== words[i + 1].line;
      return [
        index - Number(Boolean(continuesOnNextLine(index - 1))),
        index + Number(Boolean(continuesOnNextLine(index))),
      ];
    }
    // Firefox has had a segmenter only since version 125.
    if (!Intl.Segmenter) return [index, index];
    const first = Math.max(0, index - SEGMENT_CONTEXT);
    const texts = withSeparators(words.slice(first, index + SEGMENT_CONTEXT));
    const wordIndices = texts.flatMap((text, i) => Array(text.length).fill(first + i));
    const segments = new Intl.Segmenter([], { granularity: "word" }).segment(texts.join(""));
    const segment = segments.containing(wordIndices.indexOf(index));
    if (!segment) return [index, index];
    return [wordIndices[segment.index], wordIndices[segment.index + segment.segment.length - 1]];
  }

  /**
   * Return a range's text, with its lines joined.
   * @param {WordRange} range
   * @returns {string}
   */
  textOf([first, last]) {
    return withSeparators(this.words.slice(first, last + 1)).join("");
  }

  /**
   * Return a rectangle for each unbroken stretch of a line in a range.
   * @param {WordRange} range
   * @returns {Rect[]}
   */
  rectsOf([first, last]) {
    /** @type {Rect[]} */
    const rects = [];
    for (let index = first; index <= last; index++) {
      const { rect, line } = this.words[index];
      const current =
        index > first && this.words[index - 1].line === line ? rects.at(-1) : undefined;
      if (current && areAdjacent(current, rect)) rects[rects.length - 1] = union([current, rect]);
      else rects.push(rect);
    }
    return rects;
  }
}

/**
 * Whether two words are close enough to share a rectangle, in horizontal or vertical writing.
 * @param {Rect} a
 * @param {Rect} b
 */
function areAdjacent(a, b) {
  const [across, down] = [0, 1].map((i) => Math.max(a[i] - b[i + 2], b[i] - a[i + 2]));
  return down < 0 ? across < MAX_WORD_GAP * (b[3] - b[1]) : down < MAX_WORD_GAP * (b[2] - b[0]);
}

/**
 * Whether a line continues the paragraph of the line before it.
 * @param {Rect} end the last word of that line
 * @param {Rect} start the first word of this one
 */
function continuesParagraph(end, start) {
  const [height, next] = [end[3] - end[1], start[3] - start[1]];
  const isSameSize = Math.abs(next - height) <= MAX_HEIGHT_CHANGE * height;
  return isSameSize && Math.abs(start[1] - end[3]) <= PARAGRAPH_GAP * height;
}
