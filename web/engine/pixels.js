/** From a picture to the engine's frame buffer: four bytes a pixel, green in the second. */

/** @import {Picture} from "./protocol.js" */
/** @typedef {{width: number, height: number}} Size */

/** Pixels. A whole page needs no more, and a square of twice this just fits Safari's canvas. */
const LONGEST_SIDE = 2048;

/** Reused, because video frames all have one size. */
const sheet = new OffscreenCanvas(1, 1);

/**
 * @param {Picture} picture
 * @returns {Size}
 */
export function sizeOf(picture) {
  if (picture instanceof ImageBitmap) return { width: picture.width, height: picture.height };
  return { width: picture.displayWidth, height: picture.displayHeight };
}

/**
 * @param {Size} size
 * @returns {Size} the same shape, no larger than the engine needs
 */
export function reducedSize({ width, height }) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  return {
    width: Math.max(1, Math.round(width * scale)),
    height: Math.max(1, Math.round(height * scale)),
  };
}

/**
 * Fill a canvas with a picture laid on white paper.
 * @param {OffscreenCanvas | HTMLCanvasElement} canvas
 * @param {ImageBitmap | OffscreenCanvas} picture
 * @param {Size} size
 */
export function paint(canvas, picture, { width, height }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { alpha: false, willReadFrequently: true })
  );
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, width, height);
  return context;
}

/**
 * The way that always works: any format, any size, any orientation.
 * @param {ImageBitmap} picture
 * @param {Size} size
 * @param {Uint8Array} frame
 */
function copyThroughCanvas(picture, size, frame) {
  /** @type {ImageBitmap | OffscreenCanvas} */
  let source = picture;
  const double = { width: 2 * size.width, height: 2 * size.height };
  if (picture.width > double.width) {
    // Browsers that only interpolate skip thin strokes when they shrink by more than half.
    source = new OffscreenCanvas(double.width, double.height);
    paint(source, picture, double);
  }
  frame.set(paint(sheet, source, size).getImageData(0, 0, size.width, size.height).data);
}

/**
 * Whether the picture's own memory already is the frame that the engine wants.
 * @param {VideoFrame & {rotation?: number, flip?: boolean}} picture
 * @param {Size} size
 */
function isPlain({ format, visibleRect, rotation, flip }, { width, height }) {
  const fits = visibleRect?.width === width && visibleRect.height === height;
  return fits && !rotation && !flip && /^(RGB|BGR)[AX]$/.test(format ?? "");
}

/** @param {Uint8Array} frame */
function isOpaque(frame) {
  const pixels = new Int32Array(frame.buffer, frame.byteOffset, frame.length / 4);
  let all = -1;
  for (let i = 0; i < pixels.length; i++) all &= pixels[i];
  return all >>> 24 === 255;
}

/**
 * @param {Picture} picture
 * @param {Size} size of the frame, to which the picture is scaled
 * @param {Uint8Array} frame
 */
export async function copyPixels(picture, size, frame) {
  if (picture instanceof ImageBitmap) return copyThroughCanvas(picture, size, frame);
  if (isPlain(picture, size)) {
    // One copy, straight into WebAssembly's memory; the canvas makes three.
    await picture.copyTo(frame);
    if (picture.format?.endsWith("X") || isOpaque(frame)) return;
  }
  // Drawn as it is, a translucent VideoFrame comes out too dark in Chromium.
  const bitmap = await createImageBitmap(picture);
  try {
    copyThroughCanvas(bitmap, size, frame);
  } finally {
    bitmap.close();
  }
}
