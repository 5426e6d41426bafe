/** All that the packs know of one page. */

import { engine } from "../engine/engine.js";
import { safeHotspots } from "./actions.js";
import { PageText } from "./text.js";

/**
 * @typedef {{pack: string, index: number}} PageKey a match will do
 *
 * @typedef {object} Print as browser/registry.py gives it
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
 * @typedef {object} Content
 * @property {Hotspot[]} hotspots
 * @property {Record<number, string | undefined>} addresses of this page and of those that it refers
 *   to, by their numbers, if the site has the original
 *
 * @typedef {PageKey & Print & Content & {text: PageText}} Sheet
 */

/**
 * @param {PageKey} key
 * @returns {Promise<Sheet>}
 */
export async function loadSheet({ pack, index }) {
  const [content, print] = /** @type {[Content & {words: Word[]}, Print]} */ (
    await Promise.all(["content", "print"].map((name) => engine.call(name, { pack, index })))
  );
  const text = new PageText(content.words);
  const { addresses } = content;
  return { pack, index, ...print, text, addresses, hotspots: safeHotspots(content.hotspots) };
}

/**
 * @param {Sheet} sheet
 * @param {number} page of the same file
 * @returns {Promise<Sheet>} rejects if that page is not at hand, as few of an earlier edition's are
 */
export async function loadSibling(sheet, page) {
  const other = await loadSheet({ pack: sheet.pack, index: sheet.index + page - sheet.page });
  if (other.sha256 === sheet.sha256 && other.page === page) return other;
  throw new RangeError(`Page ${page} is not in the pack.`);
}

/**
 * Python searches, with the code that finds a hotspot's quote: see content/text_search.py.
 * @param {PageKey} key
 * @param {string} typed
 * @returns {Promise<WordRun[]>}
 */
export function findText({ pack, index }, typed) {
  return engine.call("findText", { pack, index }, typed);
}
