/** The worker's methods other than `find`. The page calls one with `engine.call(name, ...args)`. */

import { fetchFile } from "../../packs/download.js";
import { pageUrlsFor } from "../../packs/page-urls.js";
import { readMedia } from "../../packs/sources.js";
import { rethrowAsOffline } from "../../site.js";
import { callWithPackBytes } from "./open-packs.js";
import * as loader from "./pack-loader.js";
import { inspectPackFile, registry } from "./python.js";
import { flattenPages, scansToPdf } from "./scans.js";
import { startPhotoDeadline } from "./search.js";
import { modelViewerFile, searchServerHost } from "./start.js";

/** Enough of a media file to tell its type and its size in pixels. */
const MEDIA_HEADER_BYTES = 1 << 20;

/**
 * Make a call into Python about a page. Rejects as "outdated" if its pack has since been closed.
 * @template T
 * @param {PageKey} page
 * @param {() => string} call
 * @returns {Promise<T>}
 */
function callForPage({ pack }, call) {
  return callWithPackBytes(() => {
    loader.sourceOf(pack);
    return call();
  });
}

/**
 * Have Python check a 3D model against the limits, and rewrite it without any URL.
 * @param {PageKey} page
 * @param {Uint8Array} file
 * @param {string} type
 */
async function sanitiseModel(page, file, type) {
  /** @type {BlobPart[]} */
  const parts = [];
  await callForPage(page, () =>
    registry.sanitise_model(page.pack, file, (glb) => parts.push(glb.toJs())),
  );
  return new Blob(parts, { type });
}

export const requests = {
  /**
   * Return a page's words and hotspots, and the URLs of it and of the pages that it refers to.
   * @param {PageKey} page
   */
  async pageContent(page) {
    /** @type {{hotspots: {actions: {page?: number}[]}[]}} */
    const content = await callForPage(page, () => registry.page_content(page.pack, page.index));
    const actions = content.hotspots.flatMap((hotspot) => hotspot.actions);
    const referredPages = actions.flatMap((action) => action.page ?? []);
    const { edition } = loader.sourceOf(page.pack);
    return { ...content, pageUrls: pageUrlsFor(edition, page.index, referredPages) };
  },

  /** @param {PageKey} page */
  pageInfo: (page) => callForPage(page, () => registry.page_info(page.pack, page.index)),

  /** @type {(page: PageKey, query: string) => Promise<unknown>} */
  findText: (page, query) =>
    callForPage(page, () => registry.find_text(page.pack, page.index, query)),

  /** @type {(page: PageKey, method: string, marks: unknown) => Promise<unknown>} */
  queryMarks: (page, method, marks) =>
    callForPage(page, () =>
      registry.query_marks(page.pack, page.index, method, JSON.stringify(marks)),
    ),

  /**
   * Return a media file, once Python has checked that its content matches its name.
   * @param {PageKey} page
   * @param {string} name
   */
  async media(page, name) {
    const source = loader.sourceOf(page.pack);
    const blob = await (source.media?.(name) ?? readMedia(source, name));
    const isModel = name.endsWith(".glb");
    // A JPEG's size can come after any amount of metadata.
    const header = isModel || name.endsWith(".jpg") ? blob : blob.slice(0, MEDIA_HEADER_BYTES);
    const bytes = new Uint8Array(await header.arrayBuffer());
    /** @type {string} */
    const type = await callForPage(page, () => registry.media_type(page.pack, name, bytes));
    return isModel ? sanitiseModel(page, bytes, type) : blob.slice(0, blob.size, type);
  },

  /** Return the gzipped script that draws models. It is verified, and stored once fetched. */
  modelViewer: () =>
    fetchFile(modelViewerFile).catch((error) => rethrowAsOffline(error, "not-saved")),

  inspectPackFile,
  flattenPages,
  scansToPdf,

  searchHost: () => searchServerHost,

  /** Say that a video's frame is queued behind a photo, which must then stop waiting soon. */
  startPhotoDeadline: () => startPhotoDeadline(),

  /**
   * Scan only this pack file, in place of any that was tried before, until `dropPack`.
   * @param {string} id
   * @param {Blob} file
   */
  tryPack: (id, file) => loader.openFile(id, file, "alone"),

  /** @param {string} id one that was given to `tryPack` */
  dropPack: (id) => loader.remove(id),
};
