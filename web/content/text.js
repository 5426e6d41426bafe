/** A page's words: searching them, and turning a run of them into text and boxes. */

import { gap, least, union } from "./rects.js";

/**
 * @import {Point, Rect} from "../marks/format.js"
 * @typedef {{text: string, rect: Rect, line: number, after: string}} Word
 * @typedef {[first: number, last: number]} Run of words in reading order, both included
 */

/** Accents, Hebrew points, Arabic vowels and the tatweel: people search without them. */
const OPTIONAL_SIGNS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\u0670|\u0640/g;
/** Scripts that put no spaces between words, so that a line break means nothing. */
const UNSPACED =
  "[\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Mymr}]";
const IS_UNSPACED = new RegExp(UNSPACED, "u");
const SPACE_BY_UNSPACED = new RegExp(`(?<=${UNSPACED}) | (?=${UNSPACED})`, "gu");
/** A hyphen after a letter; at the end of a line no space follows it. */
const HYPHEN = /(?<=\p{L})[-\u00ad\u2010]$/u;
/** Of a word's thickness: a wider gap parts columns, or holds text that runs the other way. */
const WIDEST_SPACE = 2;
/** More than the characters of any word in an unspaced script. */
const SEGMENT_REACH = 12;

/**
 * Text as it is compared: without case, accents, ligatures or punctuation.
 * @param {string} text
 */
export function fold(text) {
  const plain = text.normalize("NFKD").replace(OPTIONAL_SIGNS, "").normalize("NFC");
  const letters = plain.toLowerCase().replaceAll("ς", "σ").replaceAll("ß", "ss");
  const spaced = letters.replace(/[^\p{L}\p{N}\p{M}\s]/gu, "").replace(/\s+/g, " ");
  return spaced.trim().replace(SPACE_BY_UNSPACED, "");
}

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
  /** All the words, as `fold` gives them. */
  folded = "";
  /** @type {number[]} for each character of `folded`, its word */
  #owners = [];

  /** @param {Word[]} words in reading order */
  constructor(words) {
    this.words = words;
    let [spaced, previous] = [false, ""];
    words.forEach((word, index) => {
      spaced ||= index > 0 && joint(words[index - 1], word) !== "";
      const own = fold(word.text);
      if (!own) return;
      const parted = spaced && previous && !IS_UNSPACED.test(previous.slice(-1) + own[0]);
      const added = parted ? ` ${own}` : own;
      this.folded += added;
      for (let i = 0; i < added.length; i++) this.#owners.push(index);
      [spaced, previous] = [false, own];
    });
  }

  /**
   * @param {string} folded
   * @returns {number[]} where it starts in `this.folded`
   */
  offsetsOf(folded) {
    const offsets = [];
    let at = folded ? this.folded.indexOf(folded) : -1;
    for (; at >= 0; at = this.folded.indexOf(folded, at + folded.length)) offsets.push(at);
    return offsets;
  }

  /**
   * @param {number} start in `folded`
   * @param {number} length at least 1
   * @returns {Run}
   */
  runAt(start, length) {
    return [this.#owners[start], this.#owners[start + length - 1]];
  }

  /**
   * @param {Run} run
   * @returns {[start: number, stop: number]} in `folded`; equal for bare punctuation
   */
  spanOf([first, last]) {
    const stop = this.#owners.findLastIndex((owner) => owner <= last) + 1;
    const start = this.#owners.findLastIndex((owner) => owner < first) + 1;
    return [start < stop && this.folded[start] === " " ? start + 1 : start, stop];
  }

  /**
   * @param {string} query as typed
   * @returns {Run[]}
   */
  find(query) {
    const folded = fold(query);
    const runs = this.offsetsOf(folded).map((at) => this.runAt(at, folded.length));
    return runs.filter((run, i) => i === 0 || run[1] !== runs[i - 1][1]);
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
   * @returns {Run}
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
   * @param {Run} run
   * @returns {string} with its lines joined
   */
  textOf([first, last]) {
    return piecesOf(this.words.slice(first, last + 1)).join("");
  }

  /**
   * @param {Run} run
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
