/** From a picture to the engine's frame: one byte of brightness a pixel. */

import { drawOnWhite, MAX_SIDE, pictureSize, readableContext } from "../picture.js";

/** @import {RotatedFrame} from "../picture.js" */

/** Formats that begin with a plane of 8-bit luma and have no alpha. */
const LUMA_FORMATS = /^(I420|I422|I444|NV12)$/;
/** Formats of four bytes a pixel, green in the second. Through a canvas they take twice as long. */
const RGBA_FORMATS = /^(RGB|BGR)[AX]$/;

/** A canvas for each halving, from none on. They are reused, as video frames have one size. */
const levelCanvases = [0, 1, 2].map(() => new OffscreenCanvas(1, 1));
let scratch = new ArrayBuffer(0);

/**
 * Green is most of luminance and a sensor's sharpest channel, in RGB and BGR alike.
 * @param {ArrayBufferLike} buffer four bytes a pixel; the greens are written over its start
 * @param {number} count of pixels
 */
function extractGreen(buffer, count) {
  const [pixels, grey] = [new Int32Array(buffer, 0, count), new Uint8Array(buffer, 0, count)];
  let commonBits = -1;
  for (let i = 0; i < count; i++) {
    const pixel = pixels[i];
    commonBits &= pixel;
    grey[i] = pixel >> 8;
  }
  return { grey, isOpaque: commonBits >>> 24 === 255 };
}

/**
 * Video's black is 16. Ink is found by its ratio to the paper, so black must be 0; white need not
 * be 255. This takes 16 from four bytes at a time, and stops at 0.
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
 * Take brightness from the frame's own memory, with no conversion of colours.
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
  // With room to round the luma up to whole words.
  const bytes = frame.allocationSize() + 3;
  if (scratch.byteLength !== bytes) scratch = new ArrayBuffer(bytes);
  await frame.copyTo(scratch);
  const count = width * height;
  if (!isLuma) {
    const { grey, isOpaque } = extractGreen(scratch, count);
    return isOpaque || format.endsWith("X") ? grey : null;
  }
  if (!frame.colorSpace.fullRange)
    subtractBlackLevel(new Int32Array(scratch, 0, Math.ceil(count / 4)));
  return new Uint8Array(scratch, 0, count);
}

/**
 * The way that always works: any format, any size, any orientation.
 * @param {ImageBitmap} picture
 * @param {Size} size
 */
function readThroughCanvas(picture, size) {
  /** @type {ImageBitmap | OffscreenCanvas} */
  let source = picture;
  const double = { width: 2 * size.width, height: 2 * size.height };
  if (picture.width > double.width) {
    // Browsers that only interpolate skip thin strokes when they shrink by more than half.
    source = new OffscreenCanvas(double.width, double.height);
    drawOnWhite(source, picture, double);
  }
  return canvasToGrey(drawOnWhite(levelCanvases[0], source, size));
}

/** @param {OffscreenCanvasRenderingContext2D} context */
function canvasToGrey(context) {
  const { width, height } = context.canvas;
  return extractGreen(context.getImageData(0, 0, width, height).data.buffer, width * height).grey;
}

/**
 * @param {Size} size
 * @param {number} level
 * @returns {Size} less any odd row or column
 */
export function levelSize({ width, height }, level) {
  return { width: Math.max(width >> level, 1), height: Math.max(height >> level, 1) };
}

/**
 * Read a video's frame only at the sizes that are asked for, as `LazyPyramid` in Python does.
 * @param {Picture} picture it must stay open meanwhile
 * @returns {((halvings: number) => Uint8Array) | null} null if `readGrey` is the better way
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
    // At exactly half the size, the plainest interpolation gives the mean of each four pixels.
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
 * @param {Picture} picture
 * @param {Size} size to which it is scaled
 * @returns {Promise<Uint8Array>} row by row; good until the next call
 */
export async function readGrey(picture, size) {
  if (picture instanceof ImageBitmap) return readThroughCanvas(picture, size);
  // A frame that lives on the GPU may refuse to be copied, and still be drawn.
  const direct = await readFrameMemory(picture, size).catch(() => null);
  if (direct) return direct;
  // Drawn as it is, a translucent VideoFrame comes out too dark in Chromium.
  const bitmap = await createImageBitmap(picture);
  try {
    return readThroughCanvas(bitmap, size);
  } finally {
    bitmap.close();
  }
}
