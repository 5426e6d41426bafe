/** The worker's `find`: turns a picture into grey pixels for Python, and has them searched. */

import { transfer } from "comlink";
import { Problem } from "../../problem.js";
import { engineFrameSize, pictureSize } from "../picture.js";
import { frameSignature, signaturesDiffer } from "./frame-signature.js";
import { lazyPyramidReader, levelSize, readGrey } from "./pixels.js";
import { pythonEngine } from "./python.js";
import { searchFrame } from "./search.js";

/**
 * A frame's grey pixels, or a function that reads one level of its pyramid on demand.
 * @typedef {Uint8Array | ((level: number) => Uint8Array)} Pixels
 */

/**
 * The last frame of a video that was searched.
 * @type {{size: Size, signature?: Int16Array, result: Result} | null}
 */
let previous = null;

/**
 * Find the pages in a picture. The worker owns the picture: it closes it, or with `mayTransfer`
 * sends it back with the result.
 * @param {Picture} picture
 * @param {FindOptions} options
 * @returns {Promise<Result>} in the picture's pixels
 */
export async function findPages(picture, { mayTransfer, ...options }) {
  try {
    const result = await searchPicture(picture, options);
    return mayTransfer ? transfer({ ...result, picture }, [picture]) : result;
  } finally {
    // Freeing a bitmap takes a while, and the result need not wait for that.
    setTimeout(() => picture.close());
  }
}

/** @type {typeof findPages} */
async function searchPicture(picture, { skipIfUnchanged, ...options }) {
  const startMs = performance.now();
  const fullSize = pictureSize(picture);
  const size = engineFrameSize(fullSize);
  const pixels = await readPixels(picture, size, options);

  const isSameSize =
    previous?.size.width === fullSize.width && previous.size.height === fullSize.height;
  const before = isSameSize ? previous?.signature : undefined;
  const signature = skipIfUnchanged ? signatureOf(pixels, size) : before;
  if (skipIfUnchanged && previous && before && signature && !signaturesDiffer(before, signature)) {
    return { ...previous.result, wasSkipped: true };
  }

  if (options.reset) pythonEngine.reset();
  passToPython(pixels, size);
  const copyMs = performance.now() - startMs;
  const focal = options.focal && (options.focal * size.width) / fullSize.width;
  const result = await searchFrame({ ...options, focal });
  scaleResult(result, size, fullSize);

  if (result.debug) {
    const workerMs = performance.now() - startMs;
    result.debug.stages = { copy: copyMs, ...result.debug.stages, worker: workerMs };
  }
  if (options.live) previous = { size: fullSize, signature, result };
  return result;
}

/**
 * Read a picture's brightness. Tracking mostly needs only a small level of the pyramid, so a
 * video's frame is read lazily if it has to pass through a canvas.
 * @param {Picture} picture
 * @param {Size} size to scale it to
 * @param {FindOptions} options
 * @returns {Promise<Pixels>}
 */
async function readPixels(picture, size, { live, pen }) {
  const readLevel = live && !pen && lazyPyramidReader(picture);
  if (readLevel) return readLevel;
  try {
    return await readGrey(picture, size);
  } catch (error) {
    throw Problem.from(error, "photo");
  } finally {
    // Close a VideoFrame at once: a camera has few buffers, and drops frames while all are held.
    if ("format" in picture) picture.close();
  }
}

/** @type {(pixels: Pixels, size: Size) => Int16Array} */
const signatureOf = (pixels, size) =>
  pixels instanceof Uint8Array
    ? frameSignature(pixels, size)
    : frameSignature(pixels(1), levelSize(size, 1));

/**
 * Make these pixels the frame that Python's engine searches next.
 * @param {Pixels} pixels
 * @param {Size} size
 */
function passToPython(pixels, { width, height }) {
  if (!(pixels instanceof Uint8Array)) return pythonEngine.set_lazy_frame(width, height, pixels);
  // The view is not kept between frames, since it becomes invalid when WebAssembly's memory grows.
  const array = pythonEngine.frame_buffer(width, height);
  const buffer = array.getBuffer("u8");
  try {
    buffer.data.set(pixels);
  } finally {
    buffer.release();
    array.destroy();
  }
}

/**
 * Convert a result, in place, from the pixels of one size of a frame to those of another.
 * @param {Result} result
 * @param {Size} from
 * @param {Size} to
 */
function scaleResult(result, from, to) {
  const scales = [to.width / from.width, to.height / from.height, 1];
  if (scales.every((scale) => scale === 1)) return;
  /** @type {(points: Point[]) => Point[]} */
  const scalePoints = (points) => points.map(([x, y]) => [x * scales[0], y * scales[1]]);
  for (const match of result.matches) {
    match.homography = match.homography.map((row, i) => row.map((value) => value * scales[i]));
    match.outline = scalePoints(match.outline);
  }
  if (result.focal) result.focal *= scales[0];
  if (result.debug) {
    result.debug.points = scalePoints(result.debug.points);
    result.debug.inliers = scalePoints(result.debug.inliers);
  }
}
