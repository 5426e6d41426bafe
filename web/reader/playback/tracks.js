/** What the narrator plays: a page's sound, its video, or its words. */

import { pause } from "../../awake-timer.js";
import { pageName } from "../../strings/pages.js";
import { playToEnd } from "./sound.js";
import { piecesOf, speak, unlockSpeech, voiceFor, voices } from "./speech.js";

/**
 * @import {Media} from "../../content/actions.js"
 * @import {Part} from "./narrator.js"
 */

/** A browser that has listed no voice by then has only its system's own, or none. */
const VOICES_MS = 1000;

/** Safari lets an element sound unasked only once a tap has touched it, so all pages share one. */
const loudspeaker = new Audio();

// The tap on Scan is the usual one, but any will do.
addEventListener("click", () => loudspeaker.hasAttribute("src") || loudspeaker.load(), true);

/**
 * @param {Page} page
 * @param {Hotspot} hotspot
 * @param {Media} action a sound, or a video. One that has no place on the paper is only heard.
 * @returns {Part}
 */
export function mediaPart(page, hotspot, action) {
  let seconds = 0;
  return {
    page,
    title: hotspot.title,
    async play({ speed, isAsked }, signal) {
      const file = await page.media.file(action);
      if (signal.aborted) return;
      const film = page.media.lay(hotspot, action, file)?.film;
      if (film && !isAsked && matchMedia("(prefers-reduced-motion: reduce)").matches) {
        return "interrupted";
      }
      const element = film?.element ?? loudspeaker;
      signal.addEventListener("abort", () => (seconds = element.currentTime));
      if (film) return film.playOnce(seconds, speed, signal);
      const url = (element.src = URL.createObjectURL(file));
      element.currentTime = seconds;
      signal.addEventListener("abort", () => {
        element.removeAttribute("src");
        element.load();
        URL.revokeObjectURL(url);
      });
      return playToEnd(element, speed, signal);
    },
  };
}

/** Until a browser has listed its voices, it might choose an online one unasked. */
function voicesListed() {
  unlockSpeech();
  const listed = new Promise((resolve) => {
    globalThis.speechSynthesis?.addEventListener?.("voiceschanged", resolve, { once: true });
  });
  return Promise.race([listed, pause(VOICES_MS)]);
}

/**
 * Its words are said a piece at a time, and go on from the start of one. Speech's own pause does
 * not work on Android, and its speed cannot change in mid-utterance.
 * @param {Page} page
 * @returns {Part[]} none if it has no words
 */
export function spokenParts(page) {
  const paragraphs = page.sheet.text.paragraphs();
  const pieces = paragraphs.flatMap(piecesOf);
  /** @type {Part["play"]} */
  async function play({ speed, allowsOnlineVoice }, signal) {
    if (!voices().length) await voicesListed();
    if (signal.aborted) return;
    const voice = voiceFor(paragraphs.join(" "), page.sheet.language);
    if (!voice.localService && !allowsOnlineVoice) return "online";
    while (pieces.length) {
      const wasSaid = await speak(pieces[0], voice, signal, speed);
      if (signal.aborted) return;
      if (!wasSaid) return "voiceless";
      pieces.shift();
    }
  }
  return pieces.length ? [{ page, title: pageName(page.sheet.label), play }] : [];
}
