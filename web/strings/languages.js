/** Language tags: which of a site's languages suits a reader, and which way it is written. */

const RIGHT_TO_LEFT = /Adlm|Arab|Hebr|Nkoo|Rohg|Syrc|Thaa/;

/** @param {string} tag */
export const primarySubtag = (tag) => tag.toLowerCase().split(/[-_]/)[0];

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
 * @param {string} preferred
 */
function matchScore(offered, preferred) {
  const { region } = new Intl.Locale(offered);
  const isOwnRegion = region && preferred.toUpperCase().split(/[-_]/).slice(1).includes(region);
  return 4 * Number(scriptOf(offered) === scriptOf(preferred)) + (isOwnRegion ? 2 : region ? 0 : 1);
}

/**
 * @param {readonly string[]} preferred tags, the most wanted first
 * @param {string[]} offered tags. The first is for a reader who wants none of them.
 * @returns {string} one of `offered`. A reader of "pt-PT" gets that, else "pt", else "pt-BR".
 */
export function negotiateLanguage(preferred, offered) {
  for (const tag of preferred) {
    const sameLanguage = offered.filter((each) => primarySubtag(each) === primarySubtag(tag));
    if (sameLanguage.length > 1)
      sameLanguage.sort((a, b) => matchScore(b, tag) - matchScore(a, tag));
    if (sameLanguage.length) return sameLanguage[0];
  }
  return offered[0];
}

/**
 * @param {string} tag
 * @param {readonly string[]} browserLanguages the browser's languages
 * @returns {string} the tag with the reader's region, which decides how dates and numbers look
 */
export function withRegion(tag, browserLanguages) {
  const regional = browserLanguages.find(
    (each) => /^[a-z]+-[a-z]{2}$/i.test(each) && primarySubtag(each) === tag,
  );
  return regional ?? tag;
}
