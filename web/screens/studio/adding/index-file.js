/** One PDF or image to a pack of its own: a part. */

import { InputError } from "../../../documents/client.js";
import { create } from "../../../ui/dom.js";
import { knownPassword, withPassword } from "./passwords.js";
import { python, storedFile, StudioWorker } from "../python.js";
import { state, storage, update } from "../state/store.js";

/**
 * @import {Detail, Document, Source} from "../state/project.js"
 *
 * @typedef {{name: string, sha256: string, source: Source, disclosed?: boolean}} Input
 * @typedef {Input & {detail: Detail, text: boolean}} Job
 * @typedef {Omit<Document, keyof Input | "id" | "edits">} Indexed
 * @typedef {object} PageReader
 * @property {{pages: number, text: boolean, locked: boolean}} record Python's, of the document
 * @property {(worker: StudioWorker, index: number) => Promise<Uint8Array>} read gives a page
 */

/** A further worker takes seconds and 150 MB to start, which fewer pages than this do not repay. */
const PAGES_A_WORKER = 40;
const MOST_EXTRA_WORKERS = 2;
/** In gigabytes, where the browser tells. */
const MEMORY_FOR_EXTRA_WORKERS = 4;
/** A longer wait for a page is taken for a locked phone, and says nothing of the time left. */
const LONGEST_PAGE_MS = 10_000;

/** @type {Map<string, Indexed>} this visit's work, which Undo or a setting may call for again */
const finished = new Map();

/** @type {(job: Job) => Promise<PageReader>} */
async function openPdf(job) {
  const file = storedFile(job.source.id, job.name);
  const record = await withPassword(job, (password) =>
    python.ask("inputs:describe_pdf", file, password, job),
  );
  const password = knownPassword(job.sha256);
  return {
    record,
    read: (worker, index) =>
      worker.ask("inputs:index_pdf_page", file, password, index, job.detail, record.text),
  };
}

/**
 * Read the size from an image's header, so that an outsize one is never decoded.
 * @param {Blob} blob
 * @returns {Promise<[number, number][]>} for its one page
 */
async function measure(blob) {
  // With no type, a browser goes by the content, and never takes it for SVG.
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

/**
 * @param {string} name
 * @param {Source} source
 * @returns the file as documents/worker/image-decoder.js takes it
 */
export async function imageFile(name, { id, kind }) {
  return { id, name, kind, blob: await storedFile(id, name).blob() };
}

/** @type {(job: Job) => Promise<PageReader>} */
async function openImage(job) {
  const file = await imageFile(job.name, job.source);
  /** @type {(isDamaged: boolean) => (error: InputError) => Promise<any>} in Python's words */
  const refuse = (isDamaged) => (error) =>
    error.kind === "DecodingError"
      ? python.ask("inputs:refuse_image", job.name, isDamaged)
      : Promise.reject(error);
  const measuring =
    file.kind === "image" ? measure(file.blob) : python.run("pictures:sizes", [file]);
  const sizes = await measuring.catch(refuse(false));
  const record = await python.ask("inputs:describe_image", sizes, job);
  return {
    record,
    async read(worker, index) {
      const decoding = worker.run("pictures:grey", [file, index, record.decoded[index]]);
      const grey = await decoding.catch(refuse(true));
      return worker.ask("inputs:index_pixels", grey, sizes[index], job.detail);
    },
  };
}

/** @param {number} pages */
function countExtraWorkers(pages) {
  const { deviceMemory = Infinity } = /** @type {{deviceMemory?: number}} */ (navigator);
  if (deviceMemory < MEMORY_FOR_EXTRA_WORKERS) return 0;
  // Phones that do not tell their memory close a tab for less than three workers take.
  const most = matchMedia("(pointer: coarse)").matches ? 1 : MOST_EXTRA_WORKERS;
  const cores = navigator.hardwareConcurrency || 1;
  return Math.min(most, cores - 1, Math.floor(pages / PAGES_A_WORKER));
}

/**
 * Each worker takes the next page when it is free.
 * @param {PageReader} reader
 * @param {(done: number) => void} onPage may throw, to stop the work
 * @returns {Promise<Uint8Array[]>}
 */
function readPages({ record: { pages }, read }, onPage) {
  const extras = Array.from({ length: countExtraWorkers(pages) }, () => new StudioWorker());
  /** @type {Uint8Array[]} */
  const batches = [];
  let [next, done] = [0, 0];
  return new Promise((resolve, reject) => {
    /** @param {StudioWorker} worker */
    async function work(worker) {
      while (next < pages) {
        const index = next++;
        batches[index] = await read(worker, index);
        onPage(++done);
        if (done === pages) resolve(batches);
      }
    }
    work(python).catch(reject);
    // A further worker that cannot start is not missed.
    for (const extra of extras) extra.ready().then(() => work(extra).catch(reject), Boolean);
  }).finally(() => {
    next = pages;
    for (const extra of extras) extra.close();
  });
}

/**
 * Index a file by today's settings.
 * @param {Input} input
 * @param {number} otherPages that the studio has besides
 * @param {AbortSignal} signal
 * @returns {Promise<Indexed>}
 */
export async function indexFile({ name, sha256, source, disclosed = false }, otherPages, signal) {
  const { detail, text } = state.project;
  const key = JSON.stringify([source.id, detail, text, disclosed]);
  const known = finished.get(key);
  if (known) return known;
  const open = source.kind === "pdf" ? openPdf : openImage;
  const reader = await open({ name, sha256, source, disclosed, detail, text });
  const { record } = reader;
  await python.ask("packs:check_page_count", name, otherPages + record.pages);
  let [spentMs, reportedAt] = [0, performance.now()];
  /** @param {number} done */
  function report(done) {
    signal.throwIfAborted();
    spentMs += Math.min(performance.now() - reportedAt, LONGEST_PAGE_MS);
    reportedAt = performance.now();
    if (state.indexing) update({ indexing: { name, done, pages: record.pages, spentMs } });
  }
  report(0);
  const batches = await readPages(reader, report);
  const made = await python.askLong("packs:make_part", record, batches, detail);
  const part = await storage.put(new Blob([made.part]));
  const file = storedFile(part, name);
  const [{ pages, hasWords, reading }] = await python.askLong("packs:list_documents", file);
  const facts = { text: record.text, locked: record.locked, warning: made.warning };
  const indexed = { ...facts, pages, hasWords, reading, part, first: 0, detail };
  finished.set(key, indexed);
  return indexed;
}
