/**
 * Reads a TIFF's pages with UTIF. Unsupported files are refused first, since UTIF decodes them as
 * noise.
 */

/**
 * @import {ImagePage} from "./image-decoder.js"
 * @typedef {Record<string, any>} Ifd an image file directory: a page's tags and, once decoded,
 *   its `data`
 */

/** Tags, as UTIF names them. */
const TAG = {
  subfile: "t254",
  width: "t256",
  height: "t257",
  bits: "t258",
  compression: "t259",
  colours: "t262",
  stripStarts: "t273",
  orientation: "t274",
  samples: "t277",
  stripLengths: "t279",
  planar: "t284",
  tileStarts: "t324",
  tileLengths: "t325",
};
const PREVIEW_OR_MASK = 0b101;
/** None, the three of faxes, LZW, both JPEGs, both Deflates and PackBits. */
const SUPPORTED_COMPRESSIONS = [1, 2, 3, 4, 5, 6, 7, 8, 32946, 32773];
/** White is zero, black is zero, RGB, a palette, CMYK; and YCbCr, which is right within JPEG. */
const SUPPORTED_COLOURS = [0, 1, 2, 3, 5, 6];
const BLACK_IS_ZERO = 1;
/** EXIF orientations from this one on swap the width and the height. */
const FIRST_SIDEWAYS_ORIENTATION = 5;

/** @type {(ifd: Ifd, tag: keyof typeof TAG, defaultValue: number) => number} */
const tagValue = (ifd, tag, defaultValue) => ifd[TAG[tag]]?.[0] ?? defaultValue;

/**
 * Return whether UTIF supports a page's encoding, and all its data are in the file.
 * @param {Ifd} ifd
 * @param {number} fileBytes
 */
function isReadable(ifd, fileBytes) {
  /** @type {number[]} */
  const starts = ifd[TAG.tileStarts] ?? ifd[TAG.stripStarts];
  const lengths = ifd[TAG.tileLengths] ?? ifd[TAG.stripLengths] ?? [];
  return (
    SUPPORTED_COMPRESSIONS.includes(tagValue(ifd, "compression", 1)) &&
    SUPPORTED_COLOURS.includes(tagValue(ifd, "colours", 0)) &&
    (tagValue(ifd, "planar", 1) === 1 || tagValue(ifd, "samples", 1) === 1) &&
    starts.every((start, i) => start + (lengths[i] ?? 0) <= fileBytes)
  );
}

/**
 * @param {any} utif
 * @param {Ifd} ifd decoded
 */
function toRgba(utif, ifd) {
  const [bits, samples] = [tagValue(ifd, "bits", 1), tagValue(ifd, "samples", 1)];
  const isGrey = tagValue(ifd, "colours", 0) === BLACK_IS_ZERO;
  // Scanners put 10, 12 or 14 bits in 16, so the brightest pixel is white.
  const samples16 = isGrey && bits === 16 ? new Uint16Array(ifd.data.buffer) : null;
  const scale = samples16 ? 255 / samples16.reduce((a, b) => Math.max(a, b), 1) : undefined;
  const rgba = new Uint8ClampedArray(utif.toRGBA8(ifd, scale).buffer);
  if (isGrey && bits === 8 && samples === 2) {
    for (let i = 0; i < rgba.length / 4; i++) rgba[4 * i + 3] = ifd.data[2 * i + 1];
  }
  return rgba;
}

/**
 * @param {any} utif
 * @param {ArrayBuffer} bytes
 * @returns {ImagePage[]}
 */
export function tiffPages(utif, bytes) {
  /** @type {Ifd[]} */
  const ifds = utif.decode(bytes, { parseMN: false });
  const pages = ifds.filter((ifd) => !(tagValue(ifd, "subfile", 0) & PREVIEW_OR_MASK));
  return (pages.length ? pages : [ifds[0]]).map((ifd) => {
    if (!isReadable(ifd, bytes.byteLength)) throw new Error("This TIFF cannot be read.");
    const [width, height] = [ifd[TAG.width][0], ifd[TAG.height][0]];
    const storedOrientation = tagValue(ifd, "orientation", 1);
    const orientation = storedOrientation >= 1 && storedOrientation <= 8 ? storedOrientation : 1;
    async function decode() {
      // UTIF leaves the pixels in the directory that it is given, where they would pile up.
      const copy = { ...ifd };
      utif.decodeImage(bytes, copy, ifds);
      return createImageBitmap(new ImageData(toRgba(utif, copy), width, height));
    }
    const size = orientation >= FIRST_SIDEWAYS_ORIENTATION ? [height, width] : [width, height];
    return { size: /** @type {Point} */ (size), orientation, decode };
  });
}
