/** Helpers for a picture (an ImageBitmap or a VideoFrame) that the page and the worker share. */

import { resize } from "../ui/dom.js";

/** @typedef {VideoFrame & {rotation?: number, flip?: boolean}} RotatedFrame */

/**
 * The engine's longest frame side, in pixels. A whole page needs no more, and a square of twice
 * this side just fits in Safari's largest canvas.
 */
export const MAX_SIDE = 2048;

/** Whether VideoFrames can be used. Older ones silently drop a camera's or a photo's rotation. */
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
 * Return the size at which a picture is searched: its own, scaled down to `MAX_SIDE` if need be.
 * @param {Size} size
 * @returns {Size}
 */
export function engineFrameSize({ width, height }) {
  const scale = Math.min(1, MAX_SIDE / Math.max(width, height));
  return {
    width: Math.max(1, Math.round(width * scale)),
    height: Math.max(1, Math.round(height * scale)),
  };
}

/**
 * Resize a canvas, and return a context from which pixels are cheap to read.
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
 * Resize a canvas, and draw a picture to fill it, with white behind any transparency.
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
