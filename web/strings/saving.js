/** How times, sizes, lists and packs are put into words. */

export const WHEN = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

/** @param {number} bytes */
export function sizeText(bytes) {
  if (bytes < 999_500) return `${Math.ceil(bytes / 1e3)}\u00a0kB`;
  return bytes < 1e9
    ? `${(bytes / 1e6).toFixed(1)}\u00a0MB`
    : `${(bytes / 1e9).toFixed(2)}\u00a0GB`;
}

/**
 * @param {string[]} items
 * @param {number} [most] any beyond this many are only counted
 */
export function listed(items, most = 8) {
  const rest = items.length > most ? [`${(items.length - most).toLocaleString("en")} more`] : [];
  return new Intl.ListFormat("en-GB").format([...items.slice(0, most), ...rest]);
}

/**
 * @param {Iterable<string>} labels of pages, which several editions may share
 * @returns {string} as in "pages 2 and 5"
 */
export function pagesText(labels) {
  const distinct = [...new Set(labels)];
  return `${distinct.length > 1 ? "pages" : "page"} ${listed(distinct)}`;
}

/**
 * A pack of one document goes by that document's title.
 * @param {SitePack} pack
 */
export function packTitle({ name, documents, documentCount }) {
  return (documentCount === 1 && documents[0].title) || name;
}

/** @param {{pack: SitePack, hasFailed?: boolean}} missing from a scan */
export function missingPackHint({ pack, hasFailed }) {
  const state = hasFailed ? "is not saved. Connect, and save it" : "is still loading";
  return `This page may be in “${packTitle(pack)}”, which ${state}.`;
}

/** Safari on an iPhone or iPad has `standalone`, and it is true in a Home Screen app. */
export function safariAdvice() {
  if (/** @type {{standalone?: boolean}} */ (navigator).standalone !== false) return "";
  return (
    "Safari clears a site’s storage after a week without a visit. To keep it, choose Share, " +
    "then Add to Home Screen, and save it again from there."
  );
}
