/** Results and progress as short phrases. */

/** @import {Match, Progress} from "../engine/protocol.js" */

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
  const names = alternatives
    .slice(0, NAMED_ALTERNATIVES)
    .map(
      (other) => `page ${other.label}${other.document === document ? "" : ` of ${other.document}`}`,
    );
  const unnamed = alternatives.length - names.length;
  if (unnamed) names.push(`${unnamed} more`);
  return `also on ${new Intl.ListFormat("en-GB").format(names)}`;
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
