/** One edition of a pack, as paragraph_py/browser/layout.py cuts it into files. */

import { Problem } from "../problem.js";
import { decompress } from "../runtime/unpack.js";

/** @import {PageRun} from "./outdated-pages.js" */

/**
 * @typedef {[sha256: string, bytes: number, length: number, offset?: number]} PieceEntry a piece. It is
 *   deflated if the sizes differ. In a pack that is one file, it has an offset and no hash.
 * @typedef {{type: string, files: [number, number][]}} Original its media type, and where its files
 *   start and stop in "originals": a picture of each page, or a PDF and perhaps its page tree
 * @typedef {object} Listing
 * @property {number} layout
 * @property {Record<string, PieceEntry[]>} table the sections that a scan starts with
 * @property {Record<string, PieceEntry[]>} later points, words, hotspots, media and originals
 * @property {PieceEntry[]} slices the points again, cut finer
 * @property {Record<string, [number, number]>} media where each file starts and stops in "media"
 * @property {PageRun[]} [printed] what tells its pages from another edition's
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
 * @typedef {object} PackFileInfo what paragraph_py/browser/pack_file.py finds in a pack that is one file
 * @property {Pick<SitePack, "pages" | "documents" | "documentCount">} summary
 * @property {Listing} listing
 */

const LAYOUT = 1;
export const POINTS = "recognition.points";
/** Of a SHA-256, in a file's name. */
const NAME_DIGITS = 16;

/**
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
  if (layout !== LAYOUT) throw new Problem("outdated");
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

/** @param {Uint8Array<ArrayBuffer>} content of the file that a pack names as its `edition` */
export async function readEdition(content) {
  return editionFromListing(await new Response(await decompress(content, "deflate")).json());
}

/**
 * All that a whole copy needs, beside the listing itself.
 * @param {Edition} edition
 */
export const allPieces = ({ table, later }) => [...table.values(), ...later.values()].flat();

/**
 * The pieces that hold any of some ranges of bytes, in order.
 * @param {Piece[]} pieces
 * @param {[start: number, stop: number][]} ranges
 */
export function piecesCovering(pieces, ranges) {
  return pieces.filter((piece) =>
    ranges.some(([start, stop]) => piece.stop > start && piece.start < stop),
  );
}
