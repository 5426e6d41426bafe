/**
 * Edition mapping: keeps a document's hotspots when it is indexed again, replaced by a new edition,
 * or merged with its copy in a pack.
 */

import { attachedFiles, partFile, python, readMedia, storedFile } from "../python.js";
import { findDocument, hotspotMedia, pageEdits } from "../state/project.js";
import { state, storage, waitForState } from "../state/store.js";

/**
 * @import {Document, Hotspot, UnplacedHotspot} from "../state/project.js"
 *
 * @typedef {object} EditionMapping
 * @property {Document} document the new edition, with the old one's name and hotspots
 * @property {number[]} changedPages the indices of pages whose words changed under a hotspot
 * @property {boolean} hasUnplaced whether more hotspots were set aside
 * @property {boolean} isOutdated whether it changes or drops any page
 */

/** A new file's words are compared with those of this many documents, the nearest in length. */
const MAX_COMPARED = 5;

/**
 * Compute something from a document, and repeat that if the publisher edits the document meanwhile.
 * It returns only while no form is open, since a form refers to its hotspot by index.
 * @template T
 * @param {string | undefined} id
 * @param {(document: Document) => Promise<T>} work
 * @returns {Promise<T | undefined>} undefined if the document has been removed
 */
export async function withLatestDocument(id, work) {
  for (let document; (document = findDocument(state.project, id));) {
    const result = await work(document);
    await waitForState(() => !state.form);
    if (findDocument(state.project, id) === document) return result;
  }
  return undefined;
}

/**
 * Copy some hotspots' media into storage, if they are so far only in the document's part.
 * @param {Document} document
 * @param {UnplacedHotspot[]} hotspots
 */
export async function storeMedia(document, hotspots) {
  for (const src of hotspotMedia(hotspots)) {
    if (!(await storage.get(src))) await storage.put(await readMedia(document, src), src);
  }
}

/**
 * Have Python make a document's new part from its current part and another document's.
 * @param {"replace_document" | "merge_copy"} target in paragraph_py/studio/versions.py
 * @param {Document} document
 * @param {Document} other
 * @param {boolean} keeps whether the document's earlier pages go into the new part
 * @returns {Promise<Record<string, any> & {changes?: Partial<Document>}>} Python's answer, and
 *   the document's `changes` if a new part was needed
 */
async function rebuildPart(target, document, other, keeps) {
  const { name, first } = document;
  const [edits, files] = [pageEdits(document, first), await attachedFiles([document])];
  const current = { name, path: partFile(document), first, edits, files, keeps };
  const answer = await python.invokeLong(
    `versions:${target}`,
    current,
    partFile(other),
    other.first,
  );
  if (!answer.part) return answer;
  const part = await storage.put(new Blob([answer.part]));
  const file = storedFile(part, name);
  const [{ pages, earlier }] = await python.invokeLong("packs:list_documents", file);
  /** @type {[number, Hotspot[]][]} */
  const editedPages = await python.invokeLong("hotspots:list_edited_pages", file);
  const changes = { part, first: 0, pages, earlier, edits: Object.fromEntries(editedPages) };
  return { ...answer, changes };
}

/**
 * Map a document's hotspots to its new edition, or to the same file indexed again.
 * @param {Document} old
 * @param {Document} next
 * @returns {Promise<EditionMapping>}
 */
export async function mapToEdition(old, next) {
  // Earlier pages that the publisher has not chosen to keep stay on offer until the next edition.
  const keeps = Boolean(old.keepsEarlier) || old.sha256 === next.sha256;
  const result = await rebuildPart("replace_document", old, next, keeps);
  const { changes, doubtful, unplaced, outdated } = result;
  await storeMedia(old, unplaced);
  // A kept page may show a hotspot that was set aside before.
  const key = (/** @type {UnplacedHotspot} */ { title, actions }) =>
    JSON.stringify([title, actions]);
  const known = new Set(old.unplaced?.map(key));
  const added = unplaced.filter((/** @type {UnplacedHotspot} */ each) => !known.has(key(each)));
  const document = {
    ...{ ...next, name: old.name, given: old.given, edits: {}, earlier: [], ...changes },
    // A page may have been changed to withdraw what it said, so the publisher chooses again.
    keepsEarlier: Boolean(old.keepsEarlier) && !outdated,
    unplaced: [...(old.unplaced ?? []), ...added],
  };
  return { document, changedPages: doubtful, hasUnplaced: added.length > 0, isOutdated: outdated };
}

/**
 * Give a document its copy's hotspots and earlier pages, and any title or language that it lacks.
 * @param {Document} document
 * @param {Document} copy the same pages in another pack
 * @returns {Promise<Partial<Document> | undefined>} the changes to it, if any
 */
export async function mergeWithCopy(document, copy) {
  const keepsOwn = Boolean(document.keepsEarlier);
  const copyHasEarlier = Boolean(copy.earlier?.length);
  // Earlier pages that the publisher has not chosen to keep must not be published with the copy's.
  const { changes } = await rebuildPart("merge_copy", document, copy, keepsOwn || !copyHasEarlier);
  const missingOverrides = Object.entries(copy.given ?? {}).filter(
    ([name, value]) => value && !document.given?.[/** @type {"title" | "language"} */ (name)],
  );
  const given = { ...document.given, ...Object.fromEntries(missingOverrides) };
  if (changes) return { ...changes, given, keepsEarlier: keepsOwn || copyHasEarlier };
  return missingOverrides.length ? { given } : undefined;
}

/**
 * Find a document of which this one seems to be a new edition, by its name or half of its words.
 * @param {Document} added
 * @returns {Promise<Document | undefined>}
 */
export async function findPredecessor(added) {
  const others = state.project.documents.filter(
    ({ batch, sha256 }) => batch !== added.batch && sha256 !== added.sha256,
  );
  const sameName = others.find(({ name }) => name === added.name);
  if (sameName || !added.hasWords) return sameName;
  const distance = (/** @type {Document} */ { pages }) =>
    Math.abs(Math.log2(pages.length / added.pages.length));
  const candidates = others
    .filter((each) => each.hasWords && distance(each) <= 1)
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MAX_COMPARED);
  if (!candidates.length) return undefined;
  const parts = candidates.map((each) => ({ path: partFile(each), first: each.first }));
  const best = await python.invokeLong("versions:find_earlier_version", partFile(added), parts);
  return candidates[best];
}
