/** Naming, grouping and ordering marks, the same on the paper and in the notes. */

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
 * @param {Mark[]} marks
 * @param {(mark: Mark) => string} keyOf
 * @returns {Mark[][]} those that share a key, in the order in which the keys first come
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
 * @param {Mark[]} marks
 * @returns {Mark[][]} each on its own, but a page's strokes together
 */
export function groupStrokes(marks) {
  return groupBy(marks, (mark) => (mark.kind === "ink" ? `${mark.sha256} ${mark.page}` : mark.id));
}

/**
 * One that is set aside is listed with the others, which have moved to the new edition.
 * @param {Mark} mark
 */
export const fileKey = (mark) => `${mark.unplaced ?? mark.sha256}/${mark.document}`;

/**
 * @param {Mark[]} marks oldest first
 * @returns {Mark[][]} those of each file in page order, the latest marked file first
 */
export function groupByFile(marks) {
  const top = (/** @type {Mark} */ mark) => (mark.rects ? markBounds(mark)[1] : mark.size[1]);
  return groupBy(marks.toReversed(), fileKey).map((fileMarks) =>
    fileMarks.reverse().sort((a, b) => a.page - b.page || top(a) - top(b)),
  );
}
