/** What the narrator plays: a page's sound, its video, or its words. */

import { sleep } from "../../awake-timer.js";
import { pageName } from "../../strings/pages.js";
import { playToEnd } from "./sound.js";
import { splitIntoChunks, speak, unlockSpeech, chooseVoice, listVoices } from "./speech.js";

/**
 * @import {MediaAction} from "../../content/action-kinds.js"
 * @import {Track} from "./narrator.js"
 */

/** A browser that has listed no voice by then has only its system's own, or none. */
const VOICES_TIMEOUT_MS = 1000;

/** Safari lets an element sound unasked only once a tap has touched it, so all pages share one. */
const sharedAudio = new Audio();

// The tap on Scan is the usual one, but any will do.
addEventListener("click", () => sharedAudio.hasAttribute("src") || sharedAudio.load(), true);

/**
 * @param {Page} page
 * @param {Hotspot} hotspot
 * @param {MediaAction} action a sound, or a video. One that has no place on the paper is only heard.
 * @returns {Track}
 */
export function mediaTrack(page, hotspot, action) {
  let seconds = 0;
  return {
    page,
    title: hotspot.title,
    async play({ speed, isUserInitiated }, signal) {
      const file = await page.media.fetchFile(action);
      if (signal.aborted) return;
      const video = page.media.addOverlay(hotspot, action, file)?.video;
      if (video && !isUserInitiated && matchMedia("(prefers-reduced-motion: reduce)").matches) {
        return "interrupted";
      }
      const element = video?.element ?? sharedAudio;
      signal.addEventListener("abort", () => (seconds = element.currentTime));
      if (video) return video.playOnce(seconds, speed, signal);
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
function waitForVoices() {
  unlockSpeech();
  const listed = new Promise((resolve) => {
    globalThis.speechSynthesis?.addEventListener?.("voiceschanged", resolve, { once: true });
  });
  return Promise.race([listed, sleep(VOICES_TIMEOUT_MS)]);
}

/**
 * Its words are said a piece at a time, and go on from the start of one. Speech's own pause does
 * not work on Android, and its speed cannot change in mid-utterance.
 * @param {Page} page
 * @returns {Track[]} none if it has no words
 */
export function speechTracks(page) {
  const paragraphs = page.content.text.paragraphs();
  const chunks = paragraphs.flatMap(splitIntoChunks);
  /** @type {Track["play"]} */
  async function play({ speed, allowsOnlineVoice }, signal) {
    if (!listVoices().length) await waitForVoices();
    if (signal.aborted) return;
    const voice = chooseVoice(paragraphs.join(" "), page.content.language);
    if (!voice.localService && !allowsOnlineVoice) return "online";
    while (chunks.length) {
      const wasSpoken = await speak(chunks[0], voice, signal, speed);
      if (signal.aborted) return;
      if (!wasSpoken) return "voiceless";
      chunks.shift();
    }
  }
  return chunks.length ? [{ page, title: pageName(page.content.label), play }] : [];
}
