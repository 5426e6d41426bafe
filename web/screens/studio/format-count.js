/** Counts in words. The studio is in English, so its plurals need no catalogue. */

/**
 * @param {number} count
 * @param {string} noun whose plural ends in "s"
 */
export function counted(count, noun) {
  return `${count ? count.toLocaleString("en") : "no"} ${noun}${count === 1 ? "" : "s"}`;
}
