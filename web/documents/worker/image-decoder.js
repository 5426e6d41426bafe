/** Decodes images, since Pillow has no WebAssembly build: upright, on white, at a wanted size. */

import { fetchFile } from "../../packs/download.js";
import { importGzipped } from "../../runtime/unpack.js";
import { InputError } from "../client.js";
import { tiffPages } from "./tiff.js";

/**
 * @typedef {object} ImagePage
 * @property {Point} size upright
 * @property {() => Promise<ImageBitmap>} decode
 * @property {number} [orientation] EXIF's, if `decode` leaves it undone
 * @typedef {"image" | "tiff" | "heif"} ImageKind
 * @typedef {{id: string, name: string, blob: Blob, kind: ImageKind}} ImageFile
 */

/** The most that Safari allows a canvas. */
const CANVAS_PIXELS = 16_000_000;
/** By EXIF orientation, from 1: the transform that sets a unit square upright. */
const UPRIGHT = [
  [1, 0, 0, 1, 0, 0],
  [-1, 0, 0, 1, 1, 0],
  [-1, 0, 0, -1, 1, 1],
  [1, 0, 0, -1, 0, 1],
  [0, 1, 1, 0, 0, 0],
  [0, 1, -1, 0, 1, 0],
  [0, -1, -1, 0, 1, 1],
  [0, -1, 1, 0, 0, 1],
];
/** Red, green and blue's shares of brightness, in 256ths, as in JPEG and Pillow. */
const LUMA = [77, 150, 29];
/** A PNG with 14 bits or fewer in its 16 comes out no brighter than this. */
const DEEP_AND_DARK = 64;

/**
 * @param {any} libheif
 * @param {ArrayBuffer} bytes
 * @returns {ImagePage[]} the primary image, since the others are previews and depth maps
 */
function heifPages(libheif, bytes) {
  /** @type {any[]} */
  const images = new libheif.HeifDecoder().decode(bytes);
  const image = images.find((each) => libheif.heif_image_handle_is_primary_image(each.handle));
  /** @type {Point} */
  const size = [image.get_width(), image.get_height()];
  async function decode() {
    const pixels = await new Promise((resolve) => image.display(new ImageData(...size), resolve));
    return createImageBitmap(pixels);
  }
  return [{ size, decode }];
}

/**
 * @param {ImageBitmap | OffscreenCanvas} source
 * @param {Point} size
 * @param {number} [orientation]
 */
function drawn(source, [width, height], orientation = 1) {
  const canvas = new OffscreenCanvas(width, height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  const [a, b, c, d, e, f] = UPRIGHT[orientation - 1];
  context.setTransform(a * width, b * height, c * width, d * height, e * width, f * height);
  context.drawImage(source, 0, 0, 1, 1);
  return context;
}

/**
 * @param {ImagePage} page
 * @param {Point} size
 * @returns {Promise<ImageData>}
 */
async function pixelsOf({ decode, orientation }, size) {
  const bitmap = await decode();
  try {
    // Some browsers skip pixels when they shrink by more than half, so it goes by halves.
    const area = size[0] * size[1];
    const halvings = Math.ceil(Math.log2((bitmap.width * bitmap.height) / area) / 2);
    /** @type {OffscreenCanvasRenderingContext2D | undefined} */
    let step;
    for (let left = Math.max(halvings - 1, 0); left >= 0; left--) {
      const scale = Math.max(1, Math.min(2 ** left, Math.sqrt(CANVAS_PIXELS / area)));
      /** @type {Point} */
      const next = [Math.floor(size[0] * scale), Math.floor(size[1] * scale)];
      step = step ? drawn(step.canvas, next) : drawn(bitmap, next, orientation);
    }
    return /** @type {OffscreenCanvasRenderingContext2D} */ (step).getImageData(0, 0, ...size);
  } finally {
    bitmap.close();
  }
}

/** @param {ImageData} pixels */
function greyOf({ data }) {
  const grey = new Uint8Array(data.length / 4);
  const [red, green, blue] = LUMA;
  for (let i = 0, at = 0; i < grey.length; i++, at += 4) {
    grey[i] = (red * data[at] + green * data[at + 1] + blue * data[at + 2] + 128) >> 8;
  }
  const brightest = grey.reduce((a, b) => Math.max(a, b), 1);
  return brightest > DEEP_AND_DARK ? grey : grey.map((value) => (value * 255) / brightest);
}

export class Pictures {
  #tools;
  /** @type {Map<ImageKind, any>} */
  #decoders = new Map();
  /** @type {{id: string, pages: ImagePage[]} | null} */
  #last = null;

  /** @param {import("../../runtime/start.js").StudioPython["tools"]} tools */
  constructor(tools) {
    this.#tools = tools;
  }

  /** @param {ImageFile} file a TIFF or a HEIC photo; the page can measure any other undecoded */
  sizes(file) {
    return this.#withPages(file, async (pages) => pages.map((page) => page.size));
  }

  /** @type {(file: ImageFile, index: number, size: Point) => Promise<Uint8Array>} */
  grey(file, index, size) {
    return this.#withPages(file, async (pages) => greyOf(await pixelsOf(pages[index], size)));
  }

  /** @type {(file: ImageFile, index: number, size: Point) => Promise<object>} */
  colour(file, index, size) {
    return this.#withPages(file, async (pages) => {
      const { width, height, data } = await pixelsOf(pages[index], size);
      return { width, height, rgba: data };
    });
  }

  /**
   * @template T
   * @param {ImageFile} file
   * @param {(pages: ImagePage[]) => Promise<T>} use
   */
  async #withPages(file, use) {
    const { id, name, kind } = file;
    if (kind !== "image" && !this.#decoders.has(kind)) {
      this.#decoders.set(kind, (await importGzipped(fetchFile(this.#tools[kind]))).default);
    }
    try {
      if (this.#last?.id !== id) this.#last = { id, pages: await this.#open(file) };
      return await use(this.#last.pages);
    } catch {
      // The decoders have no common error, and none that says more.
      throw new InputError(`${name}: the image cannot be decoded.`, "DecodingError");
    }
  }

  /**
   * @param {ImageFile} file
   * @returns {Promise<ImagePage[]>}
   */
  async #open({ blob, kind }) {
    if (kind === "image") return [{ size: [0, 0], decode: () => createImageBitmap(blob) }];
    const [decoder, bytes] = [this.#decoders.get(kind), await blob.arrayBuffer()];
    // libheif never gives memory back, so each photo gets an instance of its own.
    return kind === "tiff" ? tiffPages(decoder, bytes) : heifPages(await decoder(), bytes);
  }
}
