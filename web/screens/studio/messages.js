/** The studio's wording for findings, for progress, and for what a new edition has changed. */

import { listText, pagesText } from "../../strings/formatting.js";
import { pageName } from "../../strings/pages.js";
import { formatCount } from "./format-count.js";

/** @type {Record<import("./state/project.js").Finding["problem"], string>} */
export const PROBLEM_LABELS = {
  blank: "Blank",
  few_words: "Too little print",
  regular: "Too regular",
  identical: "Has a twin",
  look_alike: "Has a look-alike",
  no_text: "No usable text",
};
/** After this many pages, the pace is steady enough to estimate the time left. */
const MIN_PAGES_TO_ESTIMATE = 8;
/** Matches a title of over 60 characters, and captures the part that is shown. */
const LONG_TITLE = /^([^]{60})[^]+/u;

/** @param {string[]} labels of the pages that a new edition changes or drops */
export const outdatedText = (labels) =>
  `On copies already printed, ${pagesText(labels)} may stop scanning.`;

/** @param {import("./state/project.js").UnplacedHotspot[]} hotspots */
export function unplacedText(hotspots) {
  // Every note without a title of its own has the same one.
  const names = hotspots.map((each) => (each.untitled && each.actions[0].text) || each.title);
  const quoted = names.map((name) => `“${name.replace(LONG_TITLE, "$1…")}”`);
  return `Set aside, with no place in this version: ${listText(quoted)}.`;
}

/**
 * Return a short description of an action, for the list of hotspots.
 * @param {import("./state/project.js").Action} action
 */
export const actionText = ({ kind, href, text, label }) =>
  href ?? text ?? (label ? pageName(label) : `${kind[0].toUpperCase()}${kind.slice(1)}`);

/**
 * Return what the publisher has yet to check in a new edition, or "" if there is nothing.
 * @param {import("./adding/editions.js").EditionMapping} mapping as it was at first
 * @param {import("./state/project.js").Document | undefined} current the document as it is now
 */
export function editionAdvice({ document, changedPages, hasUnplaced, isOutdated }, current) {
  if (!current) return "";
  const unchecked = changedPages.filter((index) => current.edits[index] === document.edits[index]);
  const labels = listText(unchecked.map((index) => current.pages[index].label));
  const advice = [
    labels && `Check the hotspots on these pages, which changed: ${labels}.`,
    hasUnplaced && current.unplaced?.length && unplacedText(current.unplaced),
    isOutdated && !current.keepsEarlier && outdatedText(current.earlier ?? []),
  ];
  return advice.filter(Boolean).join(" ");
}

/**
 * @param {import("./state/store.js").IndexingProgress} activity
 * @param {number} files how many are queued after this one
 */
export function progressText({ done, pages, spentMs }, files) {
  const parts = [
    !pages ? "Opening…" : done < pages ? `Page ${done + 1} of ${pages}` : "Finishing…",
  ];
  if (done >= MIN_PAGES_TO_ESTIMATE && done < pages) {
    const seconds = ((spentMs / done) * (pages - done)) / 1000;
    const [minutes, roundedSeconds] = [Math.round(seconds / 60), 5 * Math.ceil(seconds / 5)];
    parts.push(`about ${minutes > 1 ? `${minutes} min` : `${roundedSeconds} s`} left`);
  }
  if (files > 0) parts.push(formatCount(files, "more file"));
  return parts.join(" · ");
}
