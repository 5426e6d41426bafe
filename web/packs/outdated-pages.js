/** Paper does not update: which printed pages one edition of a pack knows, and another does not. */

import { listText, pagesText } from "../strings/formatting.js";
import { t } from "../strings/translate.js";

/**
 * @typedef {object} PageRun a run of one document's pages, as an edition's listing has it
 * @property {string} name
 * @property {string} title
 * @property {string} sha256 the document's
 * @property {number} first the number of the run's first page
 * @property {string[]} labels none where they are just the numbers
 * @property {number[]} digests of each page's print
 *
 * @typedef {{title: string, label: string}} PrintedPage
 * @typedef {{kept: PrintedPage[], outdated: PrintedPage[]}} Comparison
 */

const BLANK_DIGEST = 0;
/** Documents that one notice names. */
const MAX_NAMED_DOCUMENTS = 3;

/** @param {PageRun[]} runs */
function listPages(runs) {
  return runs.flatMap(({ name, title, sha256, first, labels, digests }) =>
    digests.map((digest, i) => ({
      title: title || name,
      label: labels[i] ?? String(first + i),
      // The same page of the same file has another digest at another detail.
      id: sha256 ? `${sha256} ${first + i}` : digest,
      digest,
    })),
  );
}

/**
 * @param {PageRun[] | undefined} before
 * @param {PageRun[] | undefined} after
 * @returns {Comparison?} the pages of `before`, by whether `after` has them; null if a listing
 *   does not say, as an old one does not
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
 * @param {(Comparison | null | undefined)[]} comparisons by pack; undefined for one that stays
 * @returns {string} what its reader should know first, if anything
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
