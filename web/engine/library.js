/** In the worker: keeps the packs that are open in step with the site and the library. */

import { libraryPacks, librarySource } from "../packs/sources.js";
import { Problem } from "../problem.js";
import { STALL_MS, explainOffline, fetchManifest } from "../site.js";
import { savedRecords } from "../storage/records.js";
import { PackLoader } from "./loader.js";

/**
 * @import {LibraryPack} from "../packs/sources.js"
 * @import {Manifest} from "../site.js"
 *
 * @typedef {object} Loading
 * @property {Promise<void>} settled never rejects
 * @property {boolean} [isOpen]
 * @property {unknown} [error] why the pack is unavailable
 *
 * @typedef {LibraryPack & Loading} Entry
 */

/** Between tries to get a pack of the site's that was out of reach, while no page is found. */
const RETRY_MS = 10_000;

export class Library {
  /** @type {Promise<unknown>} settles once each pack on the device is open, or has failed */
  local = Promise.resolve();
  /** @type {(() => (soFar: number) => void)} gives the `onBytes` of each file that is read */
  counter = () => () => {};
  /** @type {Map<string, Entry>} by id */
  #entries = new Map();
  /** @type {Promise<unknown>} the same as `local`, for the site's other packs too */
  #all = Promise.resolve();
  #askedAtMs = 0;
  #loader;
  #manifest;

  /**
   * @param {Promise<PackLoader>} loader packs are fetched while it starts
   * @param {Manifest} manifest
   */
  constructor(loader, manifest) {
    this.#loader = loader;
    this.#manifest = manifest;
  }

  /** The site's packs that are not saved, and could not be had from the host. */
  get unavailable() {
    return this.#failed().filter(({ kind }) => kind === "site");
  }

  /** Whether any pack is open that needs no host. */
  get hasSaved() {
    return [...this.#entries.values()].some(({ kind, isOpen }) => kind !== "site" && isOpen);
  }

  /**
   * Open the packs that are new or that failed before, and close those that have gone.
   * @param {Manifest} [manifest] a newer one
   */
  update(manifest = this.#manifest) {
    // A host that has not answered in time says nothing new.
    if (manifest.latest !== null) this.#manifest = manifest;
    const arranged = savedRecords().then(({ packs }) => this.#arrange(packs));
    /** @param {Entry[]} entries */
    const settle = (entries) => Promise.all(entries.map(({ settled }) => settled));
    this.local = arranged.then((entries) => settle(entries.filter(({ kind }) => kind !== "site")));
    return (this.#all = arranged.then(settle));
  }

  /**
   * Wait until there is enough to scan with, or reject with the reason why there is not. A pack on
   * the device is enough: no other may stop it or hold it up, and they join it when they can.
   */
  async usable() {
    await this.local;
    if (this.hasSaved) return;
    await this.#all;
    if (this.#fatal()) await this.update();
    const fatal = this.#fatal();
    if (!fatal) return;
    if (this.#manifest.latest === null) await explainOffline(fatal.error, "not-saved");
    throw fatal.error;
  }

  /**
   * Ask the host what it has now, and follow that. Rejects if it cannot be followed.
   * @param {number} [timeoutMs] see `fetchManifest`
   */
  async followHost(timeoutMs) {
    this.#askedAtMs = performance.now();
    await this.update(await fetchManifest(timeoutMs));
  }

  /** Follow the host, however slow it is, with nothing waiting for that. */
  followInBackground() {
    this.followHost(STALL_MS).catch(() => {});
  }

  /** Try again for the unavailable packs, unless that was done a moment ago. */
  retry() {
    const isDue = performance.now() > this.#askedAtMs + RETRY_MS;
    if (isDue && this.unavailable.length) this.followInBackground();
  }

  /**
   * Stop scanning a pack whose host has gone, until it is tried again.
   * @param {string} id
   * @param {unknown} error
   */
  async markUnavailable(id, error) {
    Object.assign(this.#entries.get(id) ?? {}, { isOpen: false, error });
    (await this.#loader).remove(id);
  }

  #failed() {
    return [...this.#entries.values()].filter(({ error }) => error);
  }

  /** A reader's own pack that is damaged does not stop the site's. The library names it. */
  #fatal() {
    const anyOpen = [...this.#entries.values()].some(({ isOpen }) => isOpen);
    return !this.hasSaved && this.#failed().find(({ kind }) => !(anyOpen && kind === "added"));
  }

  /** @param {import("../storage/records.js").PackRecord[]} records */
  #arrange(records) {
    // While a new version of the app waits, the host has only that version's packs.
    const wanted = libraryPacks((this.#manifest.latest ?? this.#manifest).packs, records);
    for (const id of this.#entries.keys()) {
      if (wanted.some((each) => each.id === id)) continue;
      this.#entries.delete(id);
      this.#loader.then((loader) => loader.remove(id)).catch(() => {});
    }
    return wanted.map((pack) => {
      const known = this.#entries.get(pack.id);
      // A pack that has just been saved is opened afresh, so that it asks for no more slices.
      if (known && !known.error && known.kind === pack.kind) return known;
      /** @type {Entry} */
      const entry = { ...pack, settled: Promise.resolve() };
      this.#entries.set(pack.id, entry);
      entry.settled = this.#open(entry).catch((error) => {
        entry.error = Problem.from(error, "start");
      });
      return entry;
    });
  }

  /** @param {Entry} entry */
  async #open(entry) {
    const preloaded = await PackLoader.preload(await librarySource(entry, () => this.counter()));
    const loader = await this.#loader;
    if (this.#entries.get(entry.id) !== entry) return;
    loader.open(entry.id, preloaded, entry.kind === "added" ? "preferred" : "plain");
    entry.isOpen = true;
  }
}
