/**
 * Decodes images, since Pillow has no WebAssembly build. They come out upright, on white, at a
 * given size.
 */

import { fetchFile } from "../../packs/download.js";
import { importGzipped } from "../../runtime/unpack.js";
import { InputError } from "../client.js";
import { tiffPages } from "./tiff.js";

/**
 * @typedef {object} ImagePage
 * @property {Point} size once it is upright
 * @property {() => Promise<ImageBitmap>} decode
 * @property {number} [orientation] the EXIF orientation, if `decode` does not apply it
 * @typedef {"image" | "tiff" | "heif"} ImageKind
 * @typedef {{id: string, name: string, blob: Blob, kind: ImageKind}} ImageFile
 */

/** The largest canvas that Safari allows. */
const MAX_CANVAS_PIXELS = 16_000_000;
/** By EXIF orientation, from 1: the transform that sets a unit square upright. */
const UPRIGHT_TRANSFORMS = [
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
const LUMA_WEIGHTS = [77, 150, 29];
/** A 16-bit PNG that uses only 14 bits or fewer decodes no brighter than this, and is stretched. */
const MAX_UNSTRETCHED_LEVEL = 64;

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
 * Draw an image upright on a new white canvas of this size, and return its context.
 * @param {ImageBitmap | OffscreenCanvas} source
 * @param {Point} size
 * @param {number} [orientation]
 */
function drawUpright(source, [width, height], orientation = 1) {
  const canvas = new OffscreenCanvas(width, height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.imageSmoothingQuality = "high";
  const [a, b, c, d, e, f] = UPRIGHT_TRANSFORMS[orientation - 1];
  context.setTransform(a * width, b * height, c * width, d * height, e * width, f * height);
  context.drawImage(source, 0, 0, 1, 1);
  return context;
}

/**
 * Decode a page, and resize it.
 * @param {ImagePage} page
 * @param {Point} size
 * @returns {Promise<ImageData>}
 */
async function decodeAtSize({ decode, orientation }, size) {
  const bitmap = await decode();
  try {
    // Some browsers skip pixels when they shrink by more than half, so shrink in halving steps.
    const area = size[0] * size[1];
    const halvings = Math.ceil(Math.log2((bitmap.width * bitmap.height) / area) / 2);
    /** @type {OffscreenCanvasRenderingContext2D | undefined} */
    let step;
    for (let remaining = Math.max(halvings - 1, 0); remaining >= 0; remaining--) {
      const scale = Math.max(1, Math.min(2 ** remaining, Math.sqrt(MAX_CANVAS_PIXELS / area)));
      /** @type {Point} */
      const next = [Math.floor(size[0] * scale), Math.floor(size[1] * scale)];
      step = step ? drawUpright(step.canvas, next) : drawUpright(bitmap, next, orientation);
    }
    return /** @type {OffscreenCanvasRenderingContext2D} */ (step).getImageData(0, 0, ...size);
  } finally {
    bitmap.close();
  }
}

/** @param {ImageData} pixels */
function toGrey({ data }) {
  const grey = new Uint8Array(data.length / 4);
  const [red, green, blue] = LUMA_WEIGHTS;
  for (let i = 0, at = 0; i < grey.length; i++, at += 4) {
    grey[i] = (red * data[at] + green * data[at + 1] + blue * data[at + 2] + 128) >> 8;
  }
  const brightest = grey.reduce((a, b) => Math.max(a, b), 1);
  return brightest > MAX_UNSTRETCHED_LEVEL ? grey : grey.map((value) => (value * 255) / brightest);
}

export class ImageDecoder {
  #tools;
  /** @type {Map<ImageKind, any>} */
  #decoders = new Map();
  /** @type {{id: string, pages: ImagePage[]} | null} */
  #lastOpened = null;

  /** @param {import("../../runtime/start.js").StudioPython["tools"]} tools */
  constructor(tools) {
    this.#tools = tools;
  }

  /**
   * Return the size of each page of a TIFF or a HEIC photo. An <img> can measure other formats.
   * @param {ImageFile} file
   */
  pageSizes(file) {
    return this.#withPages(file, async (pages) => pages.map((page) => page.size));
  }

  /** @type {(file: ImageFile, index: number, size: Point) => Promise<Uint8Array>} */
  decodeGrey(file, index, size) {
    return this.#withPages(file, async (pages) => toGrey(await decodeAtSize(pages[index], size)));
  }

  /** @type {(file: ImageFile, index: number, size: Point) => Promise<object>} */
  decodeColour(file, index, size) {
    return this.#withPages(file, async (pages) => {
      const { width, height, data } = await decodeAtSize(pages[index], size);
      return { width, height, rgba: data };
    });
  }

  /**
   * Run a function on a file's pages, and turn any failure into an InputError.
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
      if (this.#lastOpened?.id !== id) this.#lastOpened = { id, pages: await this.#open(file) };
      return await use(this.#lastOpened.pages);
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
