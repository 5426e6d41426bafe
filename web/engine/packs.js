/** In the worker: starts Python, keeps its shelf of packs current, and fetches what it asks for. */

import { POINTS } from "../library/edition.js";
import { watchRecords } from "../library/records.js";
import { Problem } from "../problem.js";
import { runtimeFiles, startRuntime } from "../runtime.js";
import { fetchManifest, siteUrl } from "../site.js";
import { fetchFile, sizeOf, tally } from "./download.js";
import { Shelved } from "./shelved.js";
import { choosePacks, fetchSource, fileSource } from "./sources.js";

/** @import {Outline} from "../library/edition.js" */
/** @import {Progress, PythonEngine} from "./protocol.js" */
/** @import {Shelf, Source} from "./shelved.js" */
/** @import {Choice} from "./sources.js" */
/** @typedef {{pack: string, index: number}} PageOfPack */

/** After the first match, the page's own words and media have the network for this long. */
const COMPLETE_AFTER_MS = 1500;
/** Bytes of points that are fetched unasked, in all: those of about 15,000 pages. */
const MAX_COMPLETED = 32 << 20;
/** While it waits for the network, the worker shows this often that it is not hung. */
const PULSE_MS = 3000;
/** Enough of a sound or a video to tell its kind. */
const BEGINNING_BYTES = 1 << 20;

/** @type {import("../runtime.js").Pyodide} */
let python;
/** @type {Shelf} */
let shelf;
/** @type {Map<string, Shelved>} by id */
const shelved = new Map();
/** @type {Map<string, Choice>} those of the site and the library */
const chosen = new Map();
/** @type {Promise<unknown>} settles when every change to the shelf so far is made */
let changing = Promise.resolve();
/** @type {Promise<unknown>} the last that needed no host, and that a frame can therefore wait for */
let changingLocally = Promise.resolve();
/** @type {import("../site.js").Manifest} */
let manifest;
let triedAlone = "";
let pulse = () => {};
let completing = false;

/**
 * @template T
 * @param {() => Promise<T>} change
 */
function inTurn(change) {
  const turn = changing.then(change);
  changing = turn.catch(() => {});
  return turn;
}

/**
 * Word a Python error about a pack for the reader.
 * @param {unknown} error
 */
function packProblem(error) {
  const refusal = /\bparagraph_py\.errors\.\w+: (.*)\s*$/.exec(String(error));
  return refusal ? new Problem("pack", refusal[1]) : error;
}

/**
 * @param {string} id
 * @param {Source} source
 */
async function shelve(id, source) {
  unshelve(id);
  const pack = new Shelved(shelf, id, source);
  await pack.open().catch((error) => Promise.reject(packProblem(error)));
  shelved.set(id, pack);
  completing = false;
}

/** @param {string} id */
function unshelve(id) {
  shelved.get(id)?.remove();
  shelved.delete(id);
  chosen.delete(id);
}

/**
 * Make the shelf hold these packs.
 * @param {Choice[]} choices
 * @param {Map<string, Promise<Source>>} [early] by id, those whose download has begun
 */
async function stock(choices, early) {
  for (const id of chosen.keys()) if (!choices.some((choice) => choice.id === id)) unshelve(id);
  const failures = [];
  for (const choice of choices) {
    try {
      const { id } = choice;
      if (!shelved.has(id)) await shelve(id, await (early?.get(id) ?? fetchSource(choice)));
      // It has just been saved, and slices are not, so it must not go on asking for them.
      else if (chosen.get(id)?.kind !== choice.kind) await shelved.get(id)?.complete();
      chosen.set(id, choice);
    } catch (error) {
      failures.push({ choice, error });
    }
  }
  // One pack must not stop those that were saved to be relied on. The library says what it lacks.
  const fatal = failures.find(({ choice }) => !chosen.size || choice.kind === "online");
  if (fatal && !hasSaved()) throw fatal.error;
}

const hasSaved = () => [...chosen.values()].some(({ kind }) => kind !== "online");

/** Catch up with the library, and with the host. */
function restock() {
  return inTurn(async () => stock(await choosePacks((manifest = await fetchManifest()))));
}

function followLibrary() {
  const change = inTurn(async () => stock(await choosePacks(manifest)));
  changingLocally = change.catch(() => void restock().catch(() => {}));
}

/** @param {Promise<unknown>} promise */
async function waitFor(promise) {
  const timer = setInterval(pulse, PULSE_MS);
  await promise.finally(() => clearInterval(timer));
}

/**
 * @param {string} id
 * @param {string} section
 * @param {[number, number][]} stretches
 */
async function supply(id, section, stretches) {
  const pack = shelved.get(id);
  // The table of a pack that is being opened is never asked for, so this one has just gone.
  if (!pack) return;
  try {
    await pack.supply(section, stretches);
  } catch (error) {
    // The host may have a new edition in its place.
    await restock().catch(() => {});
    if (shelved.get(id) !== pack) return;
    // With no network, a pack that was not saved would make every frame fail.
    if (!(section === POINTS && hasSaved())) throw error;
    unshelve(id);
  }
}

/**
 * Run a call into Python that may need more of a pack.
 * @template T
 * @param {() => T} call
 * @returns {Promise<T>}
 */
export async function withData(call) {
  await waitFor(changingLocally);
  for (;;) {
    try {
      return call();
    } catch (error) {
      if (/** @type {{type?: string}} */ (error).type !== "AbsentError") throw packProblem(error);
    }
    /** @type {Parameters<typeof supply>[]} */
    const wanted = JSON.parse(shelf.take_wanted());
    await waitFor(Promise.all(wanted.map((each) => supply(...each))));
  }
}

/** A page was found, so scanning has begun: fetch the other points, and no frame need wait. */
export function matched() {
  if (completing) return;
  completing = true;
  const { connection } = /** @type {{connection?: {saveData: boolean}}} */ (navigator);
  if (connection?.saveData) return;
  setTimeout(async () => {
    let room = MAX_COMPLETED;
    for (const pack of [...shelved.values()]) {
      if (sizeOf(pack.points) > room) continue;
      room -= sizeOf(pack.points);
      // What fails here is fetched when it is needed.
      await pack.complete().catch(() => {});
    }
  }, COMPLETE_AFTER_MS);
}

/** @param {string} id */
function packOf(id) {
  const pack = shelved.get(id);
  if (!pack) throw new Problem("outdated", "that pack has been replaced or removed");
  return pack;
}

/**
 * Verify a pack's file.
 * @param {Blob} file
 * @param {string} name
 * @returns {Outline}
 */
function outline(file, name) {
  const reader = new FileReaderSync();
  /** @type {(start: number, stop: number) => Uint8Array} */
  const read = (start, stop) => new Uint8Array(reader.readAsArrayBuffer(file.slice(start, stop)));
  const packFile = python.pyimport("paragraph_py.browser.pack_file");
  try {
    return JSON.parse(packFile.outline(name, file.size, read));
  } catch (error) {
    throw packProblem(error);
  } finally {
    packFile.destroy();
  }
}

/**
 * What the page may ask for with `engine.call(name, ...args)`.
 * @type {Record<string, (...args: any[]) => unknown>}
 */
export const calls = {
  /** @param {PageOfPack} page */
  content: async ({ pack, index }) =>
    JSON.parse(await withData(() => shelf.content(packOf(pack).id, index))),

  /** @param {PageOfPack} page */
  print: async ({ pack, index }) =>
    JSON.parse(await withData(() => shelf.print(packOf(pack).id, index))),

  /**
   * @param {PageOfPack} page
   * @param {string} name
   */
  async media({ pack }, name) {
    const blob = (await packOf(pack).media(name)) ?? new Blob();
    // A picture's size, which must be checked, can come after any amount of metadata.
    const beginning = name.endsWith(".jpg") ? blob : blob.slice(0, BEGINNING_BYTES);
    const bytes = new Uint8Array(await beginning.arrayBuffer());
    const type = await withData(() => shelf.media_type(packOf(pack).id, name, bytes));
    return blob.slice(0, blob.size, type);
  },

  outline,

  /**
   * Scan a pack until it is dropped or the worker ends. It replaces any other of that id.
   * @param {string} id
   * @param {Blob} file
   * @param {{alone?: boolean}} [options] `alone` hides the other packs, and drops the last such one
   */
  tryPack: (id, file, { alone = true } = {}) =>
    inTurn(async () => {
      const source = await fileSource(id, file, outline(file, id), alone ? "alone" : "plain");
      await shelve(id, source);
      if (!alone) return;
      if (triedAlone !== id) unshelve(triedAlone);
      triedAlone = id;
    }),

  /** @param {string} id one given to `tryPack` */
  dropPack: (id) => inTurn(async () => unshelve(id)),
};

/**
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<PythonEngine>}
 */
export async function start(onProgress) {
  manifest = await fetchManifest();
  const choices = await choosePacks(manifest);
  const tables = choices.map(({ pack }) => ({ bytes: pack.startBytes }));
  const total = sizeOf([...runtimeFiles(manifest), ...tables]);
  const counter = tally(total, onProgress);
  pulse = () => onProgress({ loaded: total, total });

  // The tables arrive while Python starts. `stock` deals with any that fail.
  const early = new Map(choices.map((choice) => [choice.id, fetchSource(choice, counter)]));
  void Promise.allSettled(early.values());
  const { pyodide, delaunator } = await startRuntime(manifest, siteUrl("./"), (file) =>
    fetchFile(file, { onBytes: counter() }).catch((error) => {
      throw "latest" in manifest ? new Problem("evicted", file.url) : error;
    }),
  );
  python = pyodide;
  shelf = pyodide.pyimport("paragraph_py.browser.shelf").Shelf();

  watchRecords(followLibrary);
  addEventListener("online", () => restock().catch(() => {}));
  // Chosen again, since the library may have changed while nothing here was listening.
  await inTurn(async () => stock(await choosePacks(manifest), early));
  return pyodide.pyimport("paragraph_py.browser.engine").Engine(shelf, delaunator);
}
