/** In the worker: starts Python with the packs, and answers the page's questions about them. */

import { fetchFile, sizeOf, tally } from "../packs/download.js";
import { POINTS } from "../packs/edition.js";
import { fileSource, libraryPacks, readMedia } from "../packs/sources.js";
import { Problem } from "../problem.js";
import { runtimeFiles, startRuntime } from "../runtime/start.js";
import { fetchManifest, savedManifest, searchNotice, siteUrl } from "../site.js";
import { savedRecords, watchRecords } from "../storage/records.js";
import { notSavedHint } from "../strings/saving.js";
import { heartbeat, whileWaiting } from "../worker/serve.js";
import { Library } from "./library.js";
import { PackLoader, parseAnswer } from "./loader.js";
import { Remote } from "./remote.js";

/**
 * @import {FindOptions, PackRegistry, PythonEngine, Result} from "./protocol.js"
 * @typedef {{pack: string, index: number}} PageOfPack
 */

/** Enough of a media file to tell its kind and size. */
const BEGINNING_BYTES = 1 << 20;

/** @type {import("../runtime/start.js").Pyodide} */
let python;
/** @type {PythonEngine} */
let engine;
/** @type {PackRegistry} */
let registry;
/** @type {PackLoader} */
let loader;
/** @type {Library} */
let library;
/** @type {Remote | undefined} if the site has a search server */
let remote;
/** The id of the pack that hides all others, if any. */
let alone = "";
let notice = "";

/**
 * Make a call into Python, and again for as long as it lacks some of a pack's bytes.
 * @param {() => string} call
 * @returns {Promise<any>}
 */
async function withData(call) {
  await whileWaiting(library.local);
  for (;;) {
    const answer = parseAnswer(call());
    if (answer?.failure !== "absent") return answer;
    await whileWaiting(supply(answer));
    // A hard photo may take many short rounds.
    heartbeat();
  }
}

/**
 * Download the missing byte ranges. If that fails, see that Python no longer asks, or else reject.
 * @param {import("./loader.js").Absence} absence
 */
async function supply(absence) {
  const source = loader.sourceOf(absence.pack);
  await loader.supply(absence).catch(async (error) => {
    // The host may have a new edition in its place, or a new version of everything.
    await library.followHost().catch((why) => why.code === "outdated" && Promise.reject(why));
    if (!loader.isOpen(source)) return;
    // With no network, a pack that was not saved would make every frame fail for those that were.
    if (absence.section !== POINTS || !library.hasSaved) throw error;
    await library.markUnavailable(absence.pack, error);
  });
}

/**
 * @template T
 * @param {PageOfPack} page
 * @param {() => string} call
 * @returns {Promise<T>}
 */
const aboutPage = ({ pack }, call) => withData(() => (loader.sourceOf(pack), call()));

/**
 * Search the picture that Python has in the packs and, failing them, through a search server.
 * @param {FindOptions} options
 * @returns {Promise<Result>}
 */
export async function search(options) {
  if (!alone) await whileWaiting(library.usable());
  const read = () =>
    withData(() => engine.find(JSON.stringify({ ...options, loading: loader.isPrefetching })));
  const result = await (remote && !alone ? remote.find(read, options) : read());
  // Until a page is found, nothing is fetched that no frame has asked for.
  if (result.matches.length) void loader.prefetch();
  else library.retry();
  const [missing] = result.unknown && !alone ? library.unavailable : [];
  return missing ? { ...result, reason: notSavedHint(missing.pack) } : result;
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
    return parseAnswer(packFile.outline(name, file.size, read));
  } finally {
    packFile.destroy();
  }
}

/**
 * @param {string} id
 * @param {Blob} file
 * @param {import("./protocol.js").Standing} standing
 * @param {(name: string) => Promise<Blob>} [media] if the file does not hold them
 */
async function openFile(id, file, standing, media) {
  const source = { ...fileSource(id, file, outline(file, id).listing), media };
  loader.open(id, await PackLoader.preload(source), standing);
}

/** What the page may ask for with `engine.call(name, ...args)`. */
export const calls = {
  /** @param {PageOfPack} page */
  content: (page) => aboutPage(page, () => registry.content(page.pack, page.index)),

  /** @param {PageOfPack} page */
  print: (page) => aboutPage(page, () => registry.print(page.pack, page.index)),

  /** @type {(page: PageOfPack, typed: string) => Promise<unknown>} */
  findText: (page, typed) =>
    aboutPage(page, () => registry.find_text(page.pack, page.index, typed)),

  /** @type {(page: PageOfPack, question: string, marks: unknown) => Promise<unknown>} */
  marks: (page, question, marks) =>
    aboutPage(page, () => registry.marks(page.pack, page.index, question, JSON.stringify(marks))),

  /**
   * @param {PageOfPack} page
   * @param {string} name
   */
  async media(page, name) {
    const source = loader.sourceOf(page.pack);
    const blob = await (source.media?.(name) ?? readMedia(source, name));
    // A JPEG's size can come after any amount of metadata.
    const beginning = name.endsWith(".jpg") ? blob : blob.slice(0, BEGINNING_BYTES);
    const bytes = new Uint8Array(await beginning.arrayBuffer());
    /** @type {string} */
    const type = await aboutPage(page, () => registry.media_type(page.pack, name, bytes));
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
  async tryPack(id, file, { alone: hides = true } = {}) {
    await openFile(id, file, hides ? "alone" : "plain");
    if (!hides) return;
    if (alone !== id) loader.remove(alone);
    alone = id;
  },

  /** @param {string} id one given to `tryPack` */
  dropPack(id) {
    loader.remove(id);
    if (alone === id) alone = "";
  },
};

/**
 * @param {import("../site.js").Manifest} manifest
 * @param {import("../runtime/start.js").Download} download
 */
async function startPython(manifest, download) {
  const { pyodide, delaunator } = await startRuntime(manifest, siteUrl("./"), download);
  python = pyodide;
  registry = python.pyimport("paragraph_py.browser.registry").PackRegistry();
  engine = python.pyimport("paragraph_py.browser.engine").Engine(registry, delaunator);
  return (loader = new PackLoader(registry));
}

export async function start() {
  // The page names the worker for its own version, and may have been open over an update.
  const fetching = fetchManifest();
  fetching.catch(() => {});
  // A saved copy can start while the host is still being asked what is new.
  const [saved, records] = await Promise.all([savedManifest(), savedRecords()]);
  const first = saved ?? (await fetching);
  const packs = libraryPacks(first.packs, records.packs);
  const packBytes = packs.reduce((sum, { pack }) => sum + pack.startBytes, 0);
  const counter = tally(sizeOf(runtimeFiles(first)) + packBytes, heartbeat);
  const starting = startPython(first, (file) =>
    fetchFile(file, { onBytes: counter() }).catch((error) => {
      throw saved ? new Problem("evicted", file.url) : error;
    }),
  );
  library = new Library(starting, first);
  library.counter = counter;
  void library.update();
  await starting;
  const manifest = await fetching;
  watchRecords(() => library.update());
  addEventListener("online", () => library.followInBackground());
  if (manifest.latest === null) {
    // Even with none of the site's packs, a saved app can try the studio's, or add a reader's own.
    library.followInBackground();
    await library.local;
  } else {
    await library.update(manifest);
    await library.usable();
  }
  library.counter = () => () => {};
  if (manifest.search) {
    const queries = python.pyimport("paragraph_py.browser.remote").QueryMaker(engine, registry);
    remote = new Remote(siteUrl(manifest.search), queries, { openFile, withData, loader });
    notice = searchNotice(manifest);
  }
  return engine;
}
