/** Captures a video's current frame, upright, as cheaply as the browser allows. */

import { supportsVideoFrameRotation } from "../../engine/picture.js";
import { resize } from "../../ui/dom.js";

/** Reused, because a camera's frames all have one size. */
const canvas = new OffscreenCanvas(1, 1);
/** @type {WeakMap<object, number>} When each frame was taken, since a bitmap has no timestamp. */
const takenAtMs = new WeakMap();

/**
 * Return when a frame was taken, in seconds, or the present time if that is not known.
 * @param {Picture} frame
 * @returns {number}
 */
export function captureTime(frame) {
  if ("timestamp" in frame) return frame.timestamp / 1e6;
  return (takenAtMs.get(frame) ?? performance.now()) / 1000;
}

/**
 * Wrap the camera's frame without copying it.
 * @param {HTMLVideoElement} video
 * @param {number} takenMs
 * @returns {VideoFrame | null} null if it might not match the video, as when it is in the sensor's
 *   orientation
 */
function zeroCopyFrame(video, takenMs) {
  if (!supportsVideoFrameRotation()) return null;
  /** @type {import("../../engine/picture.js").RotatedFrame} */
  const frame = new VideoFrame(video, { timestamp: Math.round(takenMs * 1000) });
  const fits = frame.displayWidth === video.videoWidth && frame.displayHeight === video.videoHeight;
  if (fits && !frame.rotation && !frame.flip) return frame;
  frame.close();
  return null;
}

/** @param {HTMLVideoElement} video */
function frameThroughCanvas(video) {
  // The size changes when the phone turns.
  resize(canvas, { width: video.videoWidth, height: video.videoHeight });
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { alpha: false })
  );
  context.drawImage(video, 0, 0);
  return canvas.transferToImageBitmap();
}

/**
 * Capture a video's current frame, without a copy if possible.
 *
 * @param {HTMLVideoElement} video
 * @param {number} takenMs when the camera took the frame, on the clock of `performance.now`
 * @returns {Picture | null} null while the video has no picture
 */
export function captureFrame(video, takenMs) {
  if (video.readyState < video.HAVE_CURRENT_DATA || !video.videoWidth) return null;
  try {
    const frame = zeroCopyFrame(video, takenMs) ?? frameThroughCanvas(video);
    takenAtMs.set(frame, takenMs);
    return frame;
  } catch (error) {
    // A stream that is ending loses its frame a moment before the video says so.
    if (error instanceof DOMException && error.name === "InvalidStateError") return null;
    throw error;
  }
}
