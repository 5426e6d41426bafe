/** Opens a camera: the one that the reader chose, or else the rear one. */

import { Problem } from "../../problem.js";
import { readSetting, writeSetting } from "../../storage/settings.js";

/** @typedef {{deviceId: string, label: string}} Device */

/** 720p is enough for a whole page. Without `resizeMode`, a browser may crop to that shape. */
const VIDEO_CONSTRAINTS = { width: 1280, height: 720, resizeMode: "none" };
const STORAGE_KEY = "paragraph-camera";

/** @type {Record<string, import("../../problem.js").ProblemCode>} by the DOMException's name */
const PROBLEM_CODES = {
  NotAllowedError: "camera-denied",
  SecurityError: "camera-denied",
  NotReadableError: "camera-busy",
  AbortError: "camera-busy",
};

const stored = /** @type {Device} */ (readSetting(STORAGE_KEY));
let preferred = stored.deviceId ? stored : undefined;

/**
 * Open this camera from now on, and on later visits.
 * @param {Device} device
 */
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
 * Return the camera that the reader chose, if it is connected and is not the track's.
 * @param {MediaStreamTrack} track
 * @returns {Promise<Device | undefined>}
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
  const selector = device
    ? { deviceId: { exact: device.deviceId } }
    : { facingMode: "environment" };
  try {
    const stream = await navigator.mediaDevices.getUserMedia({
      video: { ...VIDEO_CONSTRAINTS, ...selector },
    });
    return stream.getVideoTracks()[0];
  } catch (error) {
    // Some in-app browsers have no `mediaDevices` at all, which is also caught here.
    throw new Problem(PROBLEM_CODES[/** @type {Error} */ (error).name] ?? "camera-missing");
  }
}

/**
 * Open a camera, or the default one if it fails, so that a stale choice cannot lock the reader out.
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

/**
 * Open the preferred camera. If only its id has changed, find it again by its label.
 * @returns {Promise<MediaStreamTrack>}
 */
export async function openTrack() {
  if (!isSecureContext) throw new Problem("insecure");
  const tried = preferred;
  const track = await openOrDefault(tried);
  const withNewId = await findPreferredCamera(track).catch(() => undefined);
  if (!withNewId || withNewId.deviceId === tried?.deviceId) return track;
  // Phones can open only one camera at a time.
  track.stop();
  rememberCamera(withNewId);
  return openOrDefault(withNewId);
}
