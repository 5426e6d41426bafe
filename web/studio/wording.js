/** Verdicts, progress and hotspots that are set aside, as short phrases. */

import { listed } from "../library/wording.js";

/** @type {Record<import("./project.js").Verdict["problem"], string>} */
export const PROBLEMS = {
  blank: "Blank",
  few_words: "Too few words",
  regular: "Too regular",
  identical: "Has a twin",
  look_alike: "Has a look-alike",
};
/** Pages after which the pace is steady enough to tell the time that is left. */
const SETTLED_PAGES = 8;
/** As much of a hotspot's title as a list of them shows. */
const SHORT_TITLE = /^[^]{0,60}/u;

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {import("./project.js").Unplaced[]} hotspots */
export function unplacedText(hotspots) {
  // Every note without a title of its own has the same one.
  const names = hotspots.map((each) => (each.untitled && each.actions[0].text) || each.title);
  const quoted = names.map((name) => `“${name.match(SHORT_TITLE)}”`);
  return `Set aside, with no place in this version: ${listed(quoted)}.`;
}

/**
 * @param {import("./intake.js").Activity} activity
 * @param {number} files that wait after this one
 */
export function progressText({ done, pages, startedAt }, files) {
  const parts = [
    !pages ? "Opening…" : done < pages ? `Page ${done + 1} of ${pages}` : "Finishing…",
  ];
  if (done >= SETTLED_PAGES && done < pages) {
    const seconds = (((performance.now() - startedAt) / done) * (pages - done)) / 1000;
    const [minutes, fives] = [Math.round(seconds / 60), 5 * Math.ceil(seconds / 5)];
    parts.push(`about ${minutes > 1 ? `${minutes} min` : `${fives} s`} left`);
  }
  if (files > 0) parts.push(counted(files, "more file"));
  return parts.join(" · ");
}
