/** In the worker: a picture's pages as flat scans, and scans as one PDF. */

import { heartbeat } from "../../worker/serve.js";
import { callWithPackBytes } from "./open-packs.js";
import { drawOnWhite, engineFrameSize } from "../picture.js";
import { pyodide, registry } from "./python.js";

/**
 * @typedef {object} Scan as paragraph_py/browser/scans.py describes it, with its picture
 * @property {string} document
 * @property {string} title
 * @property {number} page
 * @property {string} label
 * @property {Point} size in points
 * @property {[string, Rect, string][]} words those that were in view
 * @property {Point} pixels
 * @property {ArrayBuffer} jpeg not a Blob, which Safari cannot always store
 */

const JPEG = { type: "image/jpeg", quality: 0.88 };

/**
 * Call Python, and free what it gives once that has been used.
 * @template T
 * @param {{destroy(): void}} proxy
 * @param {(proxy: any) => T | Promise<T>} use
 */
async function usingProxy(proxy, use) {
  try {
    return await use(proxy);
  } finally {
    proxy.destroy();
  }
}

/** @param {any} array numpy's, of shape (H, W, 4) */
async function encodeJpeg(array) {
  const buffer = array.getBuffer("u8");
  const [height, width] = buffer.shape;
  const pixels = new ImageData(new Uint8ClampedArray(buffer.data), width, height);
  buffer.release();
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return { pixels: [width, height], jpeg: await (await canvas.convertToBlob(JPEG)).arrayBuffer() };
}

/**
 * @param {ImageBitmap} picture
 * @returns {Promise<Scan[]>} one for each page in it
 */
export function flattenPages(picture) {
  const { width, height } = engineFrameSize(picture);
  const context = drawOnWhite(new OffscreenCanvas(1, 1), picture, { width, height });
  const rgba = new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
  picture.close();
  const { Photograph } = pyodide.pyimport("paragraph_py.browser.scans");
  return usingProxy(Photograph(registry, width, height, rgba), async (photograph) => {
    const scans = [];
    for (const record of await callWithPackBytes(() => photograph.pages())) {
      heartbeat();
      scans.push({ ...record, ...(await usingProxy(photograph.flat(scans.length), encodeJpeg)) });
    }
    return scans;
  });
}

/**
 * @param {string} title
 * @param {Scan[]} scans in the order that they are to have
 */
export function scansToPdf(title, scans) {
  const { pdf } = pyodide.pyimport("paragraph_py.browser.scans");
  const jpegs = scans.map(({ jpeg }) => new Uint8Array(jpeg));
  const file = pdf(title, JSON.stringify(scans), jpegs);
  return usingProxy(file, (bytes) => new Blob([bytes.toJs()], { type: "application/pdf" }));
}
