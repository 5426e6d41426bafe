/** A TIFF's pages, through UTIF, which takes whatever it does not know for pixels. */

/**
 * @import {ImagePage} from "./image-decoder.js"
 * @typedef {Record<string, any>} Frame a TIFF's tags, and once it is decoded its `data`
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
const COMPRESSIONS = [1, 2, 3, 4, 5, 6, 7, 8, 32946, 32773];
/** White is zero, black is zero, RGB, a palette, CMYK; and YCbCr, which is right within JPEG. */
const COLOURS = [0, 1, 2, 3, 5, 6];
const BLACK_IS_ZERO = 1;
/** From this EXIF orientation on, a picture lies on its side. */
const SIDEWAYS = 5;

/** @type {(frame: Frame, tag: keyof typeof TAG, usual: number) => number} */
const valueOf = (frame, tag, usual) => frame[TAG[tag]]?.[0] ?? usual;

/**
 * @param {Frame} frame
 * @param {number} fileBytes
 */
function isReadable(frame, fileBytes) {
  /** @type {number[]} */
  const starts = frame[TAG.tileStarts] ?? frame[TAG.stripStarts];
  const lengths = frame[TAG.tileLengths] ?? frame[TAG.stripLengths] ?? [];
  return (
    COMPRESSIONS.includes(valueOf(frame, "compression", 1)) &&
    COLOURS.includes(valueOf(frame, "colours", 0)) &&
    (valueOf(frame, "planar", 1) === 1 || valueOf(frame, "samples", 1) === 1) &&
    starts.every((start, i) => start + (lengths[i] ?? 0) <= fileBytes)
  );
}

/**
 * @param {any} utif
 * @param {Frame} frame decoded
 */
function rgbaOf(utif, frame) {
  const [bits, samples] = [valueOf(frame, "bits", 1), valueOf(frame, "samples", 1)];
  const isGrey = valueOf(frame, "colours", 0) === BLACK_IS_ZERO;
  // Scanners put 10, 12 or 14 bits in 16, so the brightest pixel is white.
  const deep = isGrey && bits === 16 ? new Uint16Array(frame.data.buffer) : null;
  const scale = deep ? 255 / deep.reduce((a, b) => Math.max(a, b), 1) : undefined;
  const rgba = new Uint8ClampedArray(utif.toRGBA8(frame, scale).buffer);
  if (isGrey && bits === 8 && samples === 2) {
    for (let i = 0; i < rgba.length / 4; i++) rgba[4 * i + 3] = frame.data[2 * i + 1];
  }
  return rgba;
}

/**
 * @param {any} utif
 * @param {ArrayBuffer} bytes
 * @returns {ImagePage[]}
 */
export function tiffPages(utif, bytes) {
  /** @type {Frame[]} */
  const frames = utif.decode(bytes, { parseMN: false });
  const pages = frames.filter((frame) => !(valueOf(frame, "subfile", 0) & PREVIEW_OR_MASK));
  return (pages.length ? pages : [frames[0]]).map((frame) => {
    if (!isReadable(frame, bytes.byteLength)) throw new Error("This TIFF cannot be read.");
    const [width, height] = [frame[TAG.width][0], frame[TAG.height][0]];
    const given = valueOf(frame, "orientation", 1);
    const orientation = given >= 1 && given <= 8 ? given : 1;
    async function decode() {
      // UTIF leaves the pixels in the frame that it is given, where they would pile up.
      const copy = { ...frame };
      utif.decodeImage(bytes, copy, frames);
      return createImageBitmap(new ImageData(rgbaOf(utif, copy), width, height));
    }
    const size = orientation >= SIDEWAYS ? [height, width] : [width, height];
    return { size: /** @type {Point} */ (size), orientation, decode };
  });
}
