/** Reads a picture's pixels as the engine takes them: one byte of brightness each. */

import { drawOnWhite, MAX_SIDE, pictureSize, readableContext } from "../picture.js";

/** @import {RotatedFrame} from "../picture.js" */

/** Formats that begin with a plane of 8-bit luma and have no alpha. */
const LUMA_FORMATS = /^(I420|I422|I444|NV12)$/;
/**
 * Formats of four bytes a pixel, with green second. Reading them through a canvas takes twice as
 * long.
 */
const RGBA_FORMATS = /^(RGB|BGR)[AX]$/;

/** A canvas for each pyramid level, from 0. They are reused, as a video's frames have one size. */
const levelCanvases = [0, 1, 2].map(() => new OffscreenCanvas(1, 1));
let scratch = new ArrayBuffer(0);

/**
 * Take the green channel as grey. It is most of the luminance and a sensor's sharpest channel, and
 * is the second byte in both RGB and BGR.
 * @param {ArrayBufferLike} buffer four bytes a pixel. The result overwrites its start.
 * @param {number} count of pixels
 */
function extractGreen(buffer, count) {
  const [pixels, grey] = [new Int32Array(buffer, 0, count), new Uint8Array(buffer, 0, count)];
  let commonBits = -1;
  let i = 0;
  // Writing four bytes at once takes a third less time.
  for (; i + 3 < count; i += 4) {
    const a = pixels[i];
    const b = pixels[i + 1];
    const c = pixels[i + 2];
    const d = pixels[i + 3];
    commonBits &= a & b & c & d;
    pixels[i >> 2] = ((a >> 8) & 255) | (b & 0xff00) | ((c << 8) & 0xff0000) | ((d >> 8) << 24);
  }
  for (; i < count; i++) {
    commonBits &= pixels[i];
    grey[i] = pixels[i] >> 8;
  }
  return { grey, isOpaque: commonBits >>> 24 === 255 };
}

/**
 * Subtract 16, video's black level, from each byte, stopping at 0. It works on four bytes at a
 * time. Ink is found by its ratio to the paper, so black must be 0, but white need not be 255.
 * @param {Int32Array} luma
 */
function subtractBlackLevel(luma) {
  for (let i = 0; i < luma.length; i++) {
    const four = luma[i];
    const sixteens = (((four >>> 4) & 0x0f0f0f0f) + 0x0f0f0f0f) & 0x10101010;
    luma[i] = (four - sixteens) & Math.imul(sixteens >>> 4, 255);
  }
}

/**
 * Read brightness straight from a VideoFrame's memory, with no colour conversion.
 * @param {RotatedFrame} frame
 * @param {Size} size
 * @returns {Promise<Uint8Array | null>} null unless the frame is upright, opaque and of that size
 */
async function readFrameMemory(frame, { width, height }) {
  const { visibleRect, rotation, flip } = frame;
  const format = frame.format ?? "";
  const fits = visibleRect?.width === width && visibleRect.height === height;
  const isLuma = LUMA_FORMATS.test(format);
  if (!fits || rotation || flip || !(isLuma || RGBA_FORMATS.test(format))) return null;
  // Three spare bytes let the luma be read as whole 32-bit words.
  const bytes = frame.allocationSize() + 3;
  if (scratch.byteLength !== bytes) scratch = new ArrayBuffer(bytes);
  await frame.copyTo(scratch);
  const count = width * height;
  if (!isLuma) {
    const { grey, isOpaque } = extractGreen(scratch, count);
    return isOpaque || format.endsWith("X") ? grey : null;
  }
  if (!frame.colorSpace.fullRange) {
    subtractBlackLevel(new Int32Array(scratch, 0, Math.ceil(count / 4)));
  }
  return new Uint8Array(scratch, 0, count);
}

/**
 * Read brightness through a canvas, which works for any format, size and orientation.
 * @param {ImageBitmap} picture
 * @param {Size} size
 */
function readThroughCanvas(picture, size) {
  /** @type {ImageBitmap | OffscreenCanvas} */
  let source = picture;
  const doubleSize = { width: 2 * size.width, height: 2 * size.height };
  if (picture.width > doubleSize.width) {
    // Browsers that only interpolate skip thin strokes when they shrink by more than half.
    source = new OffscreenCanvas(doubleSize.width, doubleSize.height);
    drawOnWhite(source, picture, doubleSize);
  }
  return canvasToGrey(drawOnWhite(levelCanvases[0], source, size));
}

/** @param {OffscreenCanvasRenderingContext2D} context */
function canvasToGrey(context) {
  const { width, height } = context.canvas;
  return extractGreen(context.getImageData(0, 0, width, height).data.buffer, width * height).grey;
}

/**
 * Return the size of a pyramid level. Each level halves the sides, rounding down.
 * @param {Size} size
 * @param {number} level
 * @returns {Size}
 */
export function levelSize({ width, height }, level) {
  return { width: Math.max(width >> level, 1), height: Math.max(height >> level, 1) };
}

/**
 * Return a function that reads one pyramid level of a video's frame, for Python's `LazyPyramid`.
 * @param {Picture} picture which must stay open while the function is in use
 * @returns {((level: number) => Uint8Array) | null} null if `readGrey` suits it better
 */
export function lazyPyramidReader(picture) {
  const size = pictureSize(picture);
  const isLuma = "format" in picture && LUMA_FORMATS.test(picture.format ?? "");
  if (isLuma || Math.max(size.width, size.height) > MAX_SIDE) return null;
  /** @type {OffscreenCanvasRenderingContext2D[]} */
  const contexts = [];
  /** @param {number} level */
  function draw(level) {
    const { width, height } = levelSize(size, level);
    const source = level > 1 ? (contexts[level - 1] ??= draw(level - 1)).canvas : picture;
    const context = readableContext(levelCanvases[level], { width, height });
    context.fillStyle = "white";
    if (source === picture) context.fillRect(0, 0, width, height);
    // At exactly half the size, bilinear interpolation gives the mean of each four pixels.
    context.imageSmoothingQuality = "low";
    context.drawImage(source, 0, 0, 2 * width, 2 * height, 0, 0, width, height);
    return context;
  }
  return (level) =>
    canvasToGrey(
      (contexts[level] ??= level ? draw(level) : drawOnWhite(levelCanvases[0], picture, size)),
    );
}

/**
 * Read all of a picture's brightness, by the fastest way that works for it.
 * @param {Picture} picture
 * @param {Size} size to scale it to
 * @returns {Promise<Uint8Array>} row by row; valid until the next call
 */
export async function readGrey(picture, size) {
  if (picture instanceof ImageBitmap) return readThroughCanvas(picture, size);
  // A frame on the GPU may fail to be copied, and yet can be drawn.
  const grey = await readFrameMemory(picture, size).catch(() => null);
  if (grey) return grey;
  // Chromium draws a translucent VideoFrame too dark, but not a bitmap of it.
  const bitmap = await createImageBitmap(picture);
  try {
    return readThroughCanvas(bitmap, size);
  } finally {
    bitmap.close();
  }
}
