/** Draws a page on a desk in perspective, pixel by pixel, so that it needs no GPU. */

import { RADIANS_PER_DEGREE, rowToDesk } from "./pose.js";

/** @typedef {{pixels: Int32Array, width: number, height: number, pageHeight: number}} MipLevel
 * one size of a mipmap */

/** Red, green, blue. */
const DESK_COLOUR = [52, 63, 66];
const DESK_PIXEL = new Int32Array(Uint8Array.of(...DESK_COLOUR, 255).buffer)[0];
/** Desk kept around the page in a texture, in page heights: room for its shadow. */
const MARGIN = 0.06;
/** Size of each level over the one before. Half steps would blur small print. */
const LEVEL_STEP = Math.SQRT1_2;
/** The page's height in pixels at the least zoom and the most tilt, in a small frame. */
const MIN_PAGE_HEIGHT = 150;

/**
 * Return a mipmap of the page lying on the desk, with its shadow.
 * @param {HTMLImageElement | ImageBitmap} page
 * @returns {MipLevel[]} largest first
 */
export function buildMipmap(page) {
  const levels = [];
  for (let size = page.height; !levels.length || size >= MIN_PAGE_HEIGHT; size *= LEVEL_STEP) {
    const pageWidth = (size * page.width) / page.height;
    const width = Math.round(pageWidth + 2 * MARGIN * size);
    const height = Math.round(size + 2 * MARGIN * size);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })
    );
    /** @type {[number, number, number, number]} */
    const paper = [(width - pageWidth) / 2, (height - size) / 2, pageWidth, size];
    context.fillStyle = `rgb(${DESK_COLOUR.join(" ")})`;
    context.fillRect(0, 0, width, height);
    Object.assign(context, { shadowColor: "rgb(0 0 0 / 55%)", shadowBlur: 0.6 * MARGIN * size });
    context.fillRect(...paper);
    Object.assign(context, { shadowColor: "transparent", imageSmoothingQuality: "high" });
    context.drawImage(page, ...paper);
    const pixels = new Int32Array(context.getImageData(0, 0, width, height).data.buffer);
    levels.push({ pixels, width, height, pageHeight: size });
  }
  return levels;
}

/**
 * Blend two pixels, two channels at a time.
 * @param {number} a
 * @param {number} b
 * @param {number} share of b, out of 256
 */
function blendPixels(a, b, share) {
  const rest = 256 - share;
  const even = Math.imul(a & 0xff00ff, rest) + Math.imul(b & 0xff00ff, share);
  const odd = Math.imul((a >>> 8) & 0xff00ff, rest) + Math.imul((b >>> 8) & 0xff00ff, share);
  return ((even >>> 8) & 0xff00ff) | (odd & 0xff00ff00);
}

/**
 * Sample a straight line of a texture, bilinearly.
 * @param {Int32Array} row
 * @param {MipLevel} level
 * @param {number} u where the row starts, in texels
 * @param {number} v
 * @param {number} du texels for each pixel
 * @param {number} dv
 */
function sampleRow(row, { pixels, width, height }, u, v, du, dv) {
  for (let x = 0; x < row.length; x++, u += du, v += dv) {
    if (u < 0 || v < 0 || u >= width - 1 || v >= height - 1) {
      row[x] = DESK_PIXEL;
      continue;
    }
    const at = (v | 0) * width + (u | 0);
    const across = (u * 256) & 255;
    const above = blendPixels(pixels[at], pixels[at + 1], across);
    const below = blendPixels(pixels[at + width], pixels[at + width + 1], across);
    row[x] = blendPixels(above, below, (v * 256) & 255);
  }
}

/**
 * Draw the camera's view of the desk into a frame.
 * @param {ImageData} frame
 * @param {MipLevel[]} texture
 * @param {import("./pose.js").Pose} pose
 */
export function renderDesk(frame, texture, pose) {
  const pixels = new Int32Array(frame.data.buffer);
  const [sin, cos] = [
    Math.sin(pose.turn * RADIANS_PER_DEGREE),
    Math.cos(pose.turn * RADIANS_PER_DEGREE),
  ];
  for (let row = 0; row < frame.height; row++) {
    const { y, step } = rowToDesk(pose, frame, row + 0.5);
    // The sharpest level with at most two texels to a pixel, all that bilinear sampling reads.
    const level = texture.find((l) => l.pageHeight * step <= 2) ?? texture[texture.length - 1];
    const scale = level.pageHeight;
    const [dx, dy] = [(0.5 - frame.width / 2) * step - pose.x, y - pose.y];
    sampleRow(
      pixels.subarray(row * frame.width, (row + 1) * frame.width),
      level,
      (dx * cos + dy * sin) * scale + (level.width - 1) / 2,
      (dy * cos - dx * sin) * scale + (level.height - 1) / 2,
      step * cos * scale,
      -step * sin * scale,
    );
  }
}
