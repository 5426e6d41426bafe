/** Finds the printed pages that one edition of a pack recognises and the next does not. */

import { listText, pagesText } from "../strings/formatting.js";
import { t } from "../strings/translate.js";

/**
 * @typedef {object} PageRun consecutive pages of one document, as an edition's listing has them
 * @property {string} name
 * @property {string} title
 * @property {string} sha256 the document's
 * @property {number} first the number of the run's first page
 * @property {string[]} labels empty if they are just the page numbers
 * @property {number[]} digests a hash of each page's print
 *
 * @typedef {{title: string, label: string}} PrintedPage
 * @typedef {{kept: PrintedPage[], outdated: PrintedPage[]}} Comparison
 */

const BLANK_DIGEST = 0;
/** A notice only counts any further documents. */
const MAX_NAMED_DOCUMENTS = 3;

/** @param {PageRun[]} runs */
function listPages(runs) {
  return runs.flatMap(({ name, title, sha256, first, labels, digests }) =>
    digests.map((digest, i) => ({
      title: title || name,
      label: labels[i] ?? String(first + i),
      // The same page of the same file has a different digest at a different `--detail`.
      id: sha256 ? `${sha256} ${first + i}` : digest,
      digest,
    })),
  );
}

/**
 * Sort the pages of `before` by whether `after` has them too.
 * @param {PageRun[] | undefined} before
 * @param {PageRun[] | undefined} after
 * @returns {Comparison?} null if either listing is too old to have digests
 */
export function compareEditions(before, after) {
  if (!before || !after) return null;
  const known = new Set(listPages(after).flatMap(({ id, digest }) => [id, digest]));
  /** @type {Comparison} */
  const result = { kept: [], outdated: [] };
  for (const page of listPages(before).filter(({ digest }) => digest !== BLANK_DIGEST)) {
    result[known.has(page.id) || known.has(page.digest) ? "kept" : "outdated"].push(page);
  }
  return result;
}

/**
 * Return a warning of the pages that an update would stop recognising, or "".
 * @param {(Comparison | null | undefined)[]} comparisons by pack; undefined for one that does not
 *   change
 * @returns {string}
 */
export function outdatedNotice(comparisons) {
  if (comparisons.includes(null)) return t("offline.changedMayStop");
  /** @type {Map<string, Set<string>>} */
  const labels = new Map();
  for (const { title, label } of comparisons.flatMap((each) => each?.outdated ?? [])) {
    labels.set(title, (labels.get(title) ?? new Set()).add(label));
  }
  const named = [...labels].map(([title, pageLabels]) =>
    t("offline.pagesOf", { pages: pagesText(pageLabels), title }),
  );
  if (!named.length) return "";
  return t("offline.namedMayStop", { pages: listText(named, MAX_NAMED_DOCUMENTS) });
}
