/** The strings that a reader sees, in the language in use. */

import { CATALOGUE } from "./catalogue.js";

/** @typedef {string | Record<string, string>} Wording one text, or one for each plural form */

/** @returns {string} the BCP 47 tag of the language in use, for `Intl` */
export const locale = () => "en";

/**
 * Call this when the string is shown, and not on import, when the language has yet to load.
 * @param {StringKey} key
 * @param {Record<string, string | number>} [values] for its `{placeholders}`. Numbers are written
 *   as the language writes them, and `count` also chooses the plural form.
 */
export function t(key, values = {}) {
  const wording = /** @type {Wording} */ (CATALOGUE[key].en);
  const form = new Intl.PluralRules(locale()).select(Number(values.count));
  const text = typeof wording === "string" ? wording : (wording[form] ?? wording.other);
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(locale()));
}
