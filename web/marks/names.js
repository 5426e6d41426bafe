/** Names, groups and orders marks for display. */

import { t } from "../strings/translate.js";
import { markBounds } from "./format.js";

/** @param {Mark[]} group one mark, or a page's strokes */
export function markName(group) {
  return group.length > 1
    ? t("marks.strokes", { count: group.length })
    : t(`marks.${group[0].kind}`);
}

/** @param {number} count */
export const markCountText = (count) => t("marks.count", { count });

/**
 * Group marks by a key, in the order in which the keys first appear.
 * @param {Mark[]} marks
 * @param {(mark: Mark) => string} keyOf
 * @returns {Mark[][]}
 */
export function groupBy(marks, keyOf) {
  /** @type {Map<string, Mark[]>} */
  const groups = new Map();
  for (const mark of marks) {
    if (!groups.get(keyOf(mark))?.push(mark)) groups.set(keyOf(mark), [mark]);
  }
  return [...groups.values()];
}

/**
 * Put each page's ink strokes into one group, and every other mark into a group of its own.
 * @param {Mark[]} marks
 * @returns {Mark[][]}
 */
export function groupStrokes(marks) {
  return groupBy(marks, (mark) => (mark.kind === "ink" ? `${mark.sha256} ${mark.page}` : mark.id));
}

/**
 * Return a key for the file that a mark is listed under. A mark that a new edition has no place for
 * is listed under that edition, with the marks that did move to it.
 * @param {Mark} mark
 */
export const fileKey = (mark) => `${mark.unplaced ?? mark.sha256}/${mark.document}`;

/**
 * Group marks by file, with the most recently marked file first, and each group in page order.
 * @param {Mark[]} marks oldest first
 * @returns {Mark[][]}
 */
export function groupByFile(marks) {
  const top = (/** @type {Mark} */ mark) => (mark.rects ? markBounds(mark)[1] : mark.size[1]);
  return groupBy(marks.toReversed(), fileKey).map((fileMarks) =>
    fileMarks.reverse().sort((a, b) => a.page - b.page || top(a) - top(b)),
  );
}
