/** Every place that a pack's bytes come from, and which packs a scan looks in. */

import { Problem } from "../problem.js";
import { decompress } from "../runtime/unpack.js";
import { listStored, readStored } from "../storage/files.js";
import { sitePackKey } from "../storage/records.js";
import { fetchFile, fetchFromHost, mapConcurrently } from "./download.js";
import { POINTS, piecesCovering, editionFromListing, readEdition } from "./edition.js";

/**
 * @import {Listing} from "./edition.js"
 *
 * @typedef {object} PackSource
 * @property {string} name for messages
 * @property {Edition} edition which has slices only if its points are slow to get
 * @property {(piece: Piece) => Promise<Uint8Array<ArrayBuffer>>} read gives it inflated
 * @property {(name: string) => Promise<Blob>} [media] if the edition does not hold them
 *
 * @typedef {object} LibraryPack
 * @property {string} id it changes with the edition, since the pages' numbers do
 * @property {SitePack} pack
 * @property {"site" | "saved" | "added"} kind
 */

/**
 * The site's packs, with those that are saved as they were saved, and the reader's own. An edition
 * that is still on its way has no record yet, so the one before it is used until it is whole.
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
 * A pack of the site or of the library. Its files come from the device, or else from the host.
 * @param {LibraryPack} entry
 * @param {() => (soFar: number) => void} counter gives the `onBytes` of each file
 * @returns {Promise<PackSource>}
 */
export async function librarySource({ pack, kind }, counter) {
  /** @param {SiteFile} file */
  async function get(file) {
    const onBytes = counter();
    if (kind === "site") return fetchFile(file, { onBytes });
    const bytes = await (kind === "added" ? readStored(file) : fetchFile(file).catch(() => null));
    if (!bytes) throw new Problem("evicted", pack.name);
    onBytes(bytes.length);
    return bytes;
  }
  const edition = await readEdition(await get(pack.edition));
  const slices = new Set(edition.slices);
  const stored = kind === "site" && slices.size ? await listStored() : null;
  const lacksPoints = stored && edition.later.get(POINTS)?.some((each) => !stored.has(each.sha256));
  return {
    name: pack.name,
    edition: lacksPoints ? edition : { ...edition, slices: [] },
    async read(piece) {
      // A slice is not worth keeping on the device.
      const bytes = await (slices.has(piece) ? fetchFromHost(piece) : get(piece));
      const isDeflated = piece.bytes !== piece.stop - piece.start;
      return isDeflated ? new Uint8Array(await decompress(bytes, "deflate")) : bytes;
    },
  };
}

/**
 * A pack that is one file, such as the studio's or a search server's, used where it lies.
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
 * @param {PackSource} source
 * @param {string} section
 * @param {[start: number, stop: number]} range
 * @returns {Promise<Uint8Array<ArrayBuffer>>} its bytes, whatever pieces they lie in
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
