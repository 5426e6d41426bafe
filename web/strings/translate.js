/** The strings that a reader sees, in the language in use. ui/language.js loads them. */

import { directionOf } from "./languages.js";

/**
 * @typedef {string | Record<string, string>} Wording one text, or one for each plural form
 * @typedef {Partial<Record<StringKey, Wording>>} Strings one language's
 * @typedef {Record<string, string | number>} Values for `{placeholders}`. Numbers are written as
 *   the language writes them, and `count` also chooses the plural form.
 * @typedef {{key: StringKey, values?: Values}} Phrase an untranslated string, as a worker sends it
 */

const PLACEHOLDER = /\{(\w+)\}/;
/** Around a value in a right-to-left text, so that a Latin name or a number keeps its place. */
const [ISOLATE, END_ISOLATE] = ["\u2068", "\u2069"];

/**
 * Until a language has loaded, there are just enough to report that it failed to.
 * @type {Strings}
 */
let strings = {
  "common.retry": "Try again",
  "problem.sentence": "{title}. {remedy}",
  "problem.selfTest": "Test this device",
  "problem.download.title": "The download failed",
  "problem.download.remedy": "Check your connection and try again.",
};
let tag = "en";
let dir = directionOf(tag);

/**
 * Switch to a language whose strings have been loaded.
 *
 * @param {string} language a BCP 47 tag, with the reader's region if that is known
 * @param {Strings} loaded
 */
export function setLanguage(language, loaded) {
  [tag, dir, strings] = [language, directionOf(language), loaded];
}

/** The tag of the language in use, for `Intl` and for `lang`. */
export const locale = () => tag;

export const direction = () => dir;

/**
 * As `t`, for a string whose values include elements, such as a link.
 * @template {ComponentChildren} Value
 * @param {StringKey} key
 * @param {Record<string, Value | string | number>} values
 * @returns {(Value | string)[]} children for an element
 */
export function rich(key, values) {
  let text = strings[key] ?? "";
  if (typeof text !== "string") {
    const count = Number(values.count);
    text = text[count] ?? text[new Intl.PluralRules(tag).select(count)] ?? text.other;
  }
  return text.split(PLACEHOLDER).map((part, index) => {
    if (index % 2 === 0) return part;
    const value = values[part];
    if (typeof value === "number") return value.toLocaleString(tag);
    return typeof value === "string" && dir === "rtl" ? ISOLATE + value + END_ISOLATE : value;
  });
}

/**
 * Return a string in the current language. Call it when the string is shown, never on import, when
 * the language has not yet loaded.
 * @param {StringKey} key
 * @param {Values} [values]
 */
export const t = (key, values = {}) => rich(key, values).join("");

/**
 * Join whole sentences. Chinese and Japanese put no space between them.
 * @param {...(string | false | null | undefined)} parts the empty ones are left out
 */
export const joinSentences = (...parts) => parts.filter(Boolean).join(" ").replaceAll("。 ", "。");
