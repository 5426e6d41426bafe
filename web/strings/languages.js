/** Language tags: which of a site's languages suits a reader, and which way it is written. */

const RIGHT_TO_LEFT = /Adlm|Arab|Hebr|Nkoo|Rohg|Syrc|Thaa/;

/** @param {string} tag */
export const primaryOf = (tag) => tag.toLowerCase().split(/[-_]/)[0];

/**
 * @param {string} tag
 * @returns {string} the ISO 15924 code of the language's usual script, or "" if it is not known
 */
export function scriptOf(tag) {
  try {
    return new Intl.Locale(tag).maximize().script ?? "";
  } catch {
    // A browser or an embedding page may give a tag that is misspelt, such as "en_US".
    return "";
  }
}

/**
 * @param {string} tag
 * @returns {"ltr" | "rtl"}
 */
export function directionOf(tag) {
  return RIGHT_TO_LEFT.test(scriptOf(tag)) ? "rtl" : "ltr";
}

/**
 * Of two forms of one language, the script counts for most: Taiwan's "zh-TW" reads "zh-Hant".
 * @param {string} offered
 * @param {string} wanted
 */
function nearness(offered, wanted) {
  const { region } = new Intl.Locale(offered);
  const isOwnRegion = region && wanted.toUpperCase().split(/[-_]/).slice(1).includes(region);
  return 4 * Number(scriptOf(offered) === scriptOf(wanted)) + (isOwnRegion ? 2 : region ? 0 : 1);
}

/**
 * @param {readonly string[]} wanted tags, the most wanted first
 * @param {string[]} offered tags. The first is for a reader who wants none of them.
 * @returns {string} one of `offered`. A reader of "pt-PT" gets that, else "pt", else "pt-BR".
 */
export function negotiate(wanted, offered) {
  for (const tag of wanted) {
    const kindred = offered.filter((each) => primaryOf(each) === primaryOf(tag));
    if (kindred.length > 1) kindred.sort((a, b) => nearness(b, tag) - nearness(a, tag));
    if (kindred.length) return kindred[0];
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
