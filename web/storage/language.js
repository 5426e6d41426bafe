/** The reader's language: the one that they picked, or else their browser's. */

import { negotiate, withRegion } from "../strings/languages.js";
import { readSetting, writeSetting } from "./settings.js";

/** @typedef {Record<string, string>} Offer a site's catalogues by their tags, its default first */

const STORAGE_KEY = "paragraph-language";

/** @returns {Offer | null} as paragraph_py/site/languages.py writes it into the site's own pages */
export const pageOffer = () =>
  JSON.parse(document.documentElement.dataset.paragraphLanguages ?? "null");

/** @returns {string} a tag, or "" to follow the browser */
export const pickedLanguage = () => String(readSetting(STORAGE_KEY).tag ?? "");

/** @param {string} tag */
export const pickLanguage = (tag) => writeSetting(STORAGE_KEY, { tag });

/**
 * @param {Offer} offer
 * @param {string} [asked] by the page that embeds the scanner; it comes before the reader's own
 */
export function chooseLanguage(offer, asked = "") {
  const tag = negotiate([asked, pickedLanguage(), ...navigator.languages], Object.keys(offer));
  return { tag, locale: withRegion(tag, navigator.languages), script: `strings/${offer[tag]}` };
}
