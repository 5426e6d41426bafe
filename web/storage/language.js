/** The reader's language: the one that they picked, or else their browser's. */

import { negotiateLanguage, withRegion } from "../strings/languages.js";
import { readSetting, writeSetting } from "./settings.js";

const STORAGE_KEY = "paragraph-language";

/**
 * Return the site's languages, its default first. paragraph_py/site/languages.py writes them into
 * the site's own pages, so this is undefined on any other page.
 * @returns {string[] | undefined}
 */
export const siteLanguages = () => document.documentElement.dataset.paragraphLanguages?.split(" ");

/** @returns {string} a tag, or "" to follow the browser */
const pickedLanguage = () => String(readSetting(STORAGE_KEY).tag ?? "");

/** Return the reader's preferred language, whether or not the site has it. */
export const readerLanguage = () => pickedLanguage() || navigator.language;

/** @param {string} tag */
export const pickLanguage = (tag) => writeSetting(STORAGE_KEY, { tag });

/**
 * Choose one of the site's languages, and return its tag, its locale and its script of strings.
 * @param {string[]} offered
 * @param {string} [requested] by the page that embeds the scanner; it overrides the reader's
 */
export function chooseLanguage(offered, requested = "") {
  const tag = negotiateLanguage([requested, pickedLanguage(), ...navigator.languages], offered);
  return { tag, locale: withRegion(tag, navigator.languages), script: `strings/${tag}.js` };
}
