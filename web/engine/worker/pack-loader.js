/** Copies packs' bytes from their sources into Python's registry, which records what it has. */

import { mapConcurrently, totalBytes } from "../../packs/download.js";
import { piecesCovering, POINTS } from "../../packs/edition.js";
import { fileSource, readRange } from "../../packs/sources.js";
import { Problem } from "../../problem.js";
import { inspectPackFile, parseReply, registry } from "./python.js";

/**
 * @import {PackSource} from "../../packs/sources.js"
 * @import {PackPriority} from "./python.js"
 *
 * @typedef {object} MissingBytes the JSON of Python's `MissingBytesError`
 * @property {"missing-bytes"} failure
 * @property {string} pack
 * @property {string} section
 * @property {[start: number, stop: number][]} ranges
 */

/** The most points to prefetch, in all packs: those of 20,000 pages, or 9,000 pictures. */
const MAX_PREFETCH_BYTES = 64 << 20;

/** Whether `prefetchPoints` is downloading. */
export let isPrefetching = false;
/** The id of the pack that hides all others, such as the studio's trial, or "". */
export let exclusivePack = "";
/** @type {Map<string, PackSource>} The open packs' sources, by id. */
const sources = new Map();
/** @type {WeakSet<PackSource>} The sources for which a prefetch has been attempted. */
const prefetched = new WeakSet();

/**
 * Return the sections' sizes, as `PackRegistry.allocate` takes them.
 * @param {Edition} edition
 */
function allocationPlan({ table, later, slices }) {
  const resident = new Map(table).set(POINTS, slices.length ? slices : (later.get(POINTS) ?? []));
  const bounds = [...resident].map(([name, pieces]) => [name, [0, ...pieces.map((p) => p.stop)]]);
  const cached = [...later].filter(([name]) => name !== POINTS);
  const lengths = cached.map(([name, pieces]) => [name, pieces.at(-1)?.stop ?? 0]);
  return { resident: Object.fromEntries(bounds), cached: Object.fromEntries(lengths) };
}

/**
 * Download all that a pack needs for its first frame. It needs no Python, which may be starting.
 * @param {PackSource} source
 */
export async function preload(source) {
  const { table, later, slices } = source.edition;
  const pieces = [...table.values(), (!slices.length && later.get(POINTS)) || []].flat();
  const read = async (/** @type {Piece} */ piece) => ({ piece, bytes: await source.read(piece) });
  return { source, contents: await mapConcurrently(pieces, read) };
}

/**
 * Open a pack in Python, in place of any other with that id.
 * @param {string} id
 * @param {Awaited<ReturnType<typeof preload>>} preloaded which is emptied, to free its memory
 * @param {PackPriority} priority
 */
export function open(id, { source, contents }, priority) {
  remove(id);
  sources.set(id, source);
  try {
    registry.allocate(id, JSON.stringify(allocationPlan(source.edition)));
    for (const { piece, bytes } of contents.splice(0)) {
      registry.add_bytes(id, piece.section, piece.start, bytes);
    }
    parseReply(registry.open(id, source.name, priority));
  } catch (error) {
    remove(id);
    throw error;
  }
  if (priority !== "alone") return;
  remove(exclusivePack);
  exclusivePack = id;
}

/**
 * Verify and open a pack that is a single file.
 * @param {string} id
 * @param {Blob} file
 * @param {PackPriority} priority
 * @param {PackSource["media"]} [media]
 */
export async function openFile(id, file, priority, media) {
  const { listing } = inspectPackFile(file, id);
  open(id, await preload({ ...fileSource(id, file, listing), media }), priority);
}

/**
 * Close a pack, if it is open.
 * @param {string} id
 */
export function remove(id) {
  if (sources.delete(id)) registry.remove(id);
  if (id === exclusivePack) exclusivePack = "";
}

/**
 * Return an open pack's source. Throws if the pack has been closed since the page heard of it.
 * @param {string} id
 */
export function sourceOf(id) {
  const source = sources.get(id);
  if (!source) throw new Problem("outdated", "that pack has been replaced or removed");
  return source;
}

/** @param {PackSource} source */
export const isOpen = (source) => [...sources.values()].includes(source);

/** @type {(id: string, source: PackSource, piece: Piece) => Promise<void>} */
async function loadPoints(id, source, piece) {
  const bytes = isOpen(source) && (await source.read(piece));
  if (bytes && isOpen(source)) registry.add_bytes(id, POINTS, piece.start, bytes);
}

/**
 * Download the byte ranges that Python lacks.
 * @param {MissingBytes} absence
 */
export async function fetchMissingBytes({ pack, section, ranges }) {
  const source = sourceOf(pack);
  if (section === POINTS) {
    const slices = piecesCovering(source.edition.slices, ranges);
    await mapConcurrently(slices, (slice) => loadPoints(pack, source, slice));
    return;
  }
  for (const range of ranges) {
    const bytes = await readRange(source, section, range);
    if (isOpen(source)) registry.add_bytes(pack, section, range[0], bytes);
  }
}

/**
 * Download the rest of the sliced packs' points in a few large files, so that no later frame waits.
 * Delaying this would gain nothing: until they are here, the tracker waits for slices instead.
 */
export async function prefetchPoints() {
  const { connection } = /** @type {{connection?: {saveData: boolean}}} */ (navigator);
  if (isPrefetching || connection?.saveData) return;
  let bytesLeft = MAX_PREFETCH_BYTES;
  for (const [id, source] of sources) {
    const points = source.edition.later.get(POINTS) ?? [];
    if (!source.edition.slices.length || totalBytes(points) > bytesLeft) continue;
    bytesLeft -= totalBytes(points);
    if (prefetched.has(source)) continue;
    prefetched.add(source);
    isPrefetching = true;
    try {
      // One at a time, to leave bandwidth for the page's words and media.
      for (const piece of points) await loadPoints(id, source, piece);
    } catch {
      // The rest is fetched when it is needed.
    }
    isPrefetching = false;
  }
}
