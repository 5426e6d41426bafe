/** A page's words: choosing a run of them, and turning it into text and boxes. */

import { centre, distanceToRect, minBy, union } from "./rects.js";

/**
 * @typedef {{text: string, rect: Rect, line: number, after: string}} Word
 * @typedef {[first: number, last: number]} WordRange of words in reading order, both included
 */

/** Scripts that put no spaces between words, so that a line break means nothing. */
const UNSPACED_SCRIPT =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]/u;
/** A hyphen after a letter; at the end of a line no space follows it. */
const TRAILING_HYPHEN = /(?<=\p{L})[-\u00ad\u2010]$/u;
/** Of a word's thickness: a wider gap parts columns, or holds text that runs the other way. */
const MAX_WORD_GAP = 2;
/** More than the characters of any word in an unspaced script. */
const SEGMENT_CONTEXT = 12;
/** Of a line's height: a wider gap after it, or a step back up the page, ends a paragraph. */
const PARAGRAPH_GAP = 0.9;
/** Of the same: type that differs by more, such as a heading's, does too. */
const MAX_HEIGHT_CHANGE = 0.1;

/**
 * What stands between two words once the lines are joined.
 * @param {Word} word
 * @param {Word} next
 */
function separator(word, next) {
  if (word.after !== "\n") return word.after;
  const runsOn = UNSPACED_SCRIPT.test(word.text.slice(-1)) && UNSPACED_SCRIPT.test(next.text[0]);
  return runsOn || TRAILING_HYPHEN.test(word.text) ? "" : " ";
}

/**
 * @param {Word[]} words
 * @returns {string[]} each with what joins it to the next
 */
function withSeparators(words) {
  return words.map((word, i) => word.text + (words[i + 1] ? separator(word, words[i + 1]) : ""));
}

export class PageText {
  /** @param {Word[]} words in reading order */
  constructor(words) {
    this.words = words;
  }

  /** @returns {string[]} the page's text */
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
   * @param {Rect[]} rects
   * @returns {WordRange?} from the first to the last of the words whose middles they cover
   */
  rangeUnder(rects) {
    /** @param {Word} word */
    const isUnder = (word) => rects.some((rect) => distanceToRect(rect, centre(word.rect)) === 0);
    const first = this.words.findIndex(isUnder);
    return first < 0 ? null : [first, this.words.findLastIndex(isUnder)];
  }

  /**
   * @param {Point} point
   * @param {number} [maxDistance] in page units
   * @returns {number | undefined} the nearest word
   */
  nearestWord(point, maxDistance) {
    return minBy(
      this.words.keys(),
      (index) => distanceToRect(this.words[index].rect, point),
      maxDistance,
    );
  }

  /**
   * The dictionary's word around one of ours, which in Chinese or Japanese is one character.
   * @param {number} index
   * @returns {WordRange}
   */
  wholeWordAt(index) {
    const { words } = this;
    if (!UNSPACED_SCRIPT.test(words[index].text)) {
      // The halves of a word that a line's end has split.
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
    const pieces = withSeparators(words.slice(first, index + SEGMENT_CONTEXT));
    const wordIndices = pieces.flatMap((piece, i) => Array(piece.length).fill(first + i));
    const segments = new Intl.Segmenter([], { granularity: "word" }).segment(pieces.join(""));
    const found = segments.containing(wordIndices.indexOf(index));
    if (!found) return [index, index];
    return [wordIndices[found.index], wordIndices[found.index + found.segment.length - 1]];
  }

  /**
   * @param {WordRange} run
   * @returns {string} with its lines joined
   */
  textOf([first, last]) {
    return withSeparators(this.words.slice(first, last + 1)).join("");
  }

  /**
   * @param {WordRange} run
   * @returns {Rect[]} one for each unbroken stretch of a line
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
 * @param {Rect} a
 * @param {Rect} b
 */
function areAdjacent(a, b) {
  const [across, down] = [0, 1].map((i) => Math.max(a[i] - b[i + 2], b[i] - a[i + 2]));
  return down < 0 ? across < MAX_WORD_GAP * (b[3] - b[1]) : down < MAX_WORD_GAP * (b[2] - b[0]);
}

/**
 * @param {Rect} end of a line
 * @param {Rect} start of the next
 */
function continuesParagraph(end, start) {
  const [height, next] = [end[3] - end[1], start[3] - start[1]];
  const isSameSize = Math.abs(next - height) <= MAX_HEIGHT_CHANGE * height;
  return isSameSize && Math.abs(start[1] - end[3]) <= PARAGRAPH_GAP * height;
}
