/** In the worker: which packs to scan, and where each one's files come from. */

import { POINTS, editionOf, listingOf, readEdition } from "../packs/edition.js";
import { listStored, readStored } from "../storage/files.js";
import { keyOf, savedRecords } from "../storage/records.js";
import { Problem } from "../problem.js";
import { fetchFile, inLanes } from "../packs/download.js";

/** @import {Outline, Piece} from "../packs/edition.js" */
/** @import {Manifest, SiteFile, SitePack} from "../site.js" */
/** @import {Source} from "./shelved.js" */

/**
 * @typedef {object} Choice
 * @property {string} id it changes with the edition, since the pages' numbers do
 * @property {SitePack} pack
 * @property {"online" | "saved" | "added"} kind
 */

/**
 * The saved packs, as they were saved, and the site's others. An edition that is still on its way
 * has no record yet, so the one before it is used until it is whole.
 * @param {Manifest} manifest
 * @returns {Promise<Choice[]>}
 */
export async function choosePacks(manifest) {
  const records = (await savedRecords()).packs;
  /** @type {(key: string, pack: SitePack, kind: Choice["kind"]) => Choice} */
  const choice = (key, pack, kind) => ({
    id: `${key}@${pack.edition.sha256.slice(0, 8)}`,
    pack,
    kind,
  });
  const saved = records.map(({ key, pack, added }) => choice(key, pack, added ? "added" : "saved"));
  // A saved manifest's other packs cannot be had: the host is out of reach, or has moved on.
  if ("latest" in manifest && saved.length) return saved;
  const others = manifest.packs.filter((pack) => !records.some(({ key }) => key === keyOf(pack)));
  return [...others.map((pack) => choice(keyOf(pack), pack, "online")), ...saved];
}

/**
 * Fetch a pack's table. What arrives waits as Blobs, which lie outside the worker's memory.
 * @param {Choice} choice
 * @param {() => (soFar: number) => void} [counter] see `tally`
 * @returns {Promise<Source>}
 */
export async function fetchSource({ pack, kind }, counter) {
  /** @type {(file: SiteFile, onBytes?: (soFar: number) => void) => Promise<Blob>} */
  const get = async (file, onBytes) => {
    const fetching = kind === "added" ? readStored(file) : fetchFile(file, { onBytes });
    const bytes = await (kind === "online" ? fetching : fetching.catch(() => null));
    if (!bytes) throw new Problem("evicted", pack.name);
    onBytes?.(file.bytes);
    return new Blob([bytes]);
  };
  const [listing, stored] = await Promise.all([get(pack.edition, counter?.()), listStored()]);
  const edition = await readEdition(listing);
  /** @type {Map<Piece, Blob>} */
  const arrived = new Map();
  const table = [...edition.table.values()].flat();
  const points = edition.later.get(POINTS) ?? [];
  await Promise.all([
    inLanes(table, async (piece) => arrived.set(piece, await get(piece, counter?.()))),
    inLanes(points, async (piece) => {
      if (kind !== "online") return void arrived.set(piece, await get(piece));
      const bytes = stored.has(piece.sha256) && (await readStored(piece));
      if (bytes) arrived.set(piece, new Blob([bytes]));
    }),
  ]);
  const standing = kind === "added" ? "preferred" : "plain";
  return { name: pack.name, edition, get, arrived, standing };
}

/**
 * Use a pack's file where it lies.
 * @param {string} name
 * @param {Blob} file
 * @param {Outline} outline
 * @param {Source["standing"]} standing
 * @returns {Promise<Source>}
 */
export async function fileSource(name, file, outline, standing) {
  /** @type {Blob[]} */
  const blobs = [];
  const listing = await listingOf(outline, file, async (blob) => String(blobs.push(blob) - 1));
  const edition = editionOf(listing);
  /** @param {Piece} piece */
  const blobOf = (piece) => blobs[Number(piece.sha256)];
  const first = [...edition.table.values(), edition.later.get(POINTS) ?? []].flat();
  const arrived = new Map(first.map((piece) => [piece, blobOf(piece)]));
  /** @param {Piece} piece */
  const get = async (piece) => blobOf(piece);
  return { name, edition, get, arrived, standing };
}
