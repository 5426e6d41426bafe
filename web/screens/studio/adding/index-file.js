/** Index one PDF or image into a pack of its own, which is called a part. */

import { InputError } from "../../../documents/client.js";
import { create } from "../../../ui/dom.js";
import { imageFile, python, storedFile, StudioWorker } from "../python.js";
import { state, storage, update } from "../state/store.js";
import { knownPassword, withPassword } from "./passwords.js";

/**
 * @import {Detail, Document, Source} from "../state/project.js"
 *
 * @typedef {{name: string, sha256: string, source: Source, disclosed?: boolean}} InputFile
 * @typedef {InputFile & {detail: Detail, text: boolean}} IndexOptions
 * @typedef {Omit<Document, keyof InputFile | "id" | "edits">} IndexedFile
 * @typedef {object} PageIndexer
 * @property {{pages: number, text: boolean, locked: boolean}} record from Python
 * @property {(worker: StudioWorker, index: number) => Promise<Uint8Array>} indexPage indexes a page
 */

/** An extra worker takes seconds and 150 MB to start, which fewer pages than this do not repay. */
const PAGES_PER_EXTRA_WORKER = 40;
const MAX_EXTRA_WORKERS = 2;
/** The device's memory below which there are no extra workers, where the browser reports it. */
const MIN_MEMORY_GB = 4;
/**
 * A longer wait for a page probably means a locked phone, so only this much counts in the estimate.
 */
const MAX_PAGE_MS = 10_000;

/** @type {Map<string, IndexedFile>} this visit's results, which Undo or a setting may need again */
const indexedFiles = new Map();

/** @type {(options: IndexOptions) => Promise<PageIndexer>} */
async function openPdf(options) {
  const file = storedFile(options.source.id, options.name);
  const record = await withPassword(options, (password) =>
    python.invoke("inputs:describe_pdf", file, password, options),
  );
  const password = knownPassword(options.sha256);
  return {
    record,
    indexPage: (worker, index) =>
      worker.invoke("inputs:index_pdf_page", file, password, index, options.detail, record.text),
  };
}

/**
 * Read the size from an image's header, so that an outsize one is never decoded.
 * @param {Blob} blob
 * @returns {Promise<[number, number][]>} for its one page
 */
async function readImageSize(blob) {
  // With no type, a browser detects the format from the content, and never as SVG.
  const image = create("img", { src: URL.createObjectURL(blob.slice()) });
  try {
    await new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
    return [[image.naturalWidth, image.naturalHeight]];
  } catch {
    throw new InputError("", "DecodingError");
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/** @type {(options: IndexOptions) => Promise<PageIndexer>} */
async function openImage(options) {
  const file = await imageFile(options.name, options.source);
  /**
   * Return a handler that replaces a decoding error by Python's message for it.
   * @type {(isDamaged: boolean) => (error: InputError) => Promise<any>}
   */
  const explainDecodingError = (isDamaged) => (error) =>
    error.kind === "DecodingError"
      ? python.invoke("inputs:refuse_image", options.name, isDamaged)
      : Promise.reject(error);
  const measuring =
    file.kind === "image" ? readImageSize(file.blob) : python.run("images:pageSizes", [file]);
  const sizes = await measuring.catch(explainDecodingError(false));
  const record = await python.invoke("inputs:describe_image", sizes, options);
  return {
    record,
    async indexPage(worker, index) {
      const decoding = worker.run("images:decodeGrey", [file, index, record.decoded[index]]);
      const grey = await decoding.catch(explainDecodingError(true));
      return worker.invoke("inputs:index_pixels", grey, sizes[index], options.detail);
    },
  };
}

/** @param {number} pages */
function countExtraWorkers(pages) {
  const { deviceMemory = Infinity } = /** @type {{deviceMemory?: number}} */ (navigator);
  if (deviceMemory < MIN_MEMORY_GB) return 0;
  // Phones that do not report their memory may close a tab that has three workers.
  const limit = matchMedia("(pointer: coarse)").matches ? 1 : MAX_EXTRA_WORKERS;
  const cores = navigator.hardwareConcurrency || 1;
  return Math.min(limit, cores - 1, Math.floor(pages / PAGES_PER_EXTRA_WORKER));
}

/**
 * Index every page, and return the results in order. Each worker takes the next page when it is
 * free.
 * @param {PageIndexer} reader
 * @param {(done: number) => void} onPage may throw, to stop the work
 * @returns {Promise<Uint8Array[]>}
 */
function indexPages({ record: { pages }, indexPage }, onPage) {
  const extraWorkers = Array.from({ length: countExtraWorkers(pages) }, () => new StudioWorker());
  /** @type {Uint8Array[]} */
  const batches = [];
  let [next, done] = [0, 0];
  return new Promise((resolve, reject) => {
    /** @param {StudioWorker} worker */
    async function work(worker) {
      while (next < pages) {
        const index = next++;
        batches[index] = await indexPage(worker, index);
        onPage(++done);
        if (done === pages) resolve(batches);
      }
    }
    work(python).catch(reject);
    // If an extra worker cannot start, the others do its share.
    for (const extra of extraWorkers) extra.ready().then(() => work(extra).catch(reject), Boolean);
  }).finally(() => {
    next = pages;
    for (const extra of extraWorkers) extra.close();
  });
}

/**
 * Index a file with the current settings, and store its part.
 * @param {InputFile} input
 * @param {number} otherPages the number in the project's other documents
 * @param {AbortSignal} signal
 * @returns {Promise<IndexedFile>}
 */
export async function indexFile({ name, sha256, source, disclosed = false }, otherPages, signal) {
  const { detail, text } = state.project;
  const key = JSON.stringify([source.id, detail, text, disclosed]);
  const cached = indexedFiles.get(key);
  if (cached) return cached;
  const open = source.kind === "pdf" ? openPdf : openImage;
  const indexer = await open({ name, sha256, source, disclosed, detail, text });
  const { record } = indexer;
  await python.invoke("packs:check_page_count", name, otherPages + record.pages);
  let [spentMs, reportedAt] = [0, performance.now()];
  /** @param {number} done */
  function reportProgress(done) {
    signal.throwIfAborted();
    spentMs += Math.min(performance.now() - reportedAt, MAX_PAGE_MS);
    reportedAt = performance.now();
    if (state.indexing) update({ indexing: { name, done, pages: record.pages, spentMs } });
  }
  reportProgress(0);
  const batches = await indexPages(indexer, reportProgress);
  const built = await python.invokeLong("packs:make_part", record, batches, detail);
  const part = await storage.put(new Blob([built.part]));
  const file = storedFile(part, name);
  const [{ pages, hasWords, reading }] = await python.invokeLong("packs:list_documents", file);
  const facts = { text: record.text, locked: record.locked, warning: built.warning };
  const indexed = { ...facts, pages, hasWords, reading, part, first: 0, detail };
  indexedFiles.set(key, indexed);
  return indexed;
}
