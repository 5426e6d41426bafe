/** Verdicts, progress and what a new version did, as short phrases. */

import { pageName } from "../../strings/pages.js";
import { listText, pagesText } from "../../strings/formatting.js";
import { counted } from "./format-count.js";

/** @type {Record<import("./state/project.js").Verdict["problem"], string>} */
export const PROBLEMS = {
  blank: "Blank",
  few_words: "Too little print",
  regular: "Too regular",
  identical: "Has a twin",
  look_alike: "Has a look-alike",
  no_text: "No usable text",
};
/** Pages after which the pace is steady enough to tell the time that is left. */
const SETTLED_PAGES = 8;
/** A list of hotspots shows only the start of such a title. */
const LONG_TITLE = /^([^]{60})[^]+/u;

/** @param {string[]} labels of pages that a new version changes or drops */
export const outdatedText = (labels) =>
  `On copies already printed, ${pagesText(labels)} may stop scanning.`;

/** @param {import("./state/project.js").Unplaced[]} hotspots */
export function unplacedText(hotspots) {
  // Every note without a title of its own has the same one.
  const names = hotspots.map((each) => (each.untitled && each.actions[0].text) || each.title);
  const quoted = names.map((name) => `“${name.replace(LONG_TITLE, "$1…")}”`);
  return `Set aside, with no place in this version: ${listText(quoted)}.`;
}

/** @param {import("./state/project.js").Action} action */
export const actionText = ({ kind, href, text, label }) =>
  href ?? text ?? (label ? pageName(label) : `${kind[0].toUpperCase()}${kind.slice(1)}`);

/**
 * What the author has yet to look at in a new version.
 * @param {import("./adding/editions.js").Succession} succession as it was made
 * @param {import("./state/project.js").Document | undefined} now the new version, if it is still here
 */
export function adviceText({ document, doubtful, hasUnplaced, isOutdated }, now) {
  if (!now) return "";
  const unchecked = doubtful.filter((index) => now.edits[index] === document.edits[index]);
  const labels = listText(unchecked.map((index) => now.pages[index].label));
  const advice = [
    labels && `Check the hotspots on these pages, which changed: ${labels}.`,
    hasUnplaced && now.unplaced?.length && unplacedText(now.unplaced),
    isOutdated && !now.keepsEarlier && outdatedText(now.earlier ?? []),
  ];
  return advice.filter(Boolean).join(" ");
}

/**
 * @param {import("./state/store.js").Indexing} activity
 * @param {number} files that wait after this one
 */
export function progressText({ done, pages, spentMs }, files) {
  const parts = [
    !pages ? "Opening…" : done < pages ? `Page ${done + 1} of ${pages}` : "Finishing…",
  ];
  if (done >= SETTLED_PAGES && done < pages) {
    const seconds = ((spentMs / done) * (pages - done)) / 1000;
    const [minutes, fives] = [Math.round(seconds / 60), 5 * Math.ceil(seconds / 5)];
    parts.push(`about ${minutes > 1 ? `${minutes} min` : `${fives} s`} left`);
  }
  if (files > 0) parts.push(counted(files, "more file"));
  return parts.join(" · ");
}
