/** Language tags: choosing one of a site's languages for a reader, and finding its direction. */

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
 * Score how well one variant of a language suits another. The script counts most, so that "zh-TW"
 * gets "zh-Hant"; then the region.
 * @param {string} offered
 * @param {string} preferred
 */
function matchScore(offered, preferred) {
  const { region } = new Intl.Locale(offered);
  const isOwnRegion = region && preferred.toUpperCase().split(/[-_]/).slice(1).includes(region);
  return 4 * Number(scriptOf(offered) === scriptOf(preferred)) + (isOwnRegion ? 2 : region ? 0 : 1);
}

/**
 * Return the offered language that best suits a reader. "pt-PT" gets that, else "pt", else "pt-BR".
 * @param {readonly string[]} preferred tags, the most preferred first
 * @param {string[]} offered tags. The first is the default.
 * @returns {string}
 */
export function negotiateLanguage(preferred, offered) {
  for (const tag of preferred) {
    const sameLanguage = offered.filter((each) => primarySubtag(each) === primarySubtag(tag));
    if (sameLanguage.length > 1) {
      sameLanguage.sort((a, b) => matchScore(b, tag) - matchScore(a, tag));
    }
    if (sameLanguage.length) return sameLanguage[0];
  }
  return offered[0];
}

/**
 * Add the reader's region to a tag, since that decides how dates and numbers are written.
 * @param {string} tag
 * @param {readonly string[]} browserLanguages
 * @returns {string}
 */
export function withRegion(tag, browserLanguages) {
  const regional = browserLanguages.find(
    (each) => /^[a-z]+-[a-z]{2}$/i.test(each) && primarySubtag(each) === tag,
  );
  return regional ?? tag;
}
