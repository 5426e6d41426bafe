/** The strings that a reader sees, in the language in use. ui/language.js loads them. */

import { directionOf } from "./languages.js";

/**
 * @typedef {string | Record<string, string>} Wording one text, or one for each plural form
 * @typedef {Partial<Record<StringKey, Wording>>} Strings one language's
 * @typedef {Record<string, string | number>} Values for `{placeholders}`. Numbers are written as
 *   the language writes them, and `count` also chooses the plural form.
 * @typedef {{key: StringKey, values?: Values}} Phrase a string that is not yet put into words,
 *   as a worker sends one
 */

const PLACEHOLDER = /\{(\w+)\}/;
/** Around a value in a right-to-left text, so that a Latin name or a number keeps its place. */
const [ISOLATE, END_ISOLATE] = ["\u2068", "\u2069"];

/** @type {Strings} Until a language has loaded, only enough to say that it has not. */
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
 * Call this when the string is shown, and not on import, when the language has yet to load.
 * @param {StringKey} key
 * @param {Values} [values]
 */
export const t = (key, values = {}) => rich(key, values).join("");

/**
 * Put whole sentences one after another. Chinese and Japanese leave no space between them.
 * @param {...(string | false | null | undefined)} parts the empty ones are left out
 */
export const joinSentences = (...parts) => parts.filter(Boolean).join(" ").replaceAll("。 ", "。");
