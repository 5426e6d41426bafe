/** Which pages are in view, without the flicker of tracking. */

import { around, centre, gap } from "../content/rects.js";

/** A page has left once it is missing for this long, and from this many frames in a row. */
const ABSENCE = { ms: 1000, frames: 3 };

/** @param {PageKey} page */
export const keyOf = ({ pack, index }) => `${index} ${pack}`;

/**
 * @param {Match} page
 * @param {Match} other
 * @returns {boolean} whether the other lies in its place, as when a page is turned
 */
export const isCovered = (page, other) => !gap(around(other.outline), centre(around(page.outline)));

export class Presence {
  /** @type {Map<string, {match: Match, seenMs: number, misses: number}>} */
  #pages = new Map();
  #emit;

  /** @param {(type: "paragraph-found" | "paragraph-lost", detail: {match: Match}) => void} emit */
  constructor(emit) {
    this.#emit = emit;
  }

  /** @param {PageKey} page */
  has(page) {
    return this.#pages.has(keyOf(page));
  }

  /**
   * @param {Match[]} matches a frame's
   * @param {number} nowMs
   */
  see(matches, nowMs) {
    const fresh = matches.filter((match) => !this.has(match));
    for (const page of this.#pages.values()) page.misses += 1;
    for (const match of matches) {
      if (this.has(match)) this.#pages.set(keyOf(match), { match, seenMs: nowMs, misses: 0 });
    }
    for (const { match, seenMs, misses } of this.#pages.values()) {
      const isGone = misses >= ABSENCE.frames && nowMs - seenMs >= ABSENCE.ms;
      if (isGone || (misses && fresh.some((other) => isCovered(match, other)))) this.#lose(match);
    }
    for (const match of fresh.toSorted((a, b) => a.index - b.index)) {
      this.#pages.set(keyOf(match), { match, seenMs: nowMs, misses: 0 });
      this.#emit("paragraph-found", { match });
    }
  }

  /** The picture has gone, and its pages with it. */
  clear() {
    for (const { match } of this.#pages.values()) this.#lose(match);
  }

  /** @param {Match} match */
  #lose(match) {
    this.#pages.delete(keyOf(match));
    this.#emit("paragraph-lost", { match });
  }
}
