/** Images of pages: rendered from their file, or else sketched from what their pack holds. */

import { InputError } from "../../documents/client.js";
import { Problem } from "../../problem.js";
import { contextOf, create } from "../../ui/dom.js";
import { knownPassword, withPassword } from "./adding/passwords.js";
import { invokeForPage, imageFile, python, storedFile, waitForPython } from "./python.js";
import { storage } from "./state/store.js";

/** @import {Document} from "./state/project.js" */

/** Pixels along the longer side: sharp on a phone's screen. */
const THUMBNAIL_SIDE = 320;
/** Pixels along the longer side: enough for the editor's zoom and the simulated camera. */
const LARGE_SIDE = 2000;
const JPEG_QUALITY = 0.88;
/** A point stands for a word, which is about this many times as wide as it is high. */
const WORD_ASPECT = 2.5;

/**
 * Encode a canvas as a JPEG, and free its memory.
 * @param {HTMLCanvasElement} canvas
 */
export async function encodeJpeg(canvas) {
  /** @type {Blob | null} */
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
  canvas.width = 0; // Safari counts a canvas against its limit until it is collected
  if (!blob) throw new Problem("crashed", "no memory for a picture");
  return blob;
}

/**
 * Draw a page's words, and an ellipse for each of its points.
 * @param {CanvasRenderingContext2D} context in the page's unit
 * @param {{words: {text: string, rect: Rect}[], points: number[][]}} sketch
 */
function drawSketch(context, { words, points }) {
  context.fillStyle = "#222";
  context.font = "100px serif";
  context.textBaseline = "middle";
  for (const { text, rect } of words) {
    const [left, top, right, bottom] = rect;
    context.save();
    context.translate(left, (top + bottom) / 2);
    context.scale((right - left) / (context.measureText(text).width || 1), (bottom - top) / 100);
    context.fillText(text, 0, 0);
    context.restore();
  }
  context.fillStyle = "#777";
  for (const [x, y, area] of points) {
    const radius = Math.sqrt(area / Math.PI / WORD_ASPECT);
    context.beginPath();
    context.ellipse(x, y, radius * WORD_ASPECT, radius, 0, 0, 2 * Math.PI);
    context.fill();
  }
}

/**
 * Draw a page from its pack alone, with its longer side so many pixels long.
 * @type {(document: Document, index: number, side: number) => Promise<Blob>}
 */
async function sketchPage(document, index, side) {
  const outline = await invokeForPage(document, index, "hotspots:page_outline");
  const { size } = document.pages[index];
  const scale = side / Math.max(...size);
  const [width, height] = size.map((length) => Math.ceil(length * scale));
  const canvas = create("canvas", { width, height });
  const context = contextOf(canvas);
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.scale(scale, scale);
  drawSketch(context, outline);
  return encodeJpeg(canvas);
}

/**
 * Render a page as a JPEG, with its longer side so many pixels long.
 * @type {(document: Document, index: number, side: number, password: string?) => Promise<Blob>}
 */
export async function renderPage(document, index, side, password) {
  const { source, name } = document;
  if (!source) return sketchPage(document, index, side);
  const { number, size } = document.pages[index];
  const scaled = size.map((length) => Math.ceil((length * side) / Math.max(...size)));
  const file = storedFile(source.id, name);
  const { width, height, rgba } = await (source.kind === "pdf"
    ? python.invoke("inputs:draw_pdf_page", file, password, number - 1, side)
    : python.run("images:decodeColour", [await imageFile(name, source), number - 1, scaled]));
  const canvas = create("canvas", { width, height });
  contextOf(canvas).putImageData(new ImageData(new Uint8ClampedArray(rgba.buffer), width), 0, 0);
  return encodeJpeg(canvas);
}

/**
 * Return an error handler that falls back to a sketch if the file cannot be read.
 * @type {(document: Document, index: number, side: number) => (error: any) => Promise<Blob>}
 */
const sketchOnInputError = (document, index, side) => (error) =>
  error instanceof InputError ? sketchPage(document, index, side) : Promise.reject(error);

/**
 * Render a page for the editor or the trial. It may ask for the PDF's password.
 * @type {(document: Document, index: number) => Promise<Blob>}
 */
export const renderLargeImage = (document, index) =>
  withPassword(document, (password) => renderPage(document, index, LARGE_SIDE, password)).catch(
    sketchOnInputError(document, index, LARGE_SIDE),
  );

/** @type {Promise<Blob | null>} the end of the queue of thumbnails */
let thumbnailQueue = Promise.resolve(null);

/**
 * Return a page's thumbnail, or null on failure: a page can be chosen without one. Thumbnails are
 * rendered one at a time, so that a page which has scrolled by is skipped, and other work gets a
 * turn.
 * @type {(document: Document, index: number, signal: AbortSignal) => Promise<Blob | null>}
 */
export async function loadThumbnail(document, index, signal) {
  const id = `${document.id}/${index}/${document.source ? "drawn" : "sketched"}`;
  const cached = await storage.get(id);
  if (cached) return cached;
  async function render() {
    await waitForPython();
    if (signal.aborted) return null;
    const blob = await renderPage(document, index, THUMBNAIL_SIDE, knownPassword(document.sha256));
    storage.cache(blob, id);
    return blob;
  }
  // After a reload a PDF's password is unknown, and a thumbnail is not worth asking for it.
  const renderOrSketch = () => render().catch(sketchOnInputError(document, index, THUMBNAIL_SIDE));
  // Try twice, since another file may have crashed the worker.
  thumbnailQueue = thumbnailQueue
    .then(renderOrSketch)
    .catch(renderOrSketch)
    .catch(() => null);
  return thumbnailQueue;
}
