/** Helpers for a picture (an ImageBitmap or a VideoFrame) that the page and the worker share. */

import { resize } from "../ui/dom.js";

/** @typedef {VideoFrame & {rotation?: number, flip?: boolean}} RotatedFrame */

/** Pixels. A whole page needs no more, and a square of twice this just fits Safari's canvas. */
export const MAX_SIDE = 2048;

/** Older browsers' VideoFrames drop a rotation silently: a camera's, or a photo's EXIF. */
export function supportsVideoFrameRotation() {
  return typeof VideoFrame !== "undefined" && "rotation" in VideoFrame.prototype;
}

/**
 * @param {Picture} picture
 * @returns {Size}
 */
export function pictureSize(picture) {
  if (picture instanceof ImageBitmap) return { width: picture.width, height: picture.height };
  return { width: picture.displayWidth, height: picture.displayHeight };
}

/**
 * @param {Size} size
 * @returns {Size} the same shape, no larger than the engine needs
 */
export function engineFrameSize({ width, height }) {
  const scale = Math.min(1, MAX_SIDE / Math.max(width, height));
  return {
    width: Math.max(1, Math.round(width * scale)),
    height: Math.max(1, Math.round(height * scale)),
  };
}

/**
 * @param {OffscreenCanvas | HTMLCanvasElement} canvas
 * @param {Size} size
 */
export function readableContext(canvas, size) {
  resize(canvas, size);
  return /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { alpha: false, willReadFrequently: true })
  );
}

/**
 * Fill a canvas with a picture laid on white paper.
 * @param {OffscreenCanvas | HTMLCanvasElement} canvas
 * @param {Picture | OffscreenCanvas} picture
 * @param {Size} size
 */
export function drawOnWhite(canvas, picture, { width, height }) {
  const context = readableContext(canvas, { width, height });
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, width, height);
  return context;
}
