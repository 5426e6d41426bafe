/**
 * A small classic script in the head of each reader's page. Before anything is drawn it sets the
 * page's language and direction, and starts the catalogue's download beside the page's own script.
 * The HTML is in the site's default language, and its text is hidden until it is in the reader's.
 */

import { chooseLanguage, siteLanguages } from "../storage/language.js";
import { directionOf } from "../strings/languages.js";

const root = document.documentElement;
const { tag, script } = chooseLanguage(siteLanguages() ?? [root.lang]);
const { src } = /** @type {HTMLScriptElement} */ (document.currentScript);
const parsed = new Promise((resolve) => document.addEventListener("readystatechange", resolve));

/** @param {Record<string, string>} strings */
function translate(strings) {
  /** @type {NodeListOf<HTMLElement>} */
  const elements = document.querySelectorAll("[data-text], [data-label], [data-title]");
  for (const element of elements) {
    const { text, label, title } = element.dataset;
    if (text) element.textContent = strings[text];
    if (label) element.setAttribute("aria-label", strings[label]);
    if (title) {
      document.title = [strings[title], ...document.title.split(" · ").slice(1)].join(" · ");
    }
  }
}

root.classList.toggle("translating", tag !== root.lang);
Object.assign(root, { lang: tag, dir: directionOf(tag) });
Promise.all([import(new URL(script, src).href), parsed])
  .then(([module]) => translate(module.default))
  // page.js meets the same failure, and tells the reader.
  .catch(() => {})
  .finally(() => root.classList.remove("translating"));
