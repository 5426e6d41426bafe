/** Detects, from a few thousand pixels, whether a frame has changed since an earlier one. */

/** Patches along each side of the frame. */
const GRID_SIZE = 48;
/** Pixels along each side of a patch: enough to average out noise, too few to blur print away. */
const PATCH_SIZE = 3;
/** Grey levels by which a patch's mean must change: over four sigmas of a dim room's noise. */
const MIN_GREY_CHANGE = 12;
/** A fingertip changes more patches than this, and so does print that moves by a pixel. */
const MIN_CHANGED_PATCHES = 4;

/**
 * Return the sum of the pixels in each of a grid of small patches.
 * @param {Uint8Array} grey
 * @param {Size} size
 * @returns {Int16Array}
 */
export function frameSignature(grey, { width, height }) {
  const sums = new Int16Array(GRID_SIZE * GRID_SIZE);
  for (let patch = 0; patch < sums.length; patch++) {
    const [row, column] = [Math.floor(patch / GRID_SIZE), patch % GRID_SIZE];
    // The grid is staggered, so that no spacing of lines or columns puts all print between patches.
    const left = Math.floor(((column + ((row * 0.618) % 1)) * (width - PATCH_SIZE)) / GRID_SIZE);
    const top = Math.floor(((row + ((column * 0.618) % 1)) * (height - PATCH_SIZE)) / GRID_SIZE);
    for (let y = top; y < top + PATCH_SIZE; y++) {
      for (let x = left; x < left + PATCH_SIZE; x++) sums[patch] += grey[y * width + x];
    }
  }
  return sums;
}

/**
 * @param {Int16Array} before
 * @param {Int16Array} after
 */
export function signaturesDiffer(before, after) {
  const threshold = MIN_GREY_CHANGE * PATCH_SIZE * PATCH_SIZE;
  let changed = 0;
  for (let i = 0; i < after.length; i++) if (Math.abs(after[i] - before[i]) > threshold) changed++;
  return changed >= MIN_CHANGED_PATCHES;
}
