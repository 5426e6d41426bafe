/** Saying words aloud, with a voice on the device wherever there is one. */

import { primarySubtag, scriptOf } from "../../strings/languages.js";

/** Scripts that tell their language, and the languages that they may be; the first is the guess. */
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
/** Characters said at a time: some browsers cut a long utterance short. */
const CHUNK = /[^]{1,200}(?:[.!?。！？؟]|$)|[^]{1,200}\s|[^]{1,200}/gu;

/** Of a text's letters: with fewer in its document's script, it is a quotation in another. */
const MIN_SCRIPT_SHARE = 0.25;
/** @type {Record<string, string>} ISO 15924's codes for mixtures and styles, as Unicode's scripts */
const COMPOSITE_SCRIPTS = {
  Hans: "\\p{sc=Hani}",
  Hant: "\\p{sc=Hani}",
  Jpan: "\\p{sc=Hani}\\p{sc=Hira}\\p{sc=Kana}",
  Kore: "\\p{sc=Hani}\\p{sc=Hang}",
};

/**
 * @param {string} text
 * @param {string} tag
 */
function matchesScript(text, tag) {
  const [script, letters] = [scriptOf(tag), text.match(/\p{L}/gu) ?? []];
  try {
    const own = new RegExp(`[${COMPOSITE_SCRIPTS[script] ?? `\\p{sc=${script}}`}]`, "u");
    return letters.filter((letter) => own.test(letter)).length >= MIN_SCRIPT_SHARE * letters.length;
  } catch {
    // The browser does not know the script, and so cannot gainsay the document.
    return true;
  }
}

/**
 * The document's language, unless the text is in another script: many PDFs name only the language
 * of the program that made them. Then the script and the reader's own languages decide.
 * @param {string} text
 * @param {string} documentLanguage the document's tag, or ""
 */
export function guessLanguage(text, documentLanguage) {
  if (documentLanguage && matchesScript(text, documentLanguage)) return documentLanguage;
  const own = navigator.languages.map(primarySubtag);
  const likely = LANGUAGES_BY_SCRIPT.find(([script]) => script.test(text))?.[1];
  if (likely) return own.find((tag) => likely.includes(tag)) ?? likely[0];
  return own.find((tag) => !LANGUAGES_BY_SCRIPT.some(([, tags]) => tags.includes(tag))) ?? "en";
}

/** The first call makes a browser start loading them. */
export function listVoices() {
  return globalThis.speechSynthesis?.getVoices() ?? [];
}

/**
 * @typedef {object} Voice
 * @property {string} lang
 * @property {boolean} localService
 * @property {SpeechSynthesisVoice} [browserVoice] none if the browser lists none, and leaves the choice
 *   to the system
 */

/**
 * @param {string} text
 * @param {string} documentLanguage its document's language, or ""
 * @returns {Voice} an online one only if the device has none that suits
 */
export function chooseVoice(text, documentLanguage) {
  const language = guessLanguage(text, documentLanguage);
  const all = listVoices();
  const fitting = all.filter((voice) => primarySubtag(voice.lang) === primarySubtag(language));
  const local = fitting.filter((voice) => voice.localService);
  // Android writes "pt_BR".
  const preferred =
    local.find((voice) => voice.lang.replace("_", "-") === language) ??
    local.find((voice) => voice.default || voice.lang === navigator.language);
  const browserVoice =
    preferred ?? local[0] ?? fitting[0] ?? all.find((voice) => voice.localService) ?? all[0];
  return {
    lang: browserVoice?.lang ?? language,
    localService: browserVoice?.localService ?? true,
    browserVoice,
  };
}

/** @param {string} text */
export const splitIntoChunks = (text) => text.match(CHUNK) ?? [];

/** Safari on a phone speaks unasked only once it has been told to speak during a tap. */
export function unlockSpeech() {
  globalThis.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
}

/**
 * @param {string} text
 * @param {Voice} voice
 * @param {AbortSignal} signal silences it
 * @param {number} [rate] 1 is the voice's own speed
 * @returns {Promise<boolean>} when it ends: false if it could not be said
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
