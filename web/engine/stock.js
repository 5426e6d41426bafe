/** In the worker: keeps Python's shelf in step with the site and the library. */

import { POINTS } from "../packs/edition.js";
import { Problem } from "../problem.js";
import { fetchManifest } from "../site.js";
import { sizeOf } from "../packs/download.js";
import { Shelved } from "./shelved.js";
import { choosePacks, fetchSource } from "./sources.js";

/** @import {Manifest} from "../site.js" */
/** @import {Shelf, Source} from "./shelved.js" */
/** @import {Choice} from "./sources.js" */

/** After a match, the page's own words and media have the network for this long. */
const COMPLETE_AFTER_MS = 1500;
/** Bytes of points that are fetched unasked, in all: those of about 15,000 pages. */
const MAX_COMPLETED = 32 << 20;

export class Stock {
  /** @type {Promise<unknown>} the last change that needs no host, which a frame can wait for */
  settled = Promise.resolve();
  /** @type {Promise<unknown>} settles when every change so far is made */
  #changing = Promise.resolve();
  /** @type {Map<string, Shelved>} by id */
  #packs = new Map();
  /** @type {Map<string, Choice["kind"]>} of those that are the site's or the library's */
  #kinds = new Map();
  #completing = false;
  #due = false;
  #shelf;
  #manifest;

  /**
   * @param {Shelf} shelf
   * @param {Manifest} manifest
   */
  constructor(shelf, manifest) {
    this.#shelf = shelf;
    this.#manifest = manifest;
  }

  /**
   * Make a change to the shelf, after those that were asked for earlier.
   * @template T
   * @param {() => Promise<T>} change
   */
  inTurn(change) {
    const turn = this.#changing.then(change);
    this.#changing = turn.catch(() => {});
    return turn;
  }

  /** @param {string} id */
  get(id) {
    const pack = this.#packs.get(id);
    if (!pack) throw new Problem("outdated", "that pack has been replaced or removed");
    return pack;
  }

  /**
   * @param {string} id
   * @param {Source} source
   */
  async put(id, source) {
    this.remove(id);
    const pack = new Shelved(this.#shelf, id, source);
    await pack.open();
    this.#packs.set(id, pack);
    this.#completing = false;
  }

  /** @param {string} id */
  remove(id) {
    this.#packs.get(id)?.remove();
    this.#packs.delete(id);
    this.#kinds.delete(id);
  }

  /** @param {Map<string, Promise<Source>>} [early] by id, packs whose download has begun */
  fill(early) {
    return this.inTurn(() => this.#arrange(early));
  }

  followLibrary() {
    this.settled = this.fill().catch(() => void this.followHost());
  }

  /** Never rejects: what cannot be had now is tried again when it is needed. */
  followHost() {
    return this.inTurn(async () => {
      this.#manifest = await fetchManifest();
      await this.#arrange();
    }).catch(() => {});
  }

  /**
   * Fetch what Python asked for, or else see that it no longer asks.
   * @param {string} id
   * @param {string} section
   * @param {[number, number][]} stretches
   */
  async supply(id, section, stretches) {
    const pack = this.get(id);
    try {
      await pack.supply(section, stretches);
    } catch (error) {
      // The host may have a new edition in its place.
      await this.followHost();
      if (this.#packs.get(id) !== pack) return;
      // With no network, a pack that was not saved would make every frame fail for those that were.
      if (!(section === POINTS && this.#hasSaved())) throw error;
      this.remove(id);
    }
  }

  /** Fetch in the background the points that are still absent, so that no frame need wait. */
  complete() {
    if (this.#completing) return;
    this.#completing = true;
    const { connection } = /** @type {{connection?: {saveData: boolean}}} */ (navigator);
    if (connection?.saveData) return;
    this.#due = true;
    setTimeout(() => this.completeNow(), COMPLETE_AFTER_MS);
  }

  /** Begin what `complete` has put off, if anything. */
  async completeNow() {
    if (!this.#due) return;
    this.#due = false;
    let room = MAX_COMPLETED;
    for (const pack of [...this.#packs.values()]) {
      if (sizeOf(pack.points) > room) continue;
      room -= sizeOf(pack.points);
      // What fails here is fetched when it is needed.
      await pack.complete().catch(() => {});
    }
  }

  #hasSaved() {
    return [...this.#kinds.values()].some((kind) => kind !== "online");
  }

  /** @param {Map<string, Promise<Source>>} [early] */
  async #arrange(early) {
    const choices = await choosePacks(this.#manifest);
    const wanted = new Set(choices.map(({ id }) => id));
    for (const id of this.#kinds.keys()) if (!wanted.has(id)) this.remove(id);
    const failures = [];
    for (const choice of choices) {
      const { id, kind } = choice;
      try {
        const pack = this.#packs.get(id);
        if (!pack) await this.put(id, await (early?.get(id) ?? fetchSource(choice)));
        // Slices are not saved, so a pack that has just been must not go on asking for them.
        else if (kind === "saved") await pack.complete();
        this.#kinds.set(id, kind);
      } catch (error) {
        failures.push({ kind, error });
      }
    }
    // One pack must not stop those that were saved to be relied on. The library says what it lacks.
    const fatal = failures.find(({ kind }) => !this.#kinds.size || kind !== "added");
    if (fatal && !this.#hasSaved()) throw fatal.error;
  }
}
