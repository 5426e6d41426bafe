/** Reads a large PDF for pdf.js, which asks for a few scattered blocks at a time. */

/** @import {OriginalFile} from "./documents.js" */

/**
 * These must equal the block size in site/page_tree.py, and `ORIGINAL_PIECE` in browser/layout.py.
 */
export const BLOCK_BYTES = 2048;
const PIECE_BYTES = 1 << 20;
const BLOCK_NUMBER_BYTES = 4;
/** Enough for a page's content, its fonts and the cross-reference table. */
const MAX_CACHED_PIECES = 16;

/**
 * Return a function that reads ranges which start at a block. It uses the published copy of the
 * page tree's blocks where it can, and fetches the pieces that hold the rest.
 * @param {OriginalFile} file
 * @returns {Promise<OriginalFile["read"]>}
 */
export async function blockReader({ read, readPageTree }) {
  const tree = await readPageTree();
  /** @type {Map<number, Uint8Array>} by number */
  const treeBlocks = new Map();
  for (let at = BLOCK_NUMBER_BYTES; at < tree.length; at += BLOCK_BYTES + BLOCK_NUMBER_BYTES) {
    const number = new DataView(tree.buffer).getUint32(at - BLOCK_NUMBER_BYTES);
    treeBlocks.set(number, tree.subarray(at, at + BLOCK_BYTES));
  }
  /** @type {Map<number, Promise<Uint8Array>>} by their starts, the least recently used first */
  const pieces = new Map();

  /** @param {number} at */
  async function blockAt(at) {
    const start = at - (at % PIECE_BYTES);
    const piece = pieces.get(start) ?? read(start, start + PIECE_BYTES);
    pieces.delete(start);
    pieces.set(start, piece);
    if (pieces.size > MAX_CACHED_PIECES) pieces.delete([...pieces.keys()][0]);
    return (await piece).subarray(at - start, at - start + BLOCK_BYTES);
  }

  return async (start, stop) => {
    const offsets = Array.from(
      { length: Math.ceil((stop - start) / BLOCK_BYTES) },
      (_, i) => i * BLOCK_BYTES,
    );
    const bytes = new Uint8Array(stop - start);
    /** @param {number} at */
    const fill = async (at) =>
      bytes.set(treeBlocks.get((start + at) / BLOCK_BYTES) ?? (await blockAt(start + at)), at);
    await Promise.all(offsets.map(fill));
    return bytes;
  };
}
