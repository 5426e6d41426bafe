/** Short phrases for pages' names, for near-duplicates and for loading progress. */

import { listText, pagesText } from "./formatting.js";
import { locale, t } from "./translate.js";

/** Any further near-duplicates are only counted. */
const MAX_NAMED_ALTERNATIVES = 3;

/**
 * Whether a page's label is a word, such as "Cover", and not a number, such as "xiv".
 * @param {string} label
 */
export const isWordLabel = (label) => /^\p{L}{3,}$/u.test(label) && !/^[ivxlcdm]+$/i.test(label);

/**
 * Return a name such as "Page 12", "Page xiv" or "Cover".
 * @param {string} label
 */
export function pageName(label) {
  return isWordLabel(label) ? label : t("common.page", { label });
}

/**
 * Return a list such as "Page 2, Page 3".
 * @param {{content: {label: string}}[]} pages
 */
export function pageNames(pages) {
  const names = pages.map(({ content }) => pageName(content.label));
  return new Intl.ListFormat(locale(), { style: "narrow" }).format(names);
}

/**
 * Return a phrase such as "also on page 3" for an ambiguous match, or "".
 * @param {Match} match
 */
export function alternativesText({ document, ambiguous, alternatives }) {
  if (!ambiguous || !alternatives.length) return "";
  const names = alternatives.map(({ label, document: other }) =>
    other === document ? pagesText([label]) : t("scanner.pageOf", { label, document: other }),
  );
  return t("scanner.alsoOn", { pages: listText(names, MAX_NAMED_ALTERNATIVES) });
}

/** @param {Progress} progress */
export function loadingText({ loaded, total }) {
  if (!total) return t("common.connecting");
  if (loaded >= total) return t("common.startingEngine");
  const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
  const [done, all] = [loaded, total].map((bytes) =>
    (bytes / 1e6).toLocaleString(locale(), digits),
  );
  return t("common.loadingShare", { done, all });
}
