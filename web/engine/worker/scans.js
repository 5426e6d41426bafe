/** Flattens a picture's pages into scans, and joins scans into a PDF, through Python. */

import { heartbeat } from "../../worker/serve.js";
import { drawOnWhite, engineFrameSize } from "../picture.js";
import { callWithPackBytes } from "./open-packs.js";
import { pyodide, registry } from "./python.js";

/**
 * @typedef {object} Scan a record from paragraph_py/browser/scans.py, with its image
 * @property {string} document
 * @property {string} title
 * @property {number} page
 * @property {string} label
 * @property {Point} size in points
 * @property {[string, Rect, string][]} words those that were in view
 * @property {Point} pixels the image's width and height
 * @property {ArrayBuffer} jpeg not a Blob, which Safari cannot always store
 */

const JPEG = { type: "image/jpeg", quality: 0.88 };

/**
 * Use a Python object, and then free it.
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

/** @param {any} array a numpy array of shape (H, W, 4) */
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
 * Return a scan of each page in a picture, and close the picture.
 * @param {ImageBitmap} picture
 * @returns {Promise<Scan[]>}
 */
export function flattenPages(picture) {
  const { width, height } = engineFrameSize(picture);
  const context = drawOnWhite(new OffscreenCanvas(1, 1), picture, { width, height });
  const rgba = new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
  picture.close();
  const { PhotoFlattener } = pyodide.pyimport("paragraph_py.browser.scans");
  return usingProxy(PhotoFlattener(registry, width, height, rgba), async (flattener) => {
    const scans = [];
    for (const record of await callWithPackBytes(() => flattener.find_pages())) {
      heartbeat();
      scans.push({ ...record, ...(await usingProxy(flattener.flatten(scans.length), encodeJpeg)) });
    }
    return scans;
  });
}

/**
 * @param {string} title
 * @param {Scan[]} scans in the PDF's order
 */
export function scansToPdf(title, scans) {
  const { make_pdf } = pyodide.pyimport("paragraph_py.browser.scans");
  const jpegs = scans.map(({ jpeg }) => new Uint8Array(jpeg));
  const file = make_pdf(title, JSON.stringify(scans), jpegs);
  return usingProxy(file, (bytes) => new Blob([bytes.toJs()], { type: "application/pdf" }));
}
