/**
 * The listing of a pack's edition: the files that paragraph_py/browser/layout.py has cut it into.
 */

import { Problem } from "../problem.js";
import { decompress } from "../runtime/unpack.js";

/** @import {PageRun} from "./outdated-pages.js" */

/**
 * @typedef {[sha256: string, bytes: number, length: number, offset?: number]} PieceEntry The piece
 *   is deflated if `bytes` and `length` differ. In a single-file pack, it has an offset and no
 *   hash.
 * @typedef {{type: string, files: [number, number][]}} Original its media type, and the byte ranges
 *   of its files in "originals": an image of each page, or a PDF and perhaps its page tree
 * @typedef {object} Listing
 * @property {number} layout
 * @property {Record<string, PieceEntry[]>} table the sections that a scan starts with
 * @property {Record<string, PieceEntry[]>} later points, words, hotspots, media and originals
 * @property {PieceEntry[]} slices the points again, cut finer
 * @property {Record<string, [number, number]>} media where each file starts and stops in "media"
 * @property {PageRun[]} [printed] the pages' digests, for comparing editions
 * @property {Record<string, Original>} [originals] by their documents' SHA-256
 *
 * @typedef {SiteFile & {section: string, start: number, stop: number, offset: number}} Piece
 * @typedef {object} Edition
 * @property {Map<string, Piece[]>} table
 * @property {Map<string, Piece[]>} later
 * @property {Piece[]} slices
 * @property {Map<string, [number, number]>} media
 * @property {PageRun[]} [printed]
 * @property {Map<string, Original>} originals
 *
 * @typedef {object} PackFileInfo what paragraph_py/browser/pack_file.py returns for a single-file
 *   pack
 * @property {Pick<SitePack, "pages" | "documents" | "documentCount">} summary
 * @property {Listing} listing
 */

const LAYOUT_VERSION = 1;
export const POINTS = "recognition.points";
/** How many digits of its SHA-256 a piece's file name has. */
const NAME_DIGITS = 16;

/**
 * Expand a section's entries to pieces, each with its URL and its byte range in the section.
 * @param {string} section
 * @param {PieceEntry[]} entries
 */
function toPieces(section, entries) {
  let stop = 0;
  return entries.map(([sha256, bytes, length, offset = 0]) => {
    const url = `packs/${sha256.slice(0, 2)}/${sha256.slice(2, NAME_DIGITS)}.bin`;
    return { url, bytes, sha256, offset, section, start: stop, stop: (stop += length) };
  });
}

/**
 * @param {Listing} listing
 * @returns {Edition}
 */
export function editionFromListing({
  layout,
  table,
  later,
  slices,
  media,
  printed,
  originals = {},
}) {
  if (layout !== LAYOUT_VERSION) throw new Problem("outdated");
  /** @param {Record<string, PieceEntry[]>} sections */
  const all = (sections) => new Map(Object.entries(sections).map(([k, v]) => [k, toPieces(k, v)]));
  return {
    table: all(table),
    later: all(later),
    slices: toPieces(POINTS, slices),
    media: new Map(Object.entries(media)),
    printed,
    originals: new Map(Object.entries(originals)),
  };
}

/**
 * Parse the listing file that a site's pack names as its `edition`.
 * @param {Uint8Array<ArrayBuffer>} content
 */
export async function readEdition(content) {
  return editionFromListing(await new Response(await decompress(content, "deflate")).json());
}

/**
 * Return every piece that a saved copy needs. Slices repeat the points, and are left out.
 * @param {Edition} edition
 */
export const allPieces = ({ table, later }) => [...table.values(), ...later.values()].flat();

/**
 * Return the pieces that overlap any of the byte ranges, in order.
 * @param {Piece[]} pieces
 * @param {[start: number, stop: number][]} ranges
 */
export function piecesCovering(pieces, ranges) {
  return pieces.filter((piece) =>
    ranges.some(([start, stop]) => piece.stop > start && piece.start < stop),
  );
}
