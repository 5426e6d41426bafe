/** Saying words aloud, with a voice on the device wherever there is one. */

/** Scripts that tell their language, and the languages that they may be; the first is the guess. */
const SCRIPTS = /** @type {[RegExp, string[]][]} */ ([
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
const PIECES = /[^]{1,200}(?:[.!?。！？؟]|$)|[^]{1,200}\s|[^]{1,200}/gu;

/** @param {string} tag */
const primary = (tag) => tag.toLowerCase().split(/[-_]/)[0];

/**
 * A pack does not say what language it is in, so the script and the reader's own languages decide.
 * @param {string} text
 */
export function languageOf(text) {
  const own = navigator.languages.map(primary);
  const likely = SCRIPTS.find(([script]) => script.test(text))?.[1];
  if (likely) return own.find((tag) => likely.includes(tag)) ?? likely[0];
  return own.find((tag) => !SCRIPTS.some(([, tags]) => tags.includes(tag))) ?? "en";
}

/** The first call makes a browser start loading them. */
export function voices() {
  return globalThis.speechSynthesis?.getVoices() ?? [];
}

/**
 * @param {string} text
 * @returns {SpeechSynthesisVoice | undefined} an online one only if the device has none that suits
 */
export function voiceFor(text) {
  const language = languageOf(text);
  const all = voices();
  const fitting = all.filter((voice) => primary(voice.lang) === language);
  const local = fitting.filter((voice) => voice.localService);
  const usual = local.find((voice) => voice.default || voice.lang === navigator.language);
  return usual ?? local[0] ?? fitting[0] ?? all.find((voice) => voice.localService) ?? all[0];
}

/** @param {string} text */
export const piecesOf = (text) => text.match(PIECES) ?? [];

/** Safari on a phone speaks unasked only once it has been told to speak during a tap. */
export function unlockSpeech() {
  globalThis.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
}

/**
 * @param {string} text
 * @param {SpeechSynthesisVoice | undefined} voice the system's own if the browser lists none
 * @param {AbortSignal} signal silences it
 * @param {number} [rate] 1 is the voice's own speed
 * @returns {Promise<boolean>} when it ends: false if it could not be said
 */
export function speak(text, voice, signal, rate = 1) {
  return new Promise((resolve) => {
    const pieces = piecesOf(text);
    if (!globalThis.speechSynthesis || !pieces.length) return resolve(false);
    speechSynthesis.cancel();
    signal.addEventListener("abort", () => speechSynthesis.cancel());
    const utterances = pieces.map((piece) => new SpeechSynthesisUtterance(piece));
    for (const utterance of utterances) {
      Object.assign(utterance, { voice: voice ?? null, lang: voice?.lang ?? languageOf(text) });
      utterance.rate = rate;
      utterance.onerror = () => resolve(signal.aborted);
      speechSynthesis.speak(utterance);
    }
    utterances[utterances.length - 1].onend = () => resolve(true);
  });
}
