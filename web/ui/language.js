/** Downloading the one language that a page uses. */

import { Problem } from "../problem.js";
import { codeUrl } from "../site.js";
import { chooseLanguage, siteLanguages } from "../storage/language.js";
import { setLanguage } from "../strings/translate.js";

/** @type {Promise<void> | null} */
let loading = null;
let failures = 0;

/** @param {string} [preferredTag] */
async function load(preferredTag) {
  const tags = siteLanguages() ?? (await (await fetch(codeUrl("strings/languages.json"))).json());
  const { locale, script } = chooseLanguage(tags, preferredTag);
  // A browser remembers that an import failed, but not under another fragment.
  const module = await import(codeUrl(script) + (failures ? `#${failures}` : ""));
  setLanguage(locale, module.default);
}

/**
 * Load the page's language. The first call decides it. After a failure, the next call tries again.
 * @param {string} [preferredTag] a tag that takes precedence over the reader's own languages
 */
export function loadLanguage(preferredTag) {
  return (loading ??= load(preferredTag).catch(() => {
    loading = null;
    failures += 1;
    throw new Problem("download", "the language did not load");
  }));
}
