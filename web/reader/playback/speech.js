/** Text to speech, with a voice on the device if there is one. */

import { primarySubtag, scriptOf } from "../../strings/languages.js";

/** Scripts that suggest a language, and their languages, the likeliest first. */
const LANGUAGES_BY_SCRIPT = /** @type {[RegExp, string[]][]} */ ([
  [/[\p{sc=Hira}\p{sc=Kana}]/u, ["ja"]],
  [/\p{sc=Hangul}/u, ["ko"]],
  [/\p{sc=Han}/u, ["zh", "ja"]],
  [/[ٹڈڑںے]/u, ["ur"]],
  [/[پچژگکی]/u, ["fa", "ur"]],
  [/\p{sc=Arabic}/u, ["ar", "fa", "ur"]],
  [/\p{sc=Hebrew}/u, ["he"]],
  [/\p{sc=Cyrillic}/u, ["ru", "uk", "bg", "sr"]],
  [/\p{sc=Greek}{3}/u, ["el"]],
  [/\p{sc=Devanagari}/u, ["hi", "mr", "ne"]],
  [/\p{sc=Thai}/u, ["th"]],
]);
/**
 * Up to 200 characters, ending at a sentence if possible. Some browsers cut long utterances short.
 */
const CHUNK = /[^]{1,200}(?:[.!?。！？؟]|$)|[^]{1,200}\s|[^]{1,200}/gu;

/**
 * If fewer of a text's letters are in its document's script, it is a quotation in another language.
 */
const MIN_SCRIPT_SHARE = 0.25;
/**
 * The ISO 15924 codes that are not Unicode scripts, as character classes.
 * @type {Record<string, string>}
 */
const COMPOSITE_SCRIPTS = {
  Hans: "\\p{sc=Hani}",
  Hant: "\\p{sc=Hani}",
  Jpan: "\\p{sc=Hani}\\p{sc=Hira}\\p{sc=Kana}",
  Kore: "\\p{sc=Hani}\\p{sc=Hang}",
};

/**
 * Whether enough of a text is in the script of a language.
 * @param {string} text
 * @param {string} tag
 */
function matchesScript(text, tag) {
  const [script, letters] = [scriptOf(tag), text.match(/\p{L}/gu) ?? []];
  try {
    const inScript = new RegExp(`[${COMPOSITE_SCRIPTS[script] ?? `\\p{sc=${script}}`}]`, "u");
    return (
      letters.filter((letter) => inScript.test(letter)).length >= MIN_SCRIPT_SHARE * letters.length
    );
  } catch {
    // The browser does not know this script, so trust the document.
    return true;
  }
}

/**
 * Return the document's language, unless the text is in another script: many PDFs name only the
 * language of the program that made them. In that case, guess from the script and the reader's
 * languages.
 * @param {string} text
 * @param {string} documentLanguage the document's tag, or ""
 */
export function guessLanguage(text, documentLanguage) {
  if (documentLanguage && matchesScript(text, documentLanguage)) return documentLanguage;
  const readerTags = navigator.languages.map(primarySubtag);
  const candidates = LANGUAGES_BY_SCRIPT.find(([script]) => script.test(text))?.[1];
  if (candidates) return readerTags.find((tag) => candidates.includes(tag)) ?? candidates[0];
  return (
    readerTags.find((tag) => !LANGUAGES_BY_SCRIPT.some(([, tags]) => tags.includes(tag))) ?? "en"
  );
}

/** Return the browser's voices. The first call makes it start loading them. */
export function listVoices() {
  return globalThis.speechSynthesis?.getVoices() ?? [];
}

/**
 * @typedef {object} Voice
 * @property {string} lang
 * @property {boolean} localService
 * @property {SpeechSynthesisVoice} [browserVoice] absent if the browser lists none, and leaves the
 *   choice to the system
 */

/**
 * Choose a voice for a text. It is an online one only if the device has none for the language.
 * @param {string} text
 * @param {string} documentLanguage a tag, or ""
 * @returns {Voice}
 */
export function chooseVoice(text, documentLanguage) {
  const language = guessLanguage(text, documentLanguage);
  const all = listVoices();
  const matching = all.filter((voice) => primarySubtag(voice.lang) === primarySubtag(language));
  const local = matching.filter((voice) => voice.localService);
  // Android writes "pt_BR".
  const preferred =
    local.find((voice) => voice.lang.replace("_", "-") === language) ??
    local.find((voice) => voice.default || voice.lang === navigator.language);
  const browserVoice =
    preferred ?? local[0] ?? matching[0] ?? all.find((voice) => voice.localService) ?? all[0];
  return {
    lang: browserVoice?.lang ?? language,
    localService: browserVoice?.localService ?? true,
    browserVoice,
  };
}

/** @param {string} text */
export const splitIntoChunks = (text) => text.match(CHUNK) ?? [];

/** Call this during a tap. Mobile Safari speaks by itself only after it has spoken during one. */
export function unlockSpeech() {
  globalThis.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
}

/**
 * Speak a text, in place of any that is being spoken.
 *
 * @param {string} text
 * @param {Voice} voice
 * @param {AbortSignal} signal stops it
 * @param {number} [rate] 1 is the voice's own speed
 * @returns {Promise<boolean>} resolves when it ends, with false if it could not be spoken
 */
export function speak(text, voice, signal, rate = 1) {
  return new Promise((resolve) => {
    const chunks = splitIntoChunks(text);
    if (!globalThis.speechSynthesis || !chunks.length) return resolve(false);
    speechSynthesis.cancel();
    signal.addEventListener("abort", () => speechSynthesis.cancel());
    const utterances = chunks.map((chunk) => new SpeechSynthesisUtterance(chunk));
    for (const utterance of utterances) {
      Object.assign(utterance, { voice: voice.browserVoice ?? null, lang: voice.lang });
      utterance.rate = rate;
      utterance.onerror = () => resolve(signal.aborted);
      speechSynthesis.speak(utterance);
    }
    utterances[utterances.length - 1].onend = () => resolve(true);
  });
}
