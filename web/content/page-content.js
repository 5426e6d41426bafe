/** Loads a page's details, words and hotspots from the engine's worker. */

import { engine } from "../engine/client.js";
import { safeHotspots } from "./actions.js";
import { PageText } from "./text.js";

/**
 * @typedef {{pack: string, index: number}} PageKey A `Match` is one too.
 *
 * @typedef {object} PageInfo as `PackRegistry.page_info` returns it
 * @property {string} document
 * @property {string} title the document's
 * @property {string} language the document's tag, or "" if it is not known
 * @property {string} sha256 the document's
 * @property {number} pages in the document
 * @property {number} page
 * @property {string} label
 * @property {Point} size
 * @property {boolean} earlier whether the page is kept from an earlier edition
 * @property {Point[]} points the centroids of its words
 *
 * @typedef {object} PageLinks
 * @property {Hotspot[]} hotspots
 * @property {Record<number, string | undefined>} pageUrls by page number, for this page and those
 *   that it refers to, if the site has the original
 *
 * @typedef {PageKey & PageInfo & PageLinks & {text: PageText}} PageContent
 */

/**
 * @param {PageKey} key
 * @returns {Promise<PageContent>}
 */
export async function loadPageContent({ pack, index }) {
  const [links, info] = /** @type {[PageLinks & {words: Word[]}, PageInfo]} */ (
    await Promise.all(["pageContent", "pageInfo"].map((name) => engine.call(name, { pack, index })))
  );
  const text = new PageText(links.words);
  const { pageUrls } = links;
  return { pack, index, ...info, text, pageUrls, hotspots: safeHotspots(links.hotspots) };
}

/**
 * Load another page of the same document. Rejects if the pack does not have it, as is usual for an
 * earlier edition.
 * @param {PageContent} content
 * @param {number} page its number
 * @returns {Promise<PageContent>}
 */
export async function loadOtherPage(content, page) {
  const other = await loadPageContent({
    pack: content.pack,
    index: content.index + page - content.page,
  });
  if (other.sha256 === content.sha256 && other.page === page) return other;
  throw new RangeError(`Page ${page} is not in the pack.`);
}

/**
 * Find a word or phrase on a page. Python searches, with the same code that finds a hotspot's
 * quote.
 * @param {PageKey} key
 * @param {string} query
 * @returns {Promise<WordRange[]>}
 */
export function findText({ pack, index }, query) {
  return engine.call("findText", { pack, index }, query);
}
