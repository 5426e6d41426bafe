/** Downloading the one language that a page uses. */

import { Problem } from "../problem.js";
import { codeUrl } from "../site.js";
import { chooseLanguage, siteLanguages } from "../storage/language.js";
import { setLanguage } from "../strings/translate.js";

/** @type {Promise<void> | null} */
let loading = null;
let failures = 0;

/** @param {string} [asked] */
async function load(asked) {
  const offer = siteLanguages() ?? (await (await fetch(codeUrl("strings/languages.json"))).json());
  const { locale, script } = chooseLanguage(offer, asked);
  // A browser remembers that an import failed, but not under another fragment.
  const module = await import(codeUrl(script) + (failures ? `#${failures}` : ""));
  setLanguage(locale, module.default);
}

/**
 * The first call on a page decides its language. After a failure, the next call tries again.
 * @param {string} [asked] a tag that comes before the reader's own languages
 */
export function loadLanguage(asked) {
  return (loading ??= load(asked).catch(() => {
    loading = null;
    failures += 1;
    throw new Problem("download", "the language did not load");
  }));
}
