/** In the worker: starts Python with the packs, and answers the page's questions about them. */

import { pause } from "../../awake-timer.js";
import { addressesAround } from "../../packs/page-urls.js";
import { fetchFile, sizeOf, tally } from "../../packs/download.js";
import { libraryPacks, readMedia } from "../../packs/sources.js";
import { Problem } from "../../problem.js";
import { runtimeFiles } from "../../runtime/start.js";
import { explainOffline, fetchManifest, savedManifest, searchHost, siteUrl } from "../../site.js";
import { savedRecords, watchRecords } from "../../storage/records.js";
import { packTitle } from "../../strings/formatting.js";
import { heartbeat, whileWaiting } from "../../worker/serve.js";
import { withHint } from "./reasons.js";
import * as library from "./open-packs.js";
import * as loader from "./pack-loader.js";
import { engine, outline, registry, startPython } from "./python.js";
import { Remote } from "./remote/remote-search.js";
import { flatten, scansToPdf } from "./scans.js";

/** Enough of a media file to tell its kind and size. */
const BEGINNING_BYTES = 1 << 20;
/** A photo's wait for the network, from when a video's frame begins to wait behind the photo. */
const HURRIED_MS = 1500;

/** @type {Remote | undefined} if the site has a search server */
let remote;
/** The id of the pack that hides all others, if any. */
let alone = "";
let host = "";
/** @type {SiteFile} */
let modelViewer;
/** @type {(value?: unknown) => void} says that a video's frame is waiting */
let hurry;
const untilHurried = () =>
  new Promise((resolve) => (hurry = resolve)).then(() => pause(HURRIED_MS));
let hurried = untilHurried();

/**
 * @template T
 * @param {PageKey} page
 * @param {() => string} call
 * @returns {Promise<T>}
 */
const aboutPage = ({ pack }, call) => library.withData(() => (loader.sourceOf(pack), call()));

/**
 * Search the picture that Python has in the packs and, failing them, through a search server.
 * @param {FindOptions} options
 * @returns {Promise<Result>}
 */
export async function search(options) {
  if (options.live) hurried = untilHurried();
  if (!alone) await whileWaiting(library.usable());
  const ask = () => engine.find(JSON.stringify({ ...options, loading: loader.isPrefetching }));
  const read = () => library.withData(ask);
  const find = () => (remote && !alone ? remote.find(read, options, hurried) : read());
  const coming = alone ? [] : library.missing().filter(({ hasFailed }) => !hasFailed);
  let result = await find();
  // A video's next frame will find those packs open, but a photo has only this answer.
  if (result.unknown && !options.live && coming.length) {
    await whileWaiting(Promise.race([library.settle(coming), hurried]));
    if (coming.some(({ isOpen }) => isOpen)) result = await find();
  }
  // Until a page is found, nothing is fetched that no frame has asked for.
  if (result.matches.length) void loader.prefetch();
  else library.retry();
  const [missing] = result.unknown && !alone ? library.missing() : [];
  if (!missing) return result;
  const key = missing.hasFailed ? "hint.packNotSaved" : "hint.packLoading";
  return withHint(result, key, packTitle(missing.pack));
}

/**
 * @param {PageKey} page
 * @param {Uint8Array} file
 * @param {string} type
 * @returns {Promise<Blob>} a model that is within the limits, and names no address
 */
async function checkedModel(page, file, type) {
  /** @type {BlobPart[]} */
  const parts = [];
  await aboutPage(page, () => registry.model(page.pack, file, (glb) => parts.push(glb.toJs())));
  return new Blob(parts, { type });
}

/** What the page may ask for with `engine.call(name, ...args)`. */
export const calls = {
  /**
   * A page's words and hotspots, and the `addresses` of it and of the pages that those lead to.
   * @param {PageKey} page
   */
  async content(page) {
    /** @type {{hotspots: {actions: {page?: number}[]}[]}} */
    const content = await aboutPage(page, () => registry.content(page.pack, page.index));
    const others = content.hotspots.flatMap(({ actions }) => actions.flatMap((a) => a.page ?? []));
    const { edition } = loader.sourceOf(page.pack);
    return { ...content, addresses: addressesAround(edition, page.index, others) };
  },

  /** @param {PageKey} page */
  print: (page) => aboutPage(page, () => registry.print(page.pack, page.index)),

  /** @type {(page: PageKey, typed: string) => Promise<unknown>} */
  findText: (page, typed) =>
    aboutPage(page, () => registry.find_text(page.pack, page.index, typed)),

  /** @type {(page: PageKey, question: string, marks: unknown) => Promise<unknown>} */
  marks: (page, question, marks) =>
    aboutPage(page, () => registry.marks(page.pack, page.index, question, JSON.stringify(marks))),

  /**
   * @param {PageKey} page
   * @param {string} name
   */
  async media(page, name) {
    const source = loader.sourceOf(page.pack);
    const blob = await (source.media?.(name) ?? readMedia(source, name));
    const isModel = name.endsWith(".glb");
    // A JPEG's size can come after any amount of metadata.
    const beginning = isModel || name.endsWith(".jpg") ? blob : blob.slice(0, BEGINNING_BYTES);
    const bytes = new Uint8Array(await beginning.arrayBuffer());
    /** @type {string} */
    const type = await aboutPage(page, () => registry.media_type(page.pack, name, bytes));
    return isModel ? checkedModel(page, bytes, type) : blob.slice(0, blob.size, type);
  },

  /** The gzipped script that shows models. As a tool, it is verified and kept once fetched. */
  modelViewer: () => fetchFile(modelViewer).catch((error) => explainOffline(error, "not-saved")),

  outline,
  flatten,
  scansToPdf,

  searchHost: () => host,

  /** Wait only a little longer for the network, over a photo. */
  hurry: () => hurry(),

  /**
   * Scan a pack until it is dropped or the worker ends. It replaces any other of that id.
   * @param {string} id
   * @param {Blob} file
   * @param {{alone?: boolean}} [options] `alone` hides the other packs, and drops the last such one
   */
  async tryPack(id, file, { alone: hides = true } = {}) {
    await loader.openFile(id, file, hides ? "alone" : "plain");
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

export async function start() {
  // The page names the worker for its own version, and may have been open over an update.
  const fetching = fetchManifest();
  fetching.catch(() => {});
  // A saved copy can start while the host is still being asked what is new.
  const [saved, records] = await Promise.all([savedManifest(), savedRecords()]);
  const first = saved ?? (await fetching);
  modelViewer = first.workshop.tools.models;
  const packs = libraryPacks(first.packs, records.packs);
  const packBytes = packs.reduce((sum, { pack }) => sum + pack.startBytes, 0);
  const counter = tally(sizeOf(runtimeFiles(first)) + packBytes, heartbeat);
  const starting = startPython(first, (file) =>
    fetchFile(file, { onBytes: counter() }).catch((error) => {
      throw saved ? new Problem("evicted", file.url) : error;
    }),
  );
  library.begin(first, { starting, counter });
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
  if (manifest.search) remote = new Remote(siteUrl(manifest.search));
  host = searchHost(manifest);
}
