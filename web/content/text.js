/** A page's words: choosing a run of them, and turning it into text and boxes. */

import { centre, gap, least, union } from "./rects.js";

/**
 * @typedef {{text: string, rect: Rect, line: number, after: string}} Word
 * @typedef {[first: number, last: number]} WordRun of words in reading order, both included
 */

/** Scripts that put no spaces between words, so that a line break means nothing. */
const IS_UNSPACED =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]/u;
/** A hyphen after a letter; at the end of a line no space follows it. */
const HYPHEN = /(?<=\p{L})[-\u00ad\u2010]$/u;
/** Of a word's thickness: a wider gap parts columns, or holds text that runs the other way. */
const WIDEST_SPACE = 2;
/** More than the characters of any word in an unspaced script. */
const SEGMENT_REACH = 12;
/** Of a line's height: a wider gap after it, or a step back up the page, ends a paragraph. */
const PARAGRAPH_GAP = 0.9;
/** Of the same: type that differs by more, such as a heading's, does too. */
const OTHER_TYPE = 0.1;

/**
 * What stands between two words once the lines are joined.
 * @param {Word} word
 * @param {Word} next
 */
function joint(word, next) {
  if (word.after !== "\n") return word.after;
  const runsOn = IS_UNSPACED.test(word.text.slice(-1)) && IS_UNSPACED.test(next.text[0]);
  return runsOn || HYPHEN.test(word.text) ? "" : " ";
}

/**
 * @param {Word[]} words
 * @returns {string[]} each with what joins it to the next
 */
function piecesOf(words) {
  return words.map((word, i) => word.text + (words[i + 1] ? joint(word, words[i + 1]) : ""));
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
      if (next && (after !== "\n" || continues(rect, next))) continue;
      paragraphs.push(this.textOf([first, index]));
      first = index + 1;
    }
    return paragraphs;
  }

  /**
   * @param {Rect[]} rects
   * @returns {WordRun?} from the first to the last of the words whose middles they cover
   */
  runUnder(rects) {
    /** @param {Word} word */
    const isUnder = (word) => rects.some((rect) => gap(rect, centre(word.rect)) === 0);
    const first = this.words.findIndex(isUnder);
    return first < 0 ? null : [first, this.words.findLastIndex(isUnder)];
  }

  /**
   * @param {Point} point
   * @param {number} [reach] in page units
   * @returns {number | undefined} the nearest word
   */
  nearest(point, reach) {
    return least(this.words.keys(), (index) => gap(this.words[index].rect, point), reach);
  }

  /**
   * The dictionary's word around one of ours, which in Chinese or Japanese is one character.
   * @param {number} index
   * @returns {WordRun}
   */
  wholeWord(index) {
    const { words } = this;
    if (!IS_UNSPACED.test(words[index].text)) {
      // The halves of a word that a line's end has split.
      const joined = (/** @type {number} */ i) =>
        words[i]?.after === "" && words[i + 1] && words[i].line !== words[i + 1].line;
      return [index - Number(Boolean(joined(index - 1))), index + Number(Boolean(joined(index)))];
    }
    // Firefox has had a segmenter only since version 125.
    if (!Intl.Segmenter) return [index, index];
    const first = Math.max(0, index - SEGMENT_REACH);
    const pieces = piecesOf(words.slice(first, index + SEGMENT_REACH));
    const owners = pieces.flatMap((piece, i) => Array(piece.length).fill(first + i));
    const segments = new Intl.Segmenter([], { granularity: "word" }).segment(pieces.join(""));
    const found = segments.containing(owners.indexOf(index));
    if (!found) return [index, index];
    return [owners[found.index], owners[found.index + found.segment.length - 1]];
  }

  /**
   * @param {WordRun} run
   * @returns {string} with its lines joined
   */
  textOf([first, last]) {
    return piecesOf(this.words.slice(first, last + 1)).join("");
  }

  /**
   * @param {WordRun} run
   * @returns {Rect[]} one for each unbroken stretch of a line
   */
  rectsOf([first, last]) {
    /** @type {Rect[]} */
    const rects = [];
    for (let index = first; index <= last; index++) {
      const { rect, line } = this.words[index];
      const open = index > first && this.words[index - 1].line === line ? rects.at(-1) : undefined;
      if (open && adjoins(open, rect)) rects[rects.length - 1] = union([open, rect]);
      else rects.push(rect);
    }
    return rects;
  }
}

/**
 * @param {Rect} a
 * @param {Rect} b
 */
function adjoins(a, b) {
  const [across, down] = [0, 1].map((i) => Math.max(a[i] - b[i + 2], b[i] - a[i + 2]));
  return down < 0 ? across < WIDEST_SPACE * (b[3] - b[1]) : down < WIDEST_SPACE * (b[2] - b[0]);
}

/**
 * @param {Rect} end of a line
 * @param {Rect} start of the next
 */
function continues(end, start) {
  const [height, next] = [end[3] - end[1], start[3] - start[1]];
  const isLike = Math.abs(next - height) <= OTHER_TYPE * height;
  return isLike && Math.abs(start[1] - end[3]) <= PARAGRAPH_GAP * height;
}
