/** A large PDF, as pdf.js reads it: a few blocks at a time, wherever they lie. */

/** @import {OriginalFile} from "./documents.js" */

/** Bytes. The first is site/page_tree.py's, and the second browser/layout.py's. */
export const BLOCK = 2048;
const ORIGINAL_PIECE = 1 << 20;
const NUMBER_BYTES = 4;
/** Enough for a page's content, its fonts and the cross-reference table. */
const KEPT_PIECES = 16;

/**
 * @param {OriginalFile} file
 * @returns {Promise<OriginalFile["read"]>} for ranges that start at a block. It takes what it can
 *   from the copy of the page tree, and fetches the pieces that hold the rest.
 */
export async function blockReader({ read, readPageTree }) {
  const tree = await readPageTree();
  /** @type {Map<number, Uint8Array>} by number */
  const copied = new Map();
  for (let at = NUMBER_BYTES; at < tree.length; at += BLOCK + NUMBER_BYTES) {
    const number = new DataView(tree.buffer).getUint32(at - NUMBER_BYTES);
    copied.set(number, tree.subarray(at, at + BLOCK));
  }
  /** @type {Map<number, Promise<Uint8Array>>} by their starts, the least recently used first */
  const pieces = new Map();

  /** @param {number} at */
  async function blockAt(at) {
    const start = at - (at % ORIGINAL_PIECE);
    const piece = pieces.get(start) ?? read(start, start + ORIGINAL_PIECE);
    pieces.delete(start);
    pieces.set(start, piece);
    if (pieces.size > KEPT_PIECES) pieces.delete([...pieces.keys()][0]);
    return (await piece).subarray(at - start, at - start + BLOCK);
  }

  return async (start, stop) => {
    const places = Array.from({ length: Math.ceil((stop - start) / BLOCK) }, (_, i) => i * BLOCK);
    const bytes = new Uint8Array(stop - start);
    /** @param {number} at */
    const fill = async (at) =>
      bytes.set(copied.get((start + at) / BLOCK) ?? (await blockAt(start + at)), at);
    await Promise.all(places.map(fill));
    return bytes;
  };
}
