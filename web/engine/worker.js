/** The worker: answers the page's requests, and hands Python one picture at a time. */

import { Problem } from "../problem.js";
import { serve } from "../worker/serve.js";
import { calls, search, start } from "./calls.js";
import { readGrey, reducedSize, sizeOf } from "./pixels.js";
import { differ, frameSignature } from "./signature.js";

/** @import {Size} from "./pixels.js" */
/** @import {FindOptions, Picture, Point, Result} from "./protocol.js" */

/** @type {import("./protocol.js").PythonEngine} */
let python;
/** @type {{size: Size, signature: Int16Array, result: Result} | null} the last live frame read */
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
  if (result.debug) {
    result.debug.points = scaled(result.debug.points);
    result.debug.inliers = scaled(result.debug.inliers);
  }
  return result;
}

/**
 * @param {Uint8Array} grey
 * @param {Size} size
 */
function handToPython(grey, { width, height }) {
  // Taken afresh for each picture: a view of WebAssembly's memory dies when the memory grows.
  const array = python.frame(width, height, 1);
  const buffer = array.getBuffer("u8");
  try {
    buffer.data.set(grey);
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
  const grey = await readGrey(picture, size)
    .catch((error) => Promise.reject(Problem.from(error, "photo")))
    // At once: a camera has only a few buffers, and drops frames while they are all held.
    .finally(() => picture.close());
  const seen = options.live ? frameSignature(grey, size) : null;
  const sameSize = last?.size.width === original.width && last.size.height === original.height;
  if (ifChanged && seen && last && sameSize && !differ(last.signature, seen)) {
    return { ...last.result, unchanged: true };
  }
  if (reset) python.reset();
  handToPython(grey, size);
  const copyMs = performance.now() - startMs;
  const result = enlarged(await search({ reset, ...options }, size), size, original);
  if (result.debug) {
    const workerMs = performance.now() - startMs;
    result.debug.stages = { copy: copyMs, ...result.debug.stages, worker: workerMs };
  }
  if (seen) last = { size: original, signature: seen, result };
  return result;
}

serve({ ...calls, find, start: async () => void (python = await start()) }, (method) =>
  method === "find" ? "crashed" : "request",
);
