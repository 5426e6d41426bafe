/** In the worker: one pack on Python's shelf, and how its bytes get there. */

import { POINTS, covering, inflate } from "../packs/edition.js";
import { Problem } from "../problem.js";
import { fromHost, inLanes, sizeOf } from "../packs/download.js";

/** @import {Edition, Piece} from "../packs/edition.js" */

/**
 * paragraph_py.browser.shelf.Shelf, as JavaScript sees it.
 * @typedef {object} Shelf
 * @property {(pack: string, plan: string) => void} reserve
 * @property {(pack: string, section: string, start: number, data: Uint8Array) => void} give
 * @property {(pack: string, name: string, standing: Source["standing"]) => void} open
 * @property {(pack: string) => void} remove
 * @property {() => string} take_wanted
 * @property {(pack: string, index: number) => string} content
 * @property {(pack: string, index: number) => string} print
 * @property {(pack: string, index: number, typed: string) => string} find_text
 * @property {(pack: string, index: number, question: string, marks: string) => string} marks
 * @property {(pack: string, name: string, beginning: Uint8Array) => string} media_type
 *
 * @typedef {object} Source where a pack's files come from
 * @property {string} name for messages
 * @property {Edition} edition
 * @property {(piece: Piece) => Promise<Blob>} get
 * @property {Map<Piece, Blob>} arrived the table, and any points that are on the device
 * @property {"plain" | "preferred" | "alone"} standing see `Shelf.open`
 */

/** Requests at a time for points that nothing is waiting for. */
const BACKGROUND_LANES = 2;

/** @param {Piece[]} pieces */
const boundsOf = (pieces) => [0, ...pieces.map((piece) => piece.stop)];

/**
 * Word Python's refusal of a pack for the reader, and leave any other error as it is.
 * @param {unknown} error
 */
export function packProblem(error) {
  const refusal = /\bparagraph_py\.errors\.\w+: (.*)\s*$/.exec(String(error));
  return refusal ? new Problem("pack", refusal[1]) : error;
}

export class Shelved {
  #shelf;
  #source;
  /** @type {Map<Piece, Promise<void>>} points that Python has, or that are on their way */
  #given = new Map();
  /** @type {Set<Piece>} */
  #filled = new Set();
  #removed = false;

  /**
   * @param {Shelf} shelf
   * @param {string} id
   * @param {Source} source
   */
  constructor(shelf, id, source) {
    this.#shelf = shelf;
    this.#source = source;
    this.id = id;
    this.points = source.edition.later.get(POINTS) ?? [];
  }

  /** Move what has arrived into Python, a piece at a time so that nothing is held twice. */
  async open() {
    const { name, edition, arrived, standing } = this.#source;
    const { table, later, slices } = edition;
    const filled = [
      ...table,
      /** @type {const} */ ([POINTS, slices.length ? slices : this.points]),
    ];
    const lent = [...later].filter(([section]) => section !== POINTS);
    const plan = {
      filled: Object.fromEntries(filled.map(([section, pieces]) => [section, boundsOf(pieces)])),
      lent: Object.fromEntries(lent.map(([section, pieces]) => [section, boundsOf(pieces).pop()])),
    };
    try {
      this.#shelf.reserve(this.id, JSON.stringify(plan));
      const waiting = [...table, /** @type {const} */ ([POINTS, this.points])].flatMap(
        ([section, pieces]) => pieces.map((piece) => ({ section, piece, bytes: piece.bytes })),
      );
      await inLanes(waiting, async ({ section, piece }) => {
        const blob = arrived.get(piece);
        if (blob) await this.#unpack(section, piece, blob);
      });
      arrived.clear();
      this.#shelf.open(this.id, name, standing);
    } catch (error) {
      this.remove();
      throw packProblem(error);
    }
  }

  remove() {
    this.#removed = true;
    this.#shelf.remove(this.id);
  }

  /**
   * Fetch what Python asked for.
   * @param {string} section
   * @param {[number, number][]} stretches
   */
  async supply(section, stretches) {
    if (section === POINTS) {
      await inLanes(this.#choose(stretches), (piece) => this.#fill(piece));
      return;
    }
    for (const [start, stop] of stretches) {
      const bytes = await (await this.#read(section, start, stop)).arrayBuffer();
      this.#shelf.give(this.id, section, start, new Uint8Array(bytes));
    }
  }

  /** Fetch the rest of the points. */
  async complete() {
    const absent = this.points.filter((piece) => !this.#filled.has(piece));
    await inLanes(absent, async (piece) => this.#removed || this.#fill(piece), BACKGROUND_LANES);
  }

  /**
   * @param {string} name
   * @returns {Promise<Blob | undefined>}
   */
  async media(name) {
    const place = this.#source.edition.media.get(name);
    return place && this.#read("media", ...place);
  }

  /**
   * What to fetch for stretches of points: slices, or their whole piece if that is little more.
   * @param {[number, number][]} stretches
   */
  #choose(stretches) {
    /** @param {Piece[]} pieces */
    const absent = (pieces) =>
      [...new Set(stretches.flatMap((stretch) => covering(pieces, ...stretch)))].filter(
        (piece) => !this.#filled.has(piece),
      );
    const { slices } = this.#source.edition;
    const wanted = absent(slices);
    return absent(this.points).flatMap((piece) => {
      const within = covering(wanted, piece.start, piece.stop);
      return slices.length && 2 * sizeOf(within) < piece.bytes ? within : [piece];
    });
  }

  /** @param {Piece} piece of the points, or a slice */
  #fill(piece) {
    let filling = this.#given.get(piece);
    if (!filling) {
      // A slice is not worth keeping on the device.
      filling = this.points.includes(piece)
        ? this.#source.get(piece).then((blob) => this.#unpack(POINTS, piece, blob))
        : fromHost(piece).then((bytes) => this.#give(POINTS, piece, bytes));
      filling.catch(() => this.#given.delete(piece));
      this.#given.set(piece, filling);
    }
    return filling;
  }

  /**
   * @param {string} section
   * @param {Piece} piece
   * @param {Blob} blob
   */
  async #unpack(section, piece, blob) {
    const content = piece.bytes === piece.stop - piece.start ? blob : inflate(blob);
    this.#give(section, piece, new Uint8Array(await content.arrayBuffer()));
  }

  /**
   * @param {string} section
   * @param {Piece} piece
   * @param {Uint8Array} bytes
   */
  #give(section, piece, bytes) {
    if (!this.#removed) this.#shelf.give(this.id, section, piece.start, bytes);
    this.#filled.add(piece);
  }

  /**
   * @param {string} section
   * @param {number} start
   * @param {number} stop
   */
  async #read(section, start, stop) {
    const pieces = covering(this.#source.edition.later.get(section) ?? [], start, stop);
    const offset = pieces[0]?.start ?? 0;
    return new Blob(await inLanes(pieces, this.#source.get)).slice(start - offset, stop - offset);
  }
}
