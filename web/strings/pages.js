/** Results and progress as short phrases. */

import { listText, pagesText } from "./formatting.js";
import { locale, t } from "./translate.js";

/** More look-alike pages than this are counted, not named. */
const MAX_NAMED_ALTERNATIVES = 3;

/**
 * "Cover" is a page's name, but "xiv" is its number.
 * @param {string} label
 */
export const isWordLabel = (label) => /^\p{L}{3,}$/u.test(label) && !/^[ivxlcdm]+$/i.test(label);

/**
 * "Page 12" and "Page xiv", but "Cover".
 * @param {string} label
 */
export function pageName(label) {
  return isWordLabel(label) ? label : t("common.page", { label });
}

/**
 * "Page 2, Page 3"
 * @param {{content: {label: string}}[]} pages
 */
export function pageNames(pages) {
  const names = pages.map(({ content }) => pageName(content.label));
  return new Intl.ListFormat(locale(), { style: "narrow" }).format(names);
}

/** @param {Match} match */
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
