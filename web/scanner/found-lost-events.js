/** Which pages are in view, without the flicker of tracking. */

import { boundingRect, centre, distanceToRect } from "../content/rects.js";

/** A page has left once it is missing for this long, and from this many frames in a row. */
const LOST_AFTER = { ms: 1000, frames: 3 };

/** @param {PageKey} page */
export const pageId = ({ pack, index }) => `${index} ${pack}`;

/**
 * @param {Match} page
 * @param {Match} other
 * @returns {boolean} whether the other lies in its place, as when a page is turned
 */
export const isCoveredBy = (page, other) =>
  !distanceToRect(boundingRect(other.outline), centre(boundingRect(page.outline)));

export class FoundLostEvents {
  /** @type {Map<string, {match: Match, seenMs: number, misses: number}>} */
  #pages = new Map();
  #emit;

  /** @param {(type: "paragraph-found" | "paragraph-lost", detail: {match: Match}) => void} emit */
  constructor(emit) {
    this.#emit = emit;
  }

  /** @param {PageKey} page */
  isInView(page) {
    return this.#pages.has(pageId(page));
  }

  /**
   * @param {Match[]} matches a frame's
   * @param {number} nowMs
   */
  update(matches, nowMs) {
    const newMatches = matches.filter((match) => !this.isInView(match));
    for (const page of this.#pages.values()) page.misses += 1;
    for (const match of matches) {
      if (this.isInView(match)) this.#pages.set(pageId(match), { match, seenMs: nowMs, misses: 0 });
    }
    for (const { match, seenMs, misses } of this.#pages.values()) {
      const isGone = misses >= LOST_AFTER.frames && nowMs - seenMs >= LOST_AFTER.ms;
      if (isGone || (misses && newMatches.some((other) => isCoveredBy(match, other))))
        this.#lose(match);
    }
    for (const match of newMatches.toSorted((a, b) => a.index - b.index)) {
      this.#pages.set(pageId(match), { match, seenMs: nowMs, misses: 0 });
      this.#emit("paragraph-found", { match });
    }
  }

  /** The picture has gone, and its pages with it. */
  clear() {
    for (const { match } of this.#pages.values()) this.#lose(match);
  }

  /** @param {Match} match */
  #lose(match) {
    this.#pages.delete(pageId(match));
    this.#emit("paragraph-lost", { match });
  }
}
