/** Language tags: which of a site's languages suits a reader, and which way it is written. */

const RIGHT_TO_LEFT = /Adlm|Arab|Hebr|Nkoo|Rohg|Syrc|Thaa/;

/** @param {string} tag */
export const primaryOf = (tag) => tag.toLowerCase().split(/[-_]/)[0];

/**
 * @param {string} tag
 * @returns {string} the ISO 15924 code of the language's usual script, or "" if it is not known
 */
export const scriptOf = (tag) => new Intl.Locale(tag).maximize().script ?? "";

/**
 * @param {string} tag
 * @returns {"ltr" | "rtl"}
 */
export function directionOf(tag) {
  return RIGHT_TO_LEFT.test(scriptOf(tag)) ? "rtl" : "ltr";
}

/**
 * @param {readonly string[]} wanted tags, the most wanted first
 * @param {string[]} offered tags. The first is for a reader who wants none of them.
 * @returns {string} one of `offered`. A reader of "pt-PT" gets that, else "pt", else "pt-BR".
 */
export function negotiate(wanted, offered) {
  for (const tag of wanted) {
    const kindred = offered.filter((each) => primaryOf(each) === primaryOf(tag));
    const beginnings = kindred.filter((each) =>
      `${tag}-`.toLowerCase().startsWith(`${each}-`.toLowerCase()),
    );
    const best = beginnings.sort((a, b) => b.length - a.length)[0] ?? kindred[0];
    if (best) return best;
  }
  return offered[0];
}

/**
 * @param {string} tag
 * @param {readonly string[]} own the browser's languages
 * @returns {string} the tag with the reader's region, which decides how dates and numbers look
 */
export function withRegion(tag, own) {
  const regional = own.find((each) => /^[a-z]+-[a-z]{2}$/i.test(each) && primaryOf(each) === tag);
  return regional ?? tag;
}
