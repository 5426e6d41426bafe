/** One PDF or image to a pack of its own. */

import { create } from "../../ui/dom.js";
import { wantsText } from "./project.js";
import { Refusal } from "../../documents/client.js";

/**
 * @import {Bench} from "./bench.js"
 * @import {Detail, Source} from "./project.js"
 *
 * @typedef {object} Job
 * @property {string} name
 * @property {string} sha256
 * @property {Source} source
 * @property {Detail} detail
 * @property {boolean} text
 * @property {boolean} disclosed whether a PDF that needs a password may give its words and links
 * @property {AbortSignal} signal
 * @property {(pages: number) => Promise<void>} onOpen may refuse
 * @property {(done: number, pages: number) => void} onPage
 *
 * @typedef {{run: Uint8Array, fonts: string[]}} Indexed
 * @typedef {object} Reader
 * @property {{title: string, pages: number, labels: string[], unit: string, text: boolean,
 *   locked: boolean, withheld?: boolean}} record
 * @property {(bench: Bench, index: number) => Promise<Indexed>} index
 */

/** A further worker takes seconds and 150 MB to start, which fewer pages than this do not repay. */
const PAGES_FOR_HELP = 40;
const MOST_HELPERS = 2;
/** In gigabytes, where the browser tells. */
const MEMORY_FOR_HELP = 4;

/**
 * @param {Bench} bench
 * @param {Job} job
 * @param {import("./passwords.js").Passwords} passwords
 * @returns {Promise<Reader>}
 */
async function readPdf(bench, job, passwords) {
  const { name, sha256, source, detail, disclosed } = job;
  /** @type {(on: Bench, target: string, ...values: unknown[]) => Promise<any>} */
  const ask = (on, target, ...values) =>
    on.withFiles([{ id: source.id, name }], ([path]) => on.ask(target, path, ...values));
  const record = await passwords.using({ name, sha256 }, (password) =>
    ask(bench, "inputs:describe_pdf", password),
  );
  const password = passwords.known(sha256);
  const text = wantsText({ locked: record.locked, disclosed }, job);
  return {
    record: { ...record, text, withheld: job.text && !text },
    index: (on, index) => ask(on, "inputs:index_pdf_page", password, index, detail, text),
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
    throw new Refusal("", "DecodingError");
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/**
 * @param {Bench} bench
 * @param {Job} job
 * @returns {Promise<Reader>}
 */
async function readImage(bench, { name, source, detail, text }) {
  const file = await imageFile(bench, name, source);
  /** @type {(isDamaged: boolean) => (error: Refusal) => Promise<any>} in Python's words */
  const refuse = (isDamaged) => (error) =>
    error.kind === "DecodingError"
      ? bench.ask("inputs:refuse_image", name, isDamaged)
      : Promise.reject(error);
  const measuring =
    source.kind === "image" ? measure(file.blob) : bench.run("pictures:sizes", file);
  const sizes = await measuring.catch(refuse(false));
  const decoded = await bench.ask("inputs:decoding_sizes", name, sizes, detail);
  return {
    record: { title: "", pages: sizes.length, labels: [], unit: "px", text, locked: false },
    async index(on, index) {
      const grey = await on.run("pictures:grey", file, index, decoded[index]).catch(refuse(true));
      return on.ask("inputs:index_pixels", grey, decoded[index], sizes[index], detail);
    },
  };
}

/**
 * @param {Bench} bench
 * @param {string} name
 * @param {Source} source
 * @returns the file as worker/pictures.js takes it
 */
export async function imageFile(bench, name, { id, kind }) {
  return { id, name, kind, blob: await bench.blob(id, name) };
}

/** @param {number} pages */
function helpersFor(pages) {
  const { deviceMemory = Infinity } = /** @type {{deviceMemory?: number}} */ (navigator);
  // Phones that do not tell their memory close a tab for less than three workers take.
  const most = matchMedia("(pointer: coarse)").matches ? 1 : MOST_HELPERS;
  if (deviceMemory < MEMORY_FOR_HELP) return 0;
  return Math.min(
    most,
    (navigator.hardwareConcurrency || 1) - 1,
    Math.floor(pages / PAGES_FOR_HELP),
  );
}

/**
 * Each worker takes the next page when it is free.
 * @param {Bench} bench
 * @param {Reader} reader
 * @param {Job} job
 */
async function indexPages(bench, reader, { signal, onPage }) {
  const { pages } = reader.record;
  const helpers = Array.from({ length: helpersFor(pages) }, () => bench.another());
  /** @type {Indexed[]} */
  const indexed = [];
  let [next, done] = [0, 0];
  try {
    return await new Promise((resolve, reject) => {
      /** @param {Bench} on */
      async function work(on) {
        while (next < pages) {
          const index = next++;
          indexed[index] = await reader.index(on, index);
          signal.throwIfAborted();
          onPage(++done, pages);
          if (done === pages) resolve(indexed);
        }
      }
      work(bench).catch(reject);
      // A helper that cannot start is not missed.
      for (const helper of helpers) helper.ready().then(() => work(helper).catch(reject), Boolean);
    });
  } finally {
    next = pages;
    for (const helper of helpers) helper.close();
  }
}

/**
 * @param {Bench} bench
 * @param {Job} job
 * @param {import("./passwords.js").Passwords} passwords
 * @returns {Promise<{part: Blob, warning: string, text: boolean, locked: boolean}>}
 */
export async function indexFile(bench, job, passwords) {
  const { name, sha256, detail } = job;
  const read = job.source.kind === "pdf" ? readPdf : readImage;
  const reader = await read(bench, job, passwords);
  await job.onOpen(reader.record.pages);
  /** @type {Indexed[]} */
  const pages = await indexPages(bench, reader, job);
  const [runs, fonts] = [pages.map((page) => page.run), pages.map((page) => page.fonts)];
  const record = { ...reader.record, name, sha256 };
  const part = new Blob([await bench.askLong("packs:make_part", record, runs, detail)]);
  const warning = await bench.ask("inputs:font_warning", name, fonts);
  return { part, warning, text: record.text, locked: record.locked };
}
