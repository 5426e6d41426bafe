/**
 * The sources of a pack's bytes (the host, the device or a file), and the list of packs to scan.
 */

import { Problem } from "../problem.js";
import { decompress } from "../runtime/unpack.js";
import { listStored, readStored } from "../storage/files.js";
import { sitePackKey } from "../storage/records.js";
import { fetchFile, fetchFromHost, mapConcurrently } from "./download.js";
import { editionFromListing, piecesCovering, POINTS, readEdition } from "./edition.js";

/**
 * @import {Listing} from "./edition.js"
 *
 * @typedef {object} PackSource
 * @property {string} name for messages
 * @property {Edition} edition It has slices only if the points still have to be downloaded.
 * @property {(piece: Piece) => Promise<Uint8Array<ArrayBuffer>>} read returns a piece, inflated
 * @property {(name: string) => Promise<Blob>} [media] fetches a media file that the edition does
 *   not hold
 *
 * @typedef {object} LibraryPack
 * @property {string} id It changes with the edition, since the pages' indices do.
 * @property {SitePack} pack
 * @property {"site" | "saved" | "added"} kind on the host; the site's and saved; or added by the
 *   reader
 */

/**
 * List the packs to scan: the site's, each in its saved edition if it has one, and those that the
 * reader added. An edition that is still being saved has no record, so the previous one is used.
 * @param {SitePack[]} offered by the site
 * @param {PackRecord[]} records
 * @returns {LibraryPack[]}
 */
export function libraryPacks(offered, records) {
  /** @type {(key: string, pack: SitePack, kind: LibraryPack["kind"]) => LibraryPack} */
  const entry = (key, pack, kind) => {
    return { id: `${key}@${pack.edition.sha256.slice(0, 8)}`, pack, kind };
  };
  const unsaved = offered.filter((pack) => !records.some(({ key }) => key === sitePackKey(pack)));
  return [
    ...unsaved.map((pack) => entry(sitePackKey(pack), pack, "site")),
    ...records.map(({ key, pack, added }) => entry(key, pack, added ? "added" : "saved")),
  ];
}

/**
 * Return a source that reads a library pack from the device, or else from the host.
 * @param {LibraryPack} entry
 * @param {() => (bytesSoFar: number) => void} trackFile returns the `onBytes` for one more file
 * @returns {Promise<PackSource>}
 */
export async function librarySource({ pack, kind }, trackFile) {
  /** @param {SiteFile} file */
  async function readFile(file) {
    const onBytes = trackFile();
    if (kind === "site") return fetchFile(file, { onBytes });
    const bytes = await (kind === "added" ? readStored(file) : fetchFile(file).catch(() => null));
    if (!bytes) throw new Problem("evicted", pack.name);
    onBytes(bytes.length);
    return bytes;
  }
  const edition = await readEdition(await readFile(pack.edition));
  const slices = new Set(edition.slices);
  const stored = kind === "site" && slices.size ? await listStored() : null;
  const lacksPoints = stored && edition.later.get(POINTS)?.some((each) => !stored.has(each.sha256));
  return {
    name: pack.name,
    edition: lacksPoints ? edition : { ...edition, slices: [] },
    async read(piece) {
      // A slice is not worth keeping on the device.
      const bytes = await (slices.has(piece) ? fetchFromHost(piece) : readFile(piece));
      const isDeflated = piece.bytes !== piece.stop - piece.start;
      return isDeflated ? new Uint8Array(await decompress(bytes, "deflate")) : bytes;
    },
  };
}

/**
 * Return a source that reads a single-file pack in place, such as the studio's or an excerpt.
 * @param {string} name
 * @param {Blob} file
 * @param {Listing} listing
 * @returns {PackSource}
 */
export function fileSource(name, file, listing) {
  return {
    name,
    edition: editionFromListing(listing),
    read: async ({ offset, bytes }) =>
      new Uint8Array(await file.slice(offset, offset + bytes).arrayBuffer()),
  };
}

/**
 * Read a byte range of a section, from however many pieces it spans.
 * @param {PackSource} source
 * @param {string} section
 * @param {[start: number, stop: number]} range
 * @returns {Promise<Uint8Array<ArrayBuffer>>}
 */
export async function readRange({ edition, read }, section, [start, stop]) {
  const bytes = new Uint8Array(stop - start);
  await mapConcurrently(
    piecesCovering(edition.later.get(section) ?? [], [[start, stop]]),
    async (piece) => {
      const from = Math.max(start, piece.start);
      bytes.set((await read(piece)).subarray(from - piece.start, stop - piece.start), from - start);
    },
  );
  return bytes;
}

/**
 * @param {PackSource} source
 * @param {string} name
 * @returns {Promise<Blob>} empty if the pack has no such file
 */
export async function readMedia(source, name) {
  return new Blob([await readRange(source, "media", source.edition.media.get(name) ?? [0, 0])]);
}
