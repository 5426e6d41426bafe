/** One edition of a pack, as paragraph_py/browser/layout.py cuts it into files. */

import { Problem } from "../problem.js";

/** @import {SiteFile} from "../site.js" */
/** @import {Printed} from "./printed.js" */

/**
 * @typedef {[sha256: string, bytes: number, length: number]} Listed deflated if the sizes differ
 * @typedef {object} Listing
 * @property {number} layout
 * @property {Record<string, Listed[]>} table the sections that a scan starts with
 * @property {Record<string, Listed[]>} later points, words, hotspots and media
 * @property {Listed[]} slices the points again, cut finer
 * @property {Record<string, [number, number]>} media where each file starts and stops in "media"
 * @property {Printed[]} [printed] what tells its pages from another edition's
 *
 * @typedef {SiteFile & {start: number, stop: number}} Piece a file, and its place in its section
 * @typedef {object} Edition
 * @property {Map<string, Piece[]>} table
 * @property {Map<string, Piece[]>} later
 * @property {Piece[]} slices
 * @property {Map<string, [number, number]>} media
 * @property {Printed[]} [printed]
 */

export const LAYOUT = 1;
export const POINTS = "recognition.points";
/** Of a SHA-256, in a file's name. */
const NAME_DIGITS = 16;

/** @param {Listed[]} listed */
function placed(listed) {
  let stop = 0;
  return listed.map(([sha256, bytes, length]) => {
    const url = `packs/${sha256.slice(0, 2)}/${sha256.slice(2, NAME_DIGITS)}.bin`;
    return { url, bytes, sha256, start: stop, stop: (stop += length) };
  });
}

/**
 * @param {Listing} listing
 * @returns {Edition}
 */
export function editionOf({ layout, table, later, slices, media, printed }) {
  if (layout !== LAYOUT) throw new Problem("outdated");
  /** @param {Record<string, Listed[]>} sections */
  const all = (sections) => new Map(Object.entries(sections).map(([k, v]) => [k, placed(v)]));
  return {
    table: all(table),
    later: all(later),
    slices: placed(slices),
    media: new Map(Object.entries(media)),
    printed,
  };
}

/** @param {Blob} deflated */
export function inflate(deflated) {
  return new Response(deflated.stream().pipeThrough(new DecompressionStream("deflate")));
}

/** @param {BlobPart} content of the file that a pack's entry names as its `edition` */
export async function readEdition(content) {
  return editionOf(await inflate(new Blob([content])).json());
}

/**
 * All that a whole copy needs, beside the listing itself.
 * @param {Edition} edition
 */
export const piecesOf = ({ table, later }) => [...table.values(), ...later.values()].flat();

/**
 * The pieces that hold any of a range of bytes.
 * @param {Piece[]} pieces
 * @param {number} start
 * @param {number} stop
 */
export function covering(pieces, start, stop) {
  return pieces.filter((piece) => piece.stop > start && piece.start < stop);
}

/**
 * What paragraph_py/browser/pack_file.py finds in a pack that is one file.
 * @typedef {object} Outline
 * @property {Pick<import("../site.js").SitePack, "pages" | "documents" | "documentCount">} summary
 * @property {Record<string, [start: number, stop: number][]>} table
 * @property {Record<string, [start: number, stop: number][]>} later
 * @property {Listing["media"]} media
 * @property {Printed[]} printed
 */

/**
 * Cut a pack's file into pieces.
 * @param {Outline} outline
 * @param {Blob} file
 * @param {(piece: Blob) => Promise<string>} keep takes each in turn, and names it
 * @returns {Promise<Listing>}
 */
export async function listingOf({ table, later, media, printed }, file, keep) {
  /** @param {Outline["table"]} sections */
  async function listed(sections) {
    const entries = [];
    for (const [section, stretches] of Object.entries(sections)) {
      /** @type {Listed[]} */
      const pieces = [];
      for (const [start, stop] of stretches) {
        pieces.push([await keep(file.slice(start, stop)), stop - start, stop - start]);
      }
      entries.push([section, pieces]);
    }
    return Object.fromEntries(entries);
  }
  return {
    layout: LAYOUT,
    table: await listed(table),
    later: await listed(later),
    slices: [],
    media,
    printed,
  };
}
