/** What is known of each camera's pen, kept from one visit to the next. */

import { readSetting, writeSetting } from "../../storage/settings.js";

/**
 * @typedef {object} Setup
 * @property {Point} tip in shares of the picture
 * @property {number | null} contact
 * @property {boolean} byHeight whether touching the paper puts the pen down
 */

/** @type {Readonly<Setup>} the middle of the picture, which suits a phone used as a pointer */
export const UNCALIBRATED = { tip: [0.5, 0.5], contact: null, byHeight: false };

/** @param {string} camera */
const keyOf = (camera) => `paragraph-pen ${camera}`;

/**
 * Name the scanner's camera, with the picture's shape: a phone that is turned turns the tip.
 * @param {Scanner} scanner
 */
export function cameraName(scanner) {
  const video = scanner.surface.querySelector(".stage > video");
  if (!(video instanceof HTMLVideoElement && video.srcObject instanceof MediaStream)) return "";
  const [track] = video.srcObject.getVideoTracks();
  // Safari gives a camera a new id on each visit. Its label stays.
  const shape = (video.videoWidth / video.videoHeight).toFixed(2);
  return `${track.label || track.getSettings().deviceId} ${shape}`;
}

/**
 * @param {string} camera
 * @returns {Setup}
 */
export function recall(camera) {
  const { tip, contact, byHeight } = readSetting(keyOf(camera));
  if (![tip?.[0], tip?.[1]].every(Number.isFinite)) return UNCALIBRATED;
  return contact > 0 ? { tip, contact, byHeight } : { ...UNCALIBRATED, tip };
}

/**
 * @param {string} camera
 * @param {Setup} setup
 */
export function remember(camera, setup) {
  writeSetting(keyOf(camera), setup);
}
