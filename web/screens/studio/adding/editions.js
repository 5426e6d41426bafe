/** Keeping a document's hotspots when it is indexed again, replaced, or met again in a pack. */

import { editsOf, findDocument, mediaIn } from "../state/project.js";
import { attachedFiles, mediaBlob, partOf, python, storedFile } from "../python.js";
import { state, storage, until } from "../state/store.js";

/**
 * @import {Document, Hotspot, Unplaced} from "../state/project.js"
 *
 * @typedef {object} Succession
 * @property {Document} document the new version, with the old one's name and hotspots
 * @property {number[]} doubtful its pages on which words were corrected under a hotspot
 * @property {boolean} hasUnplaced whether more hotspots were set aside
 * @property {boolean} isOutdated whether it changes or drops any page
 */

/** A new file's words are compared with those of this many documents, the nearest in length. */
const MOST_COMPARED = 5;

/**
 * Work something out from a document, which the author may go on editing in the meantime.
 * @template T
 * @param {string | undefined} id
 * @param {(document: Document) => Promise<T>} work
 * @returns {Promise<T | undefined>} for the document as it is now, at a moment when no form is
 *   open, since that names its hotspot by place; nothing if the document is gone
 */
export async function upToDate(id, work) {
  for (let document; (document = findDocument(state.project, id));) {
    const result = await work(document);
    await until(() => !state.form);
    if (findDocument(state.project, id) === document) return result;
  }
  return undefined;
}

/**
 * Store the media of some hotspots, which may so far be only in a document's part.
 * @param {Document} document
 * @param {Unplaced[]} hotspots
 */
export async function keepMedia(document, hotspots) {
  for (const src of mediaIn(hotspots)) {
    if (!(await storage.get(src))) await storage.put(await mediaBlob(document, src), src);
  }
}

/**
 * Have Python make a document's new part from its present one and another.
 * @param {"replace_document" | "merge_copy"} target in paragraph_py/studio/versions.py
 * @param {Document} document
 * @param {Document} other
 * @param {boolean} keeps whether the document's earlier pages go into the new part
 * @returns {Promise<Record<string, any> & {changes?: Partial<Document>}>} Python's answer, and
 *   what the new part changes, if one was needed
 */
async function revise(target, document, other, keeps) {
  const { name, first } = document;
  const [edits, files] = [editsOf(document, first), await attachedFiles([document])];
  const own = { name, path: partOf(document), first, edits, files, keeps };
  const answer = await python.askLong(`versions:${target}`, own, partOf(other), other.first);
  if (!answer.part) return answer;
  const part = await storage.put(new Blob([answer.part]));
  const file = storedFile(part, name);
  const [{ pages, earlier }] = await python.askLong("packs:list_documents", file);
  /** @type {[number, Hotspot[]][]} */
  const authored = await python.askLong("hotspots:list_edited_pages", file);
  const changes = { part, first: 0, pages, earlier, edits: Object.fromEntries(authored) };
  return { ...answer, changes };
}

/**
 * Take a document's hotspots to its new version, or to the same file indexed again.
 * @param {Document} old
 * @param {Document} next
 * @returns {Promise<Succession>}
 */
export async function succeed(old, next) {
  // Pages that were only on offer stay so until there is a new version.
  const keeps = Boolean(old.keepsEarlier) || old.sha256 === next.sha256;
  const { changes, doubtful, unplaced, outdated } = await revise("replace_document", old, next, keeps);
  await keepMedia(old, unplaced);
  // A kept page may show a hotspot that was set aside before.
  const key = (/** @type {Unplaced} */ { title, actions }) => JSON.stringify([title, actions]);
  const known = new Set(old.unplaced?.map(key));
  const added = unplaced.filter((/** @type {Unplaced} */ each) => !known.has(key(each)));
  const document = {
    ...{ ...next, name: old.name, given: old.given, edits: {}, earlier: [], ...changes },
    // A page may have been changed to withdraw what it said, so the author chooses again.
    keepsEarlier: Boolean(old.keepsEarlier) && !outdated,
    unplaced: [...(old.unplaced ?? []), ...added],
  };
  return { document, doubtful, hasUnplaced: added.length > 0, isOutdated: outdated };
}

/**
 * @param {Document} document
 * @param {Document} copy the same pages in another pack
 * @returns {Promise<Partial<Document> | undefined>} what changes when it gains the copy's hotspots
 *   and earlier pages, and a title or a language that it lacks, if anything
 */
export async function merge(document, copy) {
  const [kept, brings] = [Boolean(document.keepsEarlier), Boolean(copy.earlier?.length)];
  // Pages that were only on offer must not be published along with the copy's.
  const { changes } = await revise("merge_copy", document, copy, kept || !brings);
  const gained = Object.entries(copy.given ?? {}).filter(
    ([name, value]) => value && !document.given?.[/** @type {"title" | "language"} */ (name)],
  );
  const given = { ...document.given, ...Object.fromEntries(gained) };
  if (changes) return { ...changes, given, keepsEarlier: kept || brings };
  return gained.length ? { given } : undefined;
}

/**
 * @param {Document} added
 * @returns {Promise<Document | undefined>} one from before with its name, or half of its words
 */
export async function findPredecessor(added) {
  const others = state.project.documents.filter(
    ({ batch, sha256 }) => batch !== added.batch && sha256 !== added.sha256,
  );
  const sameName = others.find(({ name }) => name === added.name);
  if (sameName || !added.hasWords) return sameName;
  const distance = (/** @type {Document} */ { pages }) =>
    Math.abs(Math.log2(pages.length / added.pages.length));
  const near = others
    .filter((each) => each.hasWords && distance(each) <= 1)
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MOST_COMPARED);
  if (!near.length) return undefined;
  const places = near.map((each) => ({ path: partOf(each), first: each.first }));
  return near[await python.askLong("versions:find_earlier_version", partOf(added), places)];
}
