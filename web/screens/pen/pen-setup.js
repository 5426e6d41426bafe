/** The pen's calibration for each camera, kept from one visit to the next. */

import { readSetting, writeSetting } from "../../storage/settings.js";

/**
 * @typedef {object} PenSetup
 * @property {Point} tip in shares of the picture
 * @property {number | null} contact the height at which the tip touches the paper
 * @property {boolean} byHeight whether touching the paper puts the pen down
 */

/** @type {Readonly<PenSetup>} the middle of the picture, which suits a phone used as a pointer */
export const UNCALIBRATED = { tip: [0.5, 0.5], contact: null, byHeight: false };

/** @param {string} camera */
const settingKey = (camera) => `paragraph-pen ${camera}`;

/**
 * Return a name for the scanner's camera. It includes the picture's shape, since turning a phone
 * moves the tip in the picture.
 * @param {Scanner} scanner
 */
export function cameraName(scanner) {
  const video = scanner.surface.querySelector(".stage > video");
  if (!(video instanceof HTMLVideoElement && video.srcObject instanceof MediaStream)) return "";
  const [track] = video.srcObject.getVideoTracks();
  // Safari gives a camera a new id on each visit. Its label stays.
  const aspect = (video.videoWidth / video.videoHeight).toFixed(2);
  return `${track.label || track.getSettings().deviceId} ${aspect}`;
}

/**
 * @param {string} camera
 * @returns {PenSetup}
 */
export function loadSetup(camera) {
  const { tip, contact, byHeight } = readSetting(settingKey(camera));
  if (![tip?.[0], tip?.[1]].every(Number.isFinite)) return UNCALIBRATED;
  return contact > 0 ? { tip, contact, byHeight } : { ...UNCALIBRATED, tip };
}

/**
 * @param {string} camera
 * @param {PenSetup} setup
 */
export function saveSetup(camera, setup) {
  writeSetting(settingKey(camera), setup);
}
