/** Formats times, sizes, lists and packs' titles in the reader's language. */

import { primarySubtag } from "./languages.js";
import { locale, t } from "./translate.js";

/** @param {number} time */
export function timeText(time) {
  return new Date(time).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });
}

/**
 * Format an amount with its unit, joined by a no-break space.
 * @type {(amount: number, unit: string, digits: number) => string}
 */
const formatUnit = (amount, unit, digits) =>
  amount
    .toLocaleString(locale(), {
      style: "unit",
      unit,
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
    })
    .replace(" ", "\u00a0");

/** @param {number} bytes */
export function sizeText(bytes) {
  if (bytes <= 999_000) return formatUnit(Math.ceil(bytes / 1e3), "kilobyte", 0);
  return bytes < 1e9
    ? formatUnit(bytes / 1e6, "megabyte", 1)
    : formatUnit(bytes / 1e9, "gigabyte", 2);
}

/**
 * @param {string[]} items
 * @param {number} [maxItems] any beyond this many are only counted
 */
export function listText(items, maxItems = 8) {
  const rest =
    items.length > maxItems ? [t("common.more", { count: items.length - maxItems })] : [];
  // The app's English is British, which has no comma before "and".
  const language = primarySubtag(locale()) === "en" ? "en-GB" : locale();
  return new Intl.ListFormat(language).format([...items.slice(0, maxItems), ...rest]);
}

/**
 * @param {Iterable<string>} labels of pages, which several editions may share
 * @returns {string} as in "pages 2 and 5"
 */
export function pagesText(labels) {
  const distinct = [...new Set(labels)];
  return t("common.pagesNamed", { count: distinct.length, labels: listText(distinct) });
}

/**
 * Return a pack's title: its document's if it has only one, or else its own name.
 * @param {SitePack} pack
 */
export function packTitle({ name, documents, documentCount }) {
  return (documentCount === 1 && documents[0].title) || name;
}

/**
 * Return advice on keeping saved data, for mobile Safari outside a Home Screen app, or "". Only
 * mobile Safari has `standalone`.
 */
export function safariAdvice() {
  const { standalone } = /** @type {{standalone?: boolean}} */ (navigator);
  return standalone === false ? t("offline.safari") : "";
}
