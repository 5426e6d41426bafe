/** Sends `paragraph-found` and `paragraph-lost`, ignoring brief gaps in tracking. */

import { pageId } from "../content/page-id.js";
import { boundingRect, centre, distanceToRect } from "../content/rects.js";

/** A page is lost once it has been missing for this long, and from this many frames in a row. */
const LOST_AFTER = { ms: 1000, frames: 3 };

/**
 * Whether another page lies over the centre of this one, as when a page is turned.
 * @param {Match} page
 * @param {Match} other
 * @returns {boolean}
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
   * Take a frame's matches, and send an event for each page that has come or gone.
   * @param {Match[]} matches
   * @param {number} nowMs
   */
  update(matches, nowMs) {
    const newMatches = matches.filter((match) => !this.isInView(match));
    for (const page of this.#pages.values()) page.misses += 1;
    for (const match of matches) {
      if (this.isInView(match)) this.#pages.set(pageId(match), { match, seenMs: nowMs, misses: 0 });
    }
    for (const { match, seenMs, misses } of this.#pages.values()) {
      const isLost = misses >= LOST_AFTER.frames && nowMs - seenMs >= LOST_AFTER.ms;
      if (isLost || (misses && newMatches.some((other) => isCoveredBy(match, other)))) {
        this.#lose(match);
      }
    }
    for (const match of newMatches.toSorted((a, b) => a.index - b.index)) {
      this.#pages.set(pageId(match), { match, seenMs: nowMs, misses: 0 });
      this.#emit("paragraph-found", { match });
    }
  }

  /** Lose every page, because the picture has gone. */
  clear() {
    for (const { match } of this.#pages.values()) this.#lose(match);
  }

  /** @param {Match} match */
  #lose(match) {
    this.#pages.delete(pageId(match));
    this.#emit("paragraph-lost", { match });
  }
}
