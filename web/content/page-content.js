/** All that the packs know of one page. */

import { engine } from "../engine/client.js";
import { safeHotspots } from "./actions.js";
import { PageText } from "./text.js";

/**
 * @typedef {{pack: string, index: number}} PageKey a match will do
 *
 * @typedef {object} PageInfo as browser/registry.py gives it
 * @property {string} document
 * @property {string} title the document's
 * @property {string} language the document's tag, or "" if it is not known
 * @property {string} sha256 the document's
 * @property {number} pages in the document
 * @property {number} page
 * @property {string} label
 * @property {Point} size
 * @property {boolean} earlier whether the page is kept from an earlier edition
 * @property {Point[]} points
 *
 * @typedef {object} PageLinks
 * @property {Hotspot[]} hotspots
 * @property {Record<number, string | undefined>} pageUrls of this page and of those that it refers
 *   to, by their numbers, if the site has the original
 *
 * @typedef {PageKey & PageInfo & PageLinks & {text: PageText}} PageContent
 */

/**
 * @param {PageKey} key
 * @returns {Promise<PageContent>}
 */
export async function loadPageContent({ pack, index }) {
  const [content, print] = /** @type {[PageLinks & {words: Word[]}, PageInfo]} */ (
    await Promise.all(["pageContent", "pageInfo"].map((name) => engine.call(name, { pack, index })))
  );
  const text = new PageText(content.words);
  const { pageUrls } = content;
  return { pack, index, ...print, text, pageUrls, hotspots: safeHotspots(content.hotspots) };
}

/**
 * @param {PageContent} sheet
 * @param {number} page of the same file
 * @returns {Promise<PageContent>} rejects if that page is not at hand, as few of an earlier edition's are
 */
export async function loadOtherPage(sheet, page) {
  const other = await loadPageContent({ pack: sheet.pack, index: sheet.index + page - sheet.page });
  if (other.sha256 === sheet.sha256 && other.page === page) return other;
  throw new RangeError(`Page ${page} is not in the pack.`);
}

/**
 * Python searches, with the code that finds a hotspot's quote: see content/text_search.py.
 * @param {PageKey} key
 * @param {string} query
 * @returns {Promise<WordRange[]>}
 */
export function findText({ pack, index }, query) {
  return engine.call("findText", { pack, index }, query);
}
