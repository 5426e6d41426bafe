/** From a picture to the engine's frame: one byte of brightness a pixel. */

import { resize } from "../../ui/dom.js";

/** @typedef {VideoFrame & {rotation?: number, flip?: boolean}} TurnedFrame */

/** Pixels. A whole page needs no more, and a square of twice this just fits Safari's canvas. */
const LONGEST_SIDE = 2048;
/** Formats that begin with a plane of 8-bit luma and have no alpha. */
const LUMA_FIRST = /^(I420|I422|I444|NV12)$/;
/** Formats of four bytes a pixel, green in the second. Through a canvas they take twice as long. */
const GREEN_SECOND = /^(RGB|BGR)[AX]$/;

/** A canvas for each halving, from none on. They are reused, as video frames have one size. */
const sheets = [0, 1, 2].map(() => new OffscreenCanvas(1, 1));
let scratch = new ArrayBuffer(0);

/** Older browsers' VideoFrames drop a rotation silently: a camera's, or a photo's EXIF. */
export function framesKnowTheirRotation() {
  return typeof VideoFrame !== "undefined" && "rotation" in VideoFrame.prototype;
}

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
 * @param {OffscreenCanvas | HTMLCanvasElement} canvas
 * @param {Size} size
 */
function readableContext(canvas, size) {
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
export function paint(canvas, picture, { width, height }) {
  const context = readableContext(canvas, { width, height });
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, width, height);
  return context;
}

/**
 * Green is most of luminance and a sensor's sharpest channel, in RGB and BGR alike.
 * @param {ArrayBufferLike} buffer four bytes a pixel; the greens are written over its start
 * @param {number} count of pixels
 */
function keepGreen(buffer, count) {
  const [pixels, grey] = [new Int32Array(buffer, 0, count), new Uint8Array(buffer, 0, count)];
  let all = -1;
  for (let i = 0; i < count; i++) {
    const pixel = pixels[i];
    all &= pixel;
    grey[i] = pixel >> 8;
  }
  return { grey, isOpaque: all >>> 24 === 255 };
}

/**
 * Video's black is 16. Ink is found by its ratio to the paper, so black must be 0; white need not
 * be 255. This takes 16 from four bytes at a time, and stops at 0.
 * @param {Int32Array} luma
 */
function lowerBlack(luma) {
  for (let i = 0; i < luma.length; i++) {
    const four = luma[i];
    const sixteens = (((four >>> 4) & 0x0f0f0f0f) + 0x0f0f0f0f) & 0x10101010;
    luma[i] = (four - sixteens) & Math.imul(sixteens >>> 4, 255);
  }
}

/**
 * Take brightness from the frame's own memory, with no conversion of colours.
 * @param {TurnedFrame} frame
 * @param {Size} size
 * @returns {Promise<Uint8Array | null>} null unless the frame is upright, opaque and of that size
 */
async function readDirectly(frame, { width, height }) {
  const { visibleRect, rotation, flip } = frame;
  const format = frame.format ?? "";
  const fits = visibleRect?.width === width && visibleRect.height === height;
  const isLuma = LUMA_FIRST.test(format);
  if (!fits || rotation || flip || !(isLuma || GREEN_SECOND.test(format))) return null;
  // With room to round the luma up to whole words.
  const bytes = frame.allocationSize() + 3;
  if (scratch.byteLength !== bytes) scratch = new ArrayBuffer(bytes);
  await frame.copyTo(scratch);
  const count = width * height;
  if (!isLuma) {
    const { grey, isOpaque } = keepGreen(scratch, count);
    return isOpaque || format.endsWith("X") ? grey : null;
  }
  if (!frame.colorSpace.fullRange) lowerBlack(new Int32Array(scratch, 0, Math.ceil(count / 4)));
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
    paint(source, picture, double);
  }
  return greyOf(paint(sheets[0], source, size));
}

/** @param {OffscreenCanvasRenderingContext2D} context */
function greyOf(context) {
  const { width, height } = context.canvas;
  return keepGreen(context.getImageData(0, 0, width, height).data.buffer, width * height).grey;
}

/**
 * @param {Size} size
 * @param {number} times
 * @returns {Size} less any odd row or column
 */
export function halved({ width, height }, times) {
  return { width: Math.max(width >> times, 1), height: Math.max(height >> times, 1) };
}

/**
 * Read a video's frame only at the sizes that are asked for, as `BrowserPyramid` in Python does.
 * @param {Picture} picture it must stay open meanwhile
 * @returns {((halvings: number) => Uint8Array) | null} null if `readGrey` is the better way
 */
export function readerOf(picture) {
  const size = sizeOf(picture);
  const isLuma = "format" in picture && LUMA_FIRST.test(picture.format ?? "");
  if (isLuma || Math.max(size.width, size.height) > LONGEST_SIDE) return null;
  /** @type {OffscreenCanvasRenderingContext2D[]} */
  const drawn = [];
  /** @param {number} times */
  function draw(times) {
    const { width, height } = halved(size, times);
    const source = times > 1 ? (drawn[times - 1] ??= draw(times - 1)).canvas : picture;
    const context = readableContext(sheets[times], { width, height });
    context.fillStyle = "white";
    if (source === picture) context.fillRect(0, 0, width, height);
    // At exactly half the size, the plainest interpolation gives the mean of each four pixels.
    context.imageSmoothingQuality = "low";
    context.drawImage(source, 0, 0, 2 * width, 2 * height, 0, 0, width, height);
    return context;
  }
  return (times) =>
    greyOf((drawn[times] ??= times ? draw(times) : paint(sheets[0], picture, size)));
}

/**
 * @param {Picture} picture
 * @param {Size} size to which it is scaled
 * @returns {Promise<Uint8Array>} row by row; good until the next call
 */
export async function readGrey(picture, size) {
  if (picture instanceof ImageBitmap) return readThroughCanvas(picture, size);
  // A frame that lives on the GPU may refuse to be copied, and still be drawn.
  const direct = await readDirectly(picture, size).catch(() => null);
  if (direct) return direct;
  // Drawn as it is, a translucent VideoFrame comes out too dark in Chromium.
  const bitmap = await createImageBitmap(picture);
  try {
    return readThroughCanvas(bitmap, size);
  } finally {
    bitmap.close();
  }
}
