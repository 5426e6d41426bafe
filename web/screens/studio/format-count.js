/** Counts in words. The studio is only in English, so its plurals need no catalogue. */

/**
 * Return a count with its noun, as in "no pages", "1 page" or "1,200 pages".
 * @param {number} count
 * @param {string} noun whose plural ends in "s"
 */
export function formatCount(count, noun) {
  return `${count ? count.toLocaleString("en") : "no"} ${noun}${count === 1 ? "" : "s"}`;
}
