/** Results and progress as short phrases. */

import { listed } from "./saving.js";

/** More look-alike pages than this are counted, not named. */
const NAMED_ALTERNATIVES = 3;

/**
 * "Page 12" and "Page xiv", but "Cover".
 * @param {string} label
 */
export function pageName(label) {
  const isWord = /^\p{L}{3,}$/u.test(label) && !/^[ivxlcdm]+$/i.test(label);
  return isWord ? label : `Page ${label}`;
}

/** @param {Match} match */
export function alsoOn({ document, ambiguous, alternatives }) {
  if (!ambiguous || !alternatives.length) return "";
  const names = alternatives.map(
    (other) => `page ${other.label}${other.document === document ? "" : ` of ${other.document}`}`,
  );
  return `also on ${listed(names, NAMED_ALTERNATIVES)}`;
}

/** @param {Progress} progress */
export function loadingText({ loaded, total }) {
  if (!total) return "Connecting…";
  if (loaded >= total) return "Starting the engine…";
  const [done, all] = [loaded, total].map((bytes) => (bytes / 1e6).toFixed(1));
  return `Loading ${done} of ${all} MB`;
}

/**
 * @param {number} count
 * @param {string} noun whose plural ends in "s"
 */
export function counted(count, noun) {
  return `${count ? count.toLocaleString("en") : "no"} ${noun}${count === 1 ? "" : "s"}`;
}
