/**
 * Finds the site's documents that have originals, and reads those files. None of it needs Python.
 */

import { resolvePageUrl, runsWithOriginals } from "../packs/page-urls.js";
import { libraryPacks, librarySource, readRange } from "../packs/sources.js";
import { Problem } from "../problem.js";
import { savedRecords } from "../storage/records.js";

/**
 * @typedef {object} DocumentLocation
 * @property {number} index of the document's first page in its pack
 * @property {string?} pack its id; null for an edition that the engine does not have open
 * @property {import("../packs/sources.js").PackSource} source
 *
 * @typedef {import("../packs/outdated-pages.js").PageRun & DocumentLocation} Document
 *
 * @typedef {object} OriginalFile
 * @property {string} type
 * @property {number} size in bytes
 * @property {(start: number, stop: number) => Promise<Uint8Array<ArrayBuffer>>} read
 * @property {() => Promise<Uint8Array>} readPageTree of a PDF; it may be empty
 */

export const PDF = "application/pdf";
/** An original up to this size is a single file of the site: see browser/layout.py. */
export const MAX_PIECE_BYTES = 4 << 20;
/** @type {Record<string, string>} by media type. None of these can run as a page. */
const SUFFIXES = {
  [PDF]: "pdf",
  "image/avif": "avif",
  "image/gif": "gif",
  "image/jpeg": "jpg",
  "image/png": "png",
  "image/webp": "webp",
};

export class OriginalsIndex {
  #manifest;
  #trackFile;
  /** @type {Map<string, Promise<Document[]>>} by pack */
  #documentsByPack = new Map();

  /**
   * @param {Manifest} manifest
   * @param {() => (bytesSoFar: number) => void} trackFile returns the `onBytes` for one more file
   */
  constructor(manifest, trackFile) {
    this.#manifest = manifest;
    this.#trackFile = trackFile;
  }

  /**
   * Find the page that a URL's fragment names. The editions that the scanner uses, which may be
   * saved ones, come before the host's newer ones.
   * @param {string} fragment
   */
  async find(fragment) {
    const offered = (this.#manifest.latest ?? this.#manifest).packs;
    const scanned = libraryPacks(offered, (await savedRecords()).packs);
    const newer = libraryPacks(offered, []).filter(({ id }) => scanned.every((s) => s.id !== id));
    const failures = [];
    for (const packs of [scanned, newer]) {
      const listing = packs.map((entry) => this.#listDocuments(entry, packs === scanned));
      // Offline, a pack that was not saved must not hide one that was.
      const outcomes = await Promise.allSettled(listing);
      const documents = outcomes.flatMap((each) => ("value" in each ? each.value : []));
      failures.push(...outcomes.flatMap((each) => ("reason" in each ? each.reason : [])));
      const found = resolvePageUrl(fragment, documents);
      if (found) return found;
    }
    throw failures[0] ?? new Problem("no-page");
  }

  /**
   * @param {import("../packs/sources.js").LibraryPack} entry
   * @param {boolean} isScanned
   */
  #listDocuments(entry, isScanned) {
    if (!entry.pack.originalBytes) return [];
    const [key, pack] = [`${entry.id} ${isScanned}`, isScanned ? entry.id : null];
    const documents =
      this.#documentsByPack.get(key) ??
      librarySource(entry, this.#trackFile).then((source) =>
        runsWithOriginals(source.edition).map((run) => ({ ...run, pack, source })),
      );
    this.#documentsByPack.set(key, documents);
    documents.catch(() => this.#documentsByPack.delete(key));
    return documents;
  }
}

/**
 * Return the file that holds a page: the document's PDF, or that page's image.
 * @param {Document} document
 * @param {number} page
 * @returns {OriginalFile}
 */
export function originalFile({ source, sha256, first }, page) {
  const { type = "", files = [] } = source.edition.originals.get(sha256) ?? {};
  const range = files[type === PDF ? 0 : page - first];
  if (!range || !Object.hasOwn(SUFFIXES, type)) throw new Problem("original", type);
  const [from, to] = range;
  const read = (/** @type {[number, number]} */ range) => readRange(source, "originals", range);
  return {
    type,
    size: to - from,
    read: (start, stop) => read([from + start, Math.min(from + stop, to)]),
    readPageTree: () => read(files[1] ?? [0, 0]),
  };
}

/**
 * Read a file into a Blob a piece at a time, since a browser may keep Blobs on disk.
 * @param {OriginalFile} file
 * @returns {Promise<Blob>}
 */
export async function readWholeFile({ type, size, read }) {
  const parts = [];
  for (let start = 0; start < size; start += MAX_PIECE_BYTES) {
    parts.push(new Blob([await read(start, start + MAX_PIECE_BYTES)]));
  }
  return new Blob(parts, { type });
}

/**
 * Return the name under which a page's file is downloaded. Its suffix follows the media type.
 * @param {Document} document
 * @param {number} page
 * @returns {string}
 */
export function fileName(document, page) {
  const { type } = originalFile(document, page);
  const stem = document.name.replace(/^.*\/|\.\w{1,5}$/g, "");
  const number = type !== PDF && document.digests.length > 1 ? `-${page}` : "";
  return `${stem}${number}.${SUFFIXES[type]}`;
}
