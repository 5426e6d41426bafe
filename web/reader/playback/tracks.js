/** The tracks that the narrator plays: a hotspot's sound or video, and a page's text as speech. */

import { sleep } from "../../awake-timer.js";
import { pageName } from "../../strings/pages.js";
import { prefersReducedMotion } from "./reduced-motion.js";
import { playToEnd } from "./sound.js";
import { chooseVoice, listVoices, speak, splitIntoChunks, unlockSpeech } from "./speech.js";

/**
 * @import {MediaAction} from "../../content/action-kinds.js"
 * @import {Track} from "./narrator.js"
 */

/** A browser that has listed no voices by then has only the system's default, or none. */
const VOICES_TIMEOUT_MS = 1000;

/** Safari lets an element autoplay only after a tap has loaded it, so all pages share this one. */
const sharedAudio = new Audio();

// Any tap unlocks it, usually the one on Scan.
addEventListener("click", () => sharedAudio.hasAttribute("src") || sharedAudio.load(), true);

/**
 * Return a track for a sound or a video. A video that cannot be overlaid is only heard.
 * @param {Page} page
 * @param {Hotspot} hotspot
 * @param {MediaAction} action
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
      if (video && !isUserInitiated && prefersReducedMotion()) {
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

/** Wait for the list of voices. Without it, the browser might choose an online voice by itself. */
function waitForVoices() {
  unlockSpeech();
  const listed = new Promise((resolve) => {
    globalThis.speechSynthesis?.addEventListener?.("voiceschanged", resolve, { once: true });
  });
  return Promise.race([listed, sleep(VOICES_TIMEOUT_MS)]);
}

/**
 * Return a track that speaks a page's text, or none if it has no text.
 *
 * It speaks a chunk at a time, and resumes from the start of one. That is because `pause` does not
 * work on Android, and the speed cannot change during an utterance.
 * @param {Page} page
 * @returns {Track[]}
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
