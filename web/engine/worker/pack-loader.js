/** In the worker: brings packs' bytes into Python's registry, which alone knows what it has. */

import { inLanes, sizeOf } from "../../packs/download.js";
import { POINTS, covering } from "../../packs/edition.js";
import { fileSource, readRange } from "../../packs/sources.js";
import { Problem } from "../../problem.js";
import { outline, parseAnswer, registry } from "./python.js";

/**
 * @import {PackSource} from "../../packs/sources.js"
 * @import {Standing} from "./python.js"
 *
 * @typedef {{failure: "absent", pack: string, section: string, ranges: [number, number][]}} Absence
 */

/** Bytes of points that are fetched unasked, in all: those of 20,000 pages, or 9,000 pictures. */
const MAX_PREFETCHED = 64 << 20;

/** Whether points are arriving that no frame has asked for. */
export let isPrefetching = false;
/** @type {Map<string, PackSource>} of the packs that are open, by id */
const sources = new Map();
/** @type {WeakSet<PackSource>} those whose points have been prefetched, or have failed to be */
const prefetched = new WeakSet();

/**
 * What `PackRegistry.reserve` takes.
 * @param {Edition} edition
 */
function planOf({ table, later, slices }) {
  const resident = new Map(table).set(POINTS, slices.length ? slices : (later.get(POINTS) ?? []));
  const bounds = [...resident].map(([name, pieces]) => [name, [0, ...pieces.map((p) => p.stop)]]);
  const cached = [...later].filter(([name]) => name !== POINTS);
  const lengths = cached.map(([name, pieces]) => [name, pieces.at(-1)?.stop ?? 0]);
  return { resident: Object.fromEntries(bounds), cached: Object.fromEntries(lengths) };
}

/**
 * Fetch all that a pack needs for its first frame. This needs no Python, which may be starting.
 * @param {PackSource} source
 */
export async function preload(source) {
  const { table, later, slices } = source.edition;
  const pieces = [...table.values(), (!slices.length && later.get(POINTS)) || []].flat();
  const read = async (/** @type {Piece} */ piece) => ({ piece, bytes: await source.read(piece) });
  return { source, contents: await inLanes(pieces, read) };
}

/**
 * Begin to scan a pack, in place of any other of that id.
 * @param {string} id
 * @param {Awaited<ReturnType<typeof preload>>} preloaded which is emptied
 * @param {Standing} standing
 */
export function open(id, { source, contents }, standing) {
  remove(id);
  sources.set(id, source);
  try {
    registry.reserve(id, JSON.stringify(planOf(source.edition)));
    for (const { piece, bytes } of contents.splice(0)) {
      registry.give(id, piece.section, piece.start, bytes);
    }
    parseAnswer(registry.open(id, source.name, standing));
  } catch (error) {
    remove(id);
    throw error;
  }
}

/**
 * As `open`, for a pack that is one file.
 * @param {string} id
 * @param {Blob} file
 * @param {Standing} standing
 * @param {PackSource["media"]} [media]
 */
export async function openFile(id, file, standing, media) {
  open(id, await preload({ ...fileSource(id, file, outline(file, id).listing), media }), standing);
}

/** @param {string} id */
export function remove(id) {
  if (sources.delete(id)) registry.remove(id);
}

/** @param {string} id of a pack that the page has heard of, and that may have gone since */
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
  if (bytes && isOpen(source)) registry.give(id, POINTS, piece.start, bytes);
}

/**
 * Download the byte ranges that Python lacks.
 * @param {Absence} absence
 */
export async function supply({ pack, section, ranges }) {
  const source = sourceOf(pack);
  if (section === POINTS) {
    await inLanes(covering(source.edition.slices, ranges), (at) => loadPoints(pack, source, at));
    return;
  }
  for (const range of ranges) {
    const bytes = await readRange(source, section, range);
    if (isOpen(source)) registry.give(pack, section, range[0], bytes);
  }
}

/**
 * Fetch the rest of the sliced packs' points in a few large files, so that no frame waits. Putting
 * it off gains nothing: until they are here, the tracker's look-ups wait for slices instead.
 */
export async function prefetch() {
  const { connection } = /** @type {{connection?: {saveData: boolean}}} */ (navigator);
  if (isPrefetching || connection?.saveData) return;
  let room = MAX_PREFETCHED;
  for (const [id, source] of sources) {
    const points = source.edition.later.get(POINTS) ?? [];
    if (!source.edition.slices.length || sizeOf(points) > room) continue;
    room -= sizeOf(points);
    if (prefetched.has(source)) continue;
    prefetched.add(source);
    isPrefetching = true;
    try {
      // One at a time, which leaves the network to the page's own words and media.
      for (const piece of points) await loadPoints(id, source, piece);
    } catch {
      // The rest is fetched when it is needed.
    }
    isPrefetching = false;
  }
}
