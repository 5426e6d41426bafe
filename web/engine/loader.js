/** In the worker: brings packs' bytes into Python's registry, which alone knows what it has. */

import { inLanes, sizeOf } from "../packs/download.js";
import { POINTS, covering } from "../packs/edition.js";
import { readRange } from "../packs/sources.js";
import { Problem } from "../problem.js";

/**
 * @import {Edition, Piece} from "../packs/edition.js"
 * @import {PackSource} from "../packs/sources.js"
 * @import {PackRegistry, Standing} from "./protocol.js"
 *
 * @typedef {{failure: "absent", pack: string, section: string, ranges: [number, number][]}} Absence
 */

/** Bytes of points that are fetched unasked, in all: those of 20,000 pages, or 9,000 pictures. */
const MAX_PREFETCHED = 64 << 20;

/**
 * Read an answer from paragraph_py/browser/answers.py.
 * @param {string} json
 * @returns {any} a value, or an Absence
 */
export function parseAnswer(json) {
  const answer = JSON.parse(json);
  if (answer?.failure === "pack") throw new Problem("pack", answer.detail);
  return answer;
}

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

export class PackLoader {
  /** Whether points are arriving that no frame has asked for. */
  isPrefetching = false;
  /** @type {Map<string, PackSource>} of the packs that are open, by id */
  #sources = new Map();
  /** @type {WeakSet<PackSource>} those whose points have been prefetched, or have failed to be */
  #prefetched = new WeakSet();
  #registry;

  /** @param {PackRegistry} registry */
  constructor(registry) {
    this.#registry = registry;
  }

  /**
   * Fetch all that a pack needs for its first frame. This needs no Python, which may be starting.
   * @param {PackSource} source
   */
  static async preload(source) {
    const { table, later, slices } = source.edition;
    const pieces = [...table.values(), (!slices.length && later.get(POINTS)) || []].flat();
    const read = async (/** @type {Piece} */ piece) => ({ piece, bytes: await source.read(piece) });
    return { source, contents: await inLanes(pieces, read) };
  }

  /**
   * Begin to scan a pack, in place of any other of that id.
   * @param {string} id
   * @param {Awaited<ReturnType<typeof PackLoader.preload>>} preloaded which is emptied
   * @param {Standing} standing
   */
  open(id, { source, contents }, standing) {
    this.remove(id);
    try {
      this.#registry.reserve(id, JSON.stringify(planOf(source.edition)));
      for (const { piece, bytes } of contents.splice(0)) {
        this.#registry.give(id, piece.section, piece.start, bytes);
      }
      parseAnswer(this.#registry.open(id, source.name, standing));
      this.#sources.set(id, source);
    } catch (error) {
      this.remove(id);
      throw error;
    }
  }

  /** @param {string} id */
  remove(id) {
    this.#sources.delete(id);
    this.#registry.remove(id);
  }

  /** @param {string} id of a pack that the page has heard of, and that may have gone since */
  sourceOf(id) {
    const source = this.#sources.get(id);
    if (!source) throw new Problem("outdated", "that pack has been replaced or removed");
    return source;
  }

  /** @param {PackSource} source */
  isOpen(source) {
    return [...this.#sources.values()].includes(source);
  }

  /**
   * Download the byte ranges that Python lacks.
   * @param {Absence} absence
   */
  async supply({ pack, section, ranges }) {
    const source = this.sourceOf(pack);
    const { slices } = source.edition;
    if (section === POINTS) return this.#load(pack, source, covering(slices, ranges));
    for (const range of ranges) {
      const bytes = await readRange(source, section, range);
      if (this.isOpen(source)) this.#registry.give(pack, section, range[0], bytes);
    }
  }

  /** Fetch the rest of the sliced packs' points in a few large files, so that no frame waits. */
  async prefetch() {
    const { connection } = /** @type {{connection?: {saveData: boolean}}} */ (navigator);
    if (this.isPrefetching || connection?.saveData) return;
    let room = MAX_PREFETCHED;
    for (const [id, source] of this.#sources) {
      const points = source.edition.later.get(POINTS) ?? [];
      if (!source.edition.slices.length || sizeOf(points) > room) continue;
      room -= sizeOf(points);
      if (this.#prefetched.has(source)) continue;
      this.#prefetched.add(source);
      this.isPrefetching = true;
      // One at a time, which leaves the network to the page's own words and media. What fails here
      // is fetched when it is needed.
      await this.#load(id, source, points, 1).catch(() => {});
      this.isPrefetching = false;
    }
  }

  /**
   * @param {string} id
   * @param {PackSource} source
   * @param {Piece[]} pieces of its points
   * @param {number} [lanes]
   */
  async #load(id, source, pieces, lanes) {
    /** @param {Piece} piece */
    const load = async (piece) => {
      const bytes = this.isOpen(source) && (await source.read(piece));
      if (bytes && this.isOpen(source)) this.#registry.give(id, POINTS, piece.start, bytes);
    };
    await inLanes(pieces, load, lanes);
  }
}
