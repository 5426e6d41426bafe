/** In the worker: starts Python with the packs' tables, and fetches whatever else it asks for. */

import { watchRecords } from "../storage/records.js";
import { Problem } from "../problem.js";
import { runtimeFiles, startRuntime } from "../runtime/start.js";
import { fetchManifest, savedManifest, searchNotice, siteUrl } from "../site.js";
import { fetchFile, sizeOf, tally } from "../packs/download.js";
import { packProblem } from "./shelved.js";
import { choosePacks, fetchSource, fileSource } from "./sources.js";
import { Stock } from "./stock.js";

/** @import {FindOptions, Progress, PythonEngine, Result} from "./protocol.js" */
/** @typedef {{pack: string, index: number}} PageOfPack */

/** While it waits for the network, the worker shows this often that it is not hung. */
const PULSE_MS = 3000;
/** Enough of a media file to tell its kind and size. */
const BEGINNING_BYTES = 1 << 20;

/** @type {import("../runtime/start.js").Pyodide} */
let python;
/** @type {import("./shelved.js").Shelf} */
let shelf;
/** @type {Stock} */
let stock;
let pulse = () => {};
let triedAlone = "";
/** @type {import("./remote.js").Remote | undefined} if the site has a search server */
let remote;
let notice = "";

/** @param {Promise<unknown>} promise */
async function waitFor(promise) {
  const timer = setInterval(pulse, PULSE_MS);
  await promise.finally(() => clearInterval(timer));
}

/**
 * Run a call into Python that may need more of a pack.
 * @template T
 * @param {() => T} call
 * @returns {Promise<T>}
 */
export async function withData(call) {
  await waitFor(stock.settled);
  for (;;) {
    try {
      return call();
    } catch (error) {
      if (/** @type {{type?: string}} */ (error).type !== "AbsentError") throw packProblem(error);
    }
    /** @type {Parameters<Stock["supply"]>[]} */
    const wanted = JSON.parse(shelf.take_wanted());
    await waitFor(Promise.all(wanted.map((each) => stock.supply(...each))));
    pulse(); // a hard photo may take many short rounds
  }
}

/**
 * Search a picture in the packs and, failing them, through the site's search server.
 * @param {() => Promise<Result>} read searches the packs
 * @param {FindOptions} options
 * @param {import("./pixels.js").Size} size of the picture that Python has
 */
export function findAnywhere(read, options, size) {
  // A second photo is likely to be one of many, each of which would wait for other points.
  if (!options.live) void stock.completeNow();
  return remote && !triedAlone ? remote.find(read, options, size) : read();
}

/** A page was found. Until now nothing was fetched that no frame had asked for. */
export function matched() {
  stock.complete();
}

/**
 * Verify a pack's file.
 * @param {Blob} file
 * @param {string} name
 * @returns {import("../packs/edition.js").Outline}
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
    JSON.parse(await withData(() => shelf.content(stock.get(pack).id, index))),

  /** @param {PageOfPack} page */
  print: async ({ pack, index }) =>
    JSON.parse(await withData(() => shelf.print(stock.get(pack).id, index))),

  /** @type {(page: PageOfPack, typed: string) => Promise<unknown>} */
  findText: async ({ pack, index }, typed) =>
    JSON.parse(await withData(() => shelf.find_text(stock.get(pack).id, index, typed))),

  /**
   * @param {PageOfPack} page
   * @param {string} question
   * @param {unknown} marks
   */
  async marks({ pack, index }, question, marks) {
    const text = JSON.stringify(marks);
    return JSON.parse(await withData(() => shelf.marks(stock.get(pack).id, index, question, text)));
  },

  /**
   * @param {PageOfPack} page
   * @param {string} name
   */
  async media({ pack }, name) {
    const blob = (await (remote?.media(pack, name) ?? stock.get(pack).media(name))) ?? new Blob();
    // A JPEG's size can come after any amount of metadata.
    const beginning = name.endsWith(".jpg") ? blob : blob.slice(0, BEGINNING_BYTES);
    const bytes = new Uint8Array(await beginning.arrayBuffer());
    const type = await withData(() => shelf.media_type(stock.get(pack).id, name, bytes));
    return blob.slice(0, blob.size, type);
  },

  outline,

  searchNotice: () => notice,

  /** Wait only a little longer for the search server's word on a photo. */
  hurry: () => remote?.hurry(),

  /**
   * Scan a pack until it is dropped or the worker ends. It replaces any other of that id.
   * @param {string} id
   * @param {Blob} file
   * @param {{alone?: boolean}} [options] `alone` hides the other packs, and drops the last such one
   */
  tryPack: (id, file, { alone = true } = {}) =>
    stock.inTurn(async () => {
      await stock.put(id, await fileSource(id, file, outline(file, id), alone ? "alone" : "plain"));
      if (!alone) return;
      if (triedAlone !== id) stock.remove(triedAlone);
      triedAlone = id;
    }),

  /** @param {string} id one given to `tryPack` */
  dropPack: (id) =>
    stock.inTurn(async () => {
      stock.remove(id);
      if (triedAlone === id) triedAlone = "";
    }),
};

/**
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<PythonEngine>}
 */
export async function start(onProgress) {
  // The page names the worker for its own version, and may have been open over an update.
  const fetching = fetchManifest();
  fetching.catch(() => {});
  // A saved copy can start while the host is still being asked what is new.
  const saved = await savedManifest();
  const manifest = saved ?? (await fetching);
  const choices = await choosePacks(manifest);
  const tables = choices.map(({ pack }) => ({ bytes: pack.startBytes }));
  const total = sizeOf([...runtimeFiles(manifest), ...tables]);
  const counter = tally(total, onProgress);
  pulse = () => onProgress({ loaded: total, total });

  // The tables arrive while Python starts. The stock deals with any that fail.
  const early = new Map(choices.map((choice) => [choice.id, fetchSource(choice, counter)]));
  void Promise.allSettled(early.values());
  const { pyodide, delaunator } = await startRuntime(manifest, siteUrl("./"), (file) =>
    fetchFile(file, { onBytes: counter() }).catch((error) => {
      throw saved ? new Problem("evicted", file.url) : error;
    }),
  );
  python = pyodide;
  shelf = pyodide.pyimport("paragraph_py.browser.shelf").Shelf();
  stock = new Stock(shelf, await fetching);
  watchRecords(() => stock.followLibrary());
  addEventListener("online", () => stock.followHost());
  await stock.fill(early);
  const engine = pyodide.pyimport("paragraph_py.browser.engine").Engine(shelf, delaunator);
  const current = await fetching;
  if (current.search) {
    const { Remote } = await import("./remote.js");
    const asker = pyodide.pyimport("paragraph_py.browser.remote").Asker(engine, shelf);
    remote = new Remote(siteUrl(current.search), asker, { calls, withData, pulse });
    notice = searchNotice(current);
  }
  return engine;
}
