/** Which camera to open: the one that the reader chose, or else the one that faces away. */

import { Problem } from "../../problem.js";
import { readSetting, writeSetting } from "../../storage/settings.js";

/** @typedef {{deviceId: string, label: string}} Device */

/** 720p reads a whole page. Without `resizeMode`, a browser may crop the picture to that shape. */
const VIDEO_CONSTRAINTS = { width: 1280, height: 720, resizeMode: "none" };
const STORAGE_KEY = "paragraph-camera";

/** @type {Record<string, import("../../problem.js").ProblemCode>} by the name of the DOMException */
const PROBLEM_CODES = {
  NotAllowedError: "camera-denied",
  SecurityError: "camera-denied",
  NotReadableError: "camera-busy",
  AbortError: "camera-busy",
};

const stored = /** @type {Device} */ (readSetting(STORAGE_KEY));
let preferred = stored.deviceId ? stored : undefined;

/** @param {Device} device opened from now on, and on later visits */
export function rememberCamera({ deviceId, label }) {
  preferred = { deviceId, label };
  writeSetting(STORAGE_KEY, preferred);
}

/** @returns {Promise<Device[]>} with their labels only while a camera is open */
export async function listCameras() {
  const devices = await navigator.mediaDevices.enumerateDevices();
  return devices.filter(({ kind, deviceId }) => kind === "videoinput" && deviceId);
}

/**
 * @param {MediaStreamTrack} track
 * @returns {Promise<Device | undefined>} the chosen camera, if it is there and is not this one
 */
export async function findPreferredCamera(track) {
  if (!preferred) return;
  const { deviceId, label } = preferred;
  const cameras = await listCameras();
  // Safari gives a camera a new id on each visit. Its label stays.
  const found =
    cameras.find((camera) => camera.deviceId === deviceId) ??
    cameras.find((camera) => label && camera.label === label);
  return found?.deviceId === track.getSettings().deviceId ? undefined : found;
}

/** @param {Device} [device] */
async function openDevice(device) {
  const which = device ? { deviceId: { exact: device.deviceId } } : { facingMode: "environment" };
  try {
    const stream = await navigator.mediaDevices.getUserMedia({
      video: { ...VIDEO_CONSTRAINTS, ...which },
    });
    return stream.getVideoTracks()[0];
  } catch (error) {
    // Some in-app browsers have no `mediaDevices` at all; that ends here too.
    throw new Problem(PROBLEM_CODES[/** @type {Error} */ (error).name] ?? "camera-missing");
  }
}

/**
 * A choice that cannot be had must not lock the reader out, so the default camera stands in.
 * @param {Device} [device]
 */
async function openOrDefault(device) {
  try {
    return await openDevice(device);
  } catch (error) {
    if (!device || /** @type {Problem} */ (error).code === "camera-denied") throw error;
    return openDevice();
  }
}

/** @returns {Promise<MediaStreamTrack>} */
export async function openTrack() {
  if (!isSecureContext) throw new Problem("insecure");
  const tried = preferred;
  const track = await openOrDefault(tried);
  const renamed = await findPreferredCamera(track).catch(() => undefined);
  if (!renamed || renamed.deviceId === tried?.deviceId) return track;
  // Phones open one camera at a time.
  track.stop();
  rememberCamera(renamed);
  return openOrDefault(renamed);
}
