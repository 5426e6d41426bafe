/** Pictures of pages: from their file, or else from what their pack holds of them. */

import { InputError } from "../../documents/client.js";
import { Problem } from "../../problem.js";
import { contextOf, create } from "../../ui/dom.js";
import { imageFile } from "./adding/index-file.js";
import { knownPassword, withPassword } from "./adding/passwords.js";
import { askOfPage, python, started, storedFile } from "./python.js";
import { storage } from "./state/store.js";

/** @import {Document} from "./state/project.js" */

/** Pixels of the longer side: sharp on a phone's screen, and enough for the desk's camera. */
const THUMBNAIL = 320;
const LARGE = 2000;
const JPEG_QUALITY = 0.88;
/** A point stands for a word, which is about this many times as wide as it is high. */
const WORD_SHAPE = 2.5;

/** @param {HTMLCanvasElement} canvas */
export async function encoded(canvas) {
  /** @type {Blob | null} */
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
  canvas.width = 0; // Safari counts a canvas against its limit until it is collected
  if (!blob) throw new Problem("crashed", "no memory for a picture");
  return blob;
}

/**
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
    const half = Math.sqrt(area / Math.PI / WORD_SHAPE);
    context.beginPath();
    context.ellipse(x, y, half * WORD_SHAPE, half, 0, 0, 2 * Math.PI);
    context.fill();
  }
}

/** @type {(document: Document, index: number, side: number) => Promise<Blob>} */
async function sketch(document, index, side) {
  const marks = await askOfPage(document, index, "hotspots:page_outline");
  const { size } = document.pages[index];
  const scale = side / Math.max(...size);
  const [width, height] = size.map((length) => Math.ceil(length * scale));
  const canvas = create("canvas", { width, height });
  const context = contextOf(canvas);
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.scale(scale, scale);
  drawSketch(context, marks);
  return encoded(canvas);
}

/** @type {(document: Document, index: number, side: number, password: string?) => Promise<Blob>} */
export async function draw(document, index, side, password) {
  const { source, name } = document;
  if (!source) return sketch(document, index, side);
  const { number, size } = document.pages[index];
  const scaled = size.map((length) => Math.ceil((length * side) / Math.max(...size)));
  const file = storedFile(source.id, name);
  const { width, height, rgba } = await (source.kind === "pdf"
    ? python.ask("inputs:draw_pdf_page", file, password, number - 1, side)
    : python.run("pictures:colour", [await imageFile(name, source), number - 1, scaled]));
  const canvas = create("canvas", { width, height });
  contextOf(canvas).putImageData(new ImageData(new Uint8ClampedArray(rgba.buffer), width), 0, 0);
  return encoded(canvas);
}

/** @type {(document: Document, index: number, side: number) => (error: any) => Promise<Blob>} */
const sketchIfRefused = (document, index, side) => (error) =>
  error instanceof InputError ? sketch(document, index, side) : Promise.reject(error);

/** @type {(document: Document, index: number) => Promise<Blob>} */
export const largePicture = (document, index) =>
  withPassword(document, (password) => draw(document, index, LARGE, password)).catch(
    sketchIfRefused(document, index, LARGE),
  );

/** @type {Promise<Blob | null>} the last thumbnail that was asked for */
let drawing = Promise.resolve(null);

/**
 * They are drawn one at a time, so that a page which has scrolled by is skipped, and other work
 * gets a turn. It never rejects: without a picture, a page can still be chosen.
 * @type {(document: Document, index: number, signal: AbortSignal) => Promise<Blob | null>}
 */
export async function thumbnail(document, index, signal) {
  const id = `${document.id}/${index}/${document.source ? "drawn" : "sketched"}`;
  const kept = await storage.get(id);
  if (kept) return kept;
  async function make() {
    await started();
    if (signal.aborted) return null;
    const blob = await draw(document, index, THUMBNAIL, knownPassword(document.sha256));
    storage.cache(blob, id);
    return blob;
  }
  // After a reload a PDF may want its password again, which a thumbnail is no reason to ask.
  const turn = () => make().catch(sketchIfRefused(document, index, THUMBNAIL));
  // A second try, since the worker may have ended for another file's fault.
  drawing = drawing
    .then(turn)
    .catch(turn)
    .catch(() => null);
  return drawing;
}
