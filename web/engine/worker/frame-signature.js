/** Tells, from a few thousand pixels, whether a frame still looks like an earlier one. */

/** Patches along each side of the frame. */
const GRID = 48;
/** Pixels along each side of a patch: enough to quieten noise, too few to blur print away. */
const PATCH = 3;
/** Grey levels by which a patch's mean must differ: over four sigmas of a dim room's noise. */
const LEAST_DIFFERENCE = 12;
/** Patches that must differ. A fingertip covers more, and so does print that moves a pixel. */
const LEAST_PATCHES = 4;

/**
 * @param {Uint8Array} grey
 * @param {Size} size
 * @returns {Int16Array} the sum of each patch
 */
export function frameSignature(grey, { width, height }) {
  const sums = new Int16Array(GRID * GRID);
  for (let patch = 0; patch < sums.length; patch++) {
    const [row, column] = [Math.floor(patch / GRID), patch % GRID];
    // Slanted, so that no spacing of lines or columns lets all the print slip between patches.
    const left = Math.floor(((column + ((row * 0.618) % 1)) * (width - PATCH)) / GRID);
    const top = Math.floor(((row + ((column * 0.618) % 1)) * (height - PATCH)) / GRID);
    for (let y = top; y < top + PATCH; y++) {
      for (let x = left; x < left + PATCH; x++) sums[patch] += grey[y * width + x];
    }
  }
  return sums;
}

/**
 * @param {Int16Array} before
 * @param {Int16Array} after
 */
export function differ(before, after) {
  const least = LEAST_DIFFERENCE * PATCH * PATCH;
  let patches = 0;
  for (let i = 0; i < after.length; i++) if (Math.abs(after[i] - before[i]) > least) patches++;
  return patches >= LEAST_PATCHES;
}
