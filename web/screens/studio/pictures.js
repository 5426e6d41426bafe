/** Pictures of pages: from their file, or else from what their pack holds of them. */

import { contextOf, create } from "../../ui/dom.js";
import { Problem } from "../../problem.js";
import { imageFile } from "./indexing.js";
import { Refusal } from "../../documents/client.js";

/** @import {Document, Rect} from "./project.js" */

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

export class Pictures {
  #bench;
  #storage;
  #passwords;

  /**
   * @param {import("./bench.js").Bench} bench
   * @param {import("./storage.js").Storage} storage
   * @param {import("./passwords.js").Passwords} passwords
   */
  constructor(bench, storage, passwords) {
    this.#bench = bench;
    this.#storage = storage;
    this.#passwords = passwords;
  }

  /**
   * @param {Document} document
   * @param {number} index
   */
  async thumbnail(document, index) {
    const id = `${document.id}/${index}/${document.source ? "drawn" : "sketched"}`;
    const kept = await this.#storage.get(id);
    if (kept) return kept;
    try {
      const blob = await this.#draw(
        document,
        index,
        THUMBNAIL,
        this.#passwords.known(document.sha256),
      );
      this.#storage.cache(blob, id);
      return blob;
    } catch (error) {
      // After a reload a PDF may want its password again, which a thumbnail is no reason to ask.
      if (error instanceof Refusal) return this.#sketch(document, index, THUMBNAIL);
      throw error;
    }
  }

  /**
   * @param {Document} document
   * @param {number} index
   */
  large(document, index) {
    return this.#passwords
      .using(document, (password) => this.#draw(document, index, LARGE, password))
      .catch((error) => {
        if (error instanceof Refusal) return this.#sketch(document, index, LARGE);
        throw error;
      });
  }

  /**
   * @param {Document} document
   * @param {number} index
   * @param {number} side
   * @param {string | null} password
   */
  async #draw(document, index, side, password) {
    const [bench, { source, name }] = [this.#bench, document];
    if (!source) return this.#sketch(document, index, side);
    const { number, size } = document.pages[index];
    const scaled = size.map((length) => Math.ceil((length * side) / Math.max(...size)));
    const { width, height, rgba } = await (source.kind === "pdf"
      ? bench.withFiles([{ id: source.id, name }], ([path]) =>
          bench.ask("inputs:draw_pdf_page", path, password, number - 1, side),
        )
      : bench.run("pictures:colour", await imageFile(bench, name, source), number - 1, scaled));
    const canvas = create("canvas", { width, height });
    contextOf(canvas).putImageData(new ImageData(new Uint8ClampedArray(rgba.buffer), width), 0, 0);
    return encoded(canvas);
  }

  /**
   * @param {Document} document
   * @param {number} index
   * @param {number} side
   */
  async #sketch(document, index, side) {
    const sketch = await this.#bench.askOfPage(document, index, "hotspots:sketch");
    const { size } = document.pages[index];
    const scale = side / Math.max(...size);
    const [width, height] = size.map((length) => Math.ceil(length * scale));
    const canvas = create("canvas", { width, height });
    const context = contextOf(canvas);
    context.fillStyle = "white";
    context.fillRect(0, 0, width, height);
    context.scale(scale, scale);
    drawSketch(context, sketch);
    return encoded(canvas);
  }
}

/**
 * Give an image a picture, and let the one that it had go.
 * @param {HTMLImageElement} image
 * @param {Blob | null} blob
 */
export function showBlob(image, blob) {
  URL.revokeObjectURL(image.src);
  if (blob) image.src = URL.createObjectURL(blob);
  else image.removeAttribute("src");
}
