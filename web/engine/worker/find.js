/** The worker: answers the page's requests, and hands Python one picture at a time. */

import { transfer } from "comlink";
import { Problem } from "../../problem.js";
import { serve } from "../../worker/serve.js";
import { calls, search, start } from "./requests.js";
import { halved, readerOf, readGrey, reducedSize, sizeOf } from "./pixels.js";
import { engine } from "./python.js";
import { differ, frameSignature } from "./frame-signature.js";

/** @type {{size: Size, signature?: Int16Array, result: Result} | null} the last live frame read */
let last = null;

/**
 * @param {Result} result in the pixels of a reduced frame
 * @param {Size} reduced
 * @param {Size} original
 * @returns {Result} in the original's pixels
 */
function enlarged(result, reduced, original) {
  const scales = [original.width / reduced.width, original.height / reduced.height, 1];
  if (scales.every((scale) => scale === 1)) return result;
  /** @type {(points: Point[]) => Point[]} */
  const scaled = (points) => points.map(([x, y]) => [x * scales[0], y * scales[1]]);
  for (const match of result.matches) {
    match.homography = match.homography.map((row, i) => row.map((value) => value * scales[i]));
    match.outline = scaled(match.outline);
  }
  if (result.focal) result.focal *= scales[0];
  if (result.debug) {
    result.debug.points = scaled(result.debug.points);
    result.debug.inliers = scaled(result.debug.inliers);
  }
  return result;
}

/** @typedef {Uint8Array | ((halvings: number) => Uint8Array)} Pixels or the way to read them */

/** @type {(pixels: Pixels, size: Size) => Int16Array} */
const signatureOf = (pixels, size) =>
  pixels instanceof Uint8Array
    ? frameSignature(pixels, size)
    : frameSignature(pixels(1), halved(size, 1));

/**
 * @param {Pixels} pixels
 * @param {Size} size
 */
function handToPython(pixels, { width, height }) {
  if (!(pixels instanceof Uint8Array)) return engine.frame_on_demand(width, height, pixels);
  // Taken afresh for each picture: a view of WebAssembly's memory dies when the memory grows.
  const array = engine.frame(width, height, 1);
  const buffer = array.getBuffer("u8");
  try {
    buffer.data.set(pixels);
  } finally {
    buffer.release();
    array.destroy();
  }
}

/**
 * @param {Picture} picture
 * @param {FindOptions} options
 * @returns {Promise<Result>}
 */
async function find(picture, { ifChanged, reset, ...options }) {
  const startMs = performance.now();
  const original = sizeOf(picture);
  const size = reducedSize(original);
  const read = options.live && !options.pen ? readerOf(picture) : null;
  const pixels =
    read ??
    (await readGrey(picture, size)
      .catch((error) => Promise.reject(Problem.from(error, "photo")))
      // At once: a camera has only a few buffers, and drops frames while they are all held.
      .finally(() => "format" in picture && picture.close()));
  const sameSize = last?.size.width === original.width && last.size.height === original.height;
  const before = sameSize ? last?.signature : undefined;
  const signature = ifChanged ? signatureOf(pixels, size) : before;
  if (ifChanged && last && before && signature && !differ(before, signature)) {
    return { ...last.result, unchanged: true };
  }
  if (reset) engine.reset();
  handToPython(pixels, size);
  const copyMs = performance.now() - startMs;
  const focal = options.focal && (options.focal * size.width) / original.width;
  const result = enlarged(await search({ reset, ...options, focal }), size, original);
  if (result.debug) {
    const workerMs = performance.now() - startMs;
    result.debug.stages = { copy: copyMs, ...result.debug.stages, worker: workerMs };
  }
  if (options.live) last = { size: original, signature, result };
  return result;
}

/** @type {typeof find} */
async function findAndRelease(picture, { lent, ...options }) {
  try {
    const result = await find(picture, options);
    return lent ? transfer({ ...result, picture }, [picture]) : result;
  } finally {
    // Freeing a bitmap takes a while, for which the answer need not wait.
    setTimeout(() => picture.close());
  }
}

serve({ ...calls, start, find: findAndRelease }, (name) =>
  name === "find" ? "crashed" : "request",
);
