/**
 * Creates and anchors marks, and decides which marks belong on a page. Python maps a mark to
 * another edition: see paragraph_py/editions/mark_placer.py.
 */

import { loadPageContent } from "../content/page-content.js";
import { pageId } from "../content/page-id.js";
import { engine } from "../engine/client.js";
import { EXCERPT_ID_PREFIX } from "../site.js";
import { MAX_TEXT_LENGTH } from "./format.js";
import { groupBy } from "./names.js";
import { changeMarks, markedDocuments, marksWhere, newId, oldestFirst } from "./store.js";

/**
 * @import {Anchor, Place} from "./format.js"
 * @typedef {Pick<Mark, "kind" | "colour" | "rects" | "points" | "width" | "text" | "quote">} Fields
 * @typedef {Partial<Mark>} Change
 */

/** Few, because frames wait while Python places them. */
const MARKS_PER_CALL = 10;
/** The most marked pages that are used to recognise a file under another name. */
const MAX_SAMPLE_PAGES = 200;

/**
 * The change that each edition makes to each mark. It is computed and stored only once in a visit,
 * or two tabs with different editions would keep moving the marks back and forth.
 * @type {Map<string, Change>}
 */
const changeCache = new Map();
/** @type {Map<string, boolean>} Whether a marked file is an edition of the one in view. */
const isEditionCache = new Map();
/** @type {Set<string>} Pairs of a page and the name of a document that has no marks for it. */
const unrelated = new Set();
/** @type {Map<string, PageContent>} The pages with marks that have no anchor yet. */
const unanchored = new Map();
/** @type {Promise<void>?} */
let anchoring = null;

/** @param {PageKey | PageContent} page */
const contentOf = async (page) => ("text" in page ? page : loadPageContent(page));

/** @param {Mark} mark @returns {Place} */
const originalPlace = (mark) => mark.anchor?.made ?? mark;

/**
 * Return only a mark's `Place` fields.
 * @param {Place} place
 * @returns {Place}
 */
function placeFields({ page, label, size, sha256, rects, points, width }) {
  return { page, label, size, sha256, rects, points, ...(width && { width }) };
}

/**
 * @param {"anchors" | "related" | "places"} method a method of Python's `MarkPlacer`
 * @param {PageKey} page
 * @param {Mark[] | Mark[][]} marks
 */
const queryEngine = (method, { pack, index }, marks) =>
  engine.call("queryMarks", { pack, index }, method, marks);

/**
 * Create a mark, without storing it. It is anchored later, so that no tap waits for that.
 * @param {PageKey | PageContent} page
 * @param {Fields} fields
 * @returns {Promise<Mark>}
 */
export async function newMark(page, fields) {
  const created = new Date().toISOString();
  const content = await contentOf(page);
  const { document, title, label, size, sha256 } = content;
  // Round to a hundredth of a unit, which keeps files small.
  const points = fields.points?.map(
    (point) => /** @type {Point} */ (point.map((n) => Math.round(n * 100) / 100)),
  );
  const quote = fields.quote?.slice(0, MAX_TEXT_LENGTH);
  const place = { document, title, page: content.page, label, size, sha256 };
  unanchored.set(pageId(content), content);
  return { id: newId(), ...place, created, ...fields, points, quote };
}

/** @param {Mark} mark @param {PageContent} content */
const wasMadeOn = (mark, { sha256, page }) =>
  originalPlace(mark).sha256 === sha256 && originalPlace(mark).page === page;

/**
 * Compute and store the anchors of the marks that were made on a page.
 * @param {PageContent} content
 */
async function anchorPage(content) {
  const marks = (await marksWhere("sha256", content.sha256)).filter((mark) =>
    wasMadeOn(mark, content),
  );
  if (marks.every(({ anchor }) => anchor?.details)) return;
  /** @type {Record<string, Anchor>} */
  const anchors = await queryEngine("anchors", content, marks);
  await changeMarks(Object.entries(anchors).map(([id, anchor]) => [id, { anchor }]));
}

/**
 * Anchor all the marks that lack an anchor. A page that fails is tried again when it is next seen.
 */
export function anchorMarks() {
  anchoring ??= (async () => {
    await Promise.resolve(); // so that `anchoring` is set before it is cleared
    for (const [key, content] of unanchored) {
      unanchored.delete(key);
      await anchorPage(content).catch(() => {});
    }
    anchoring = null;
  })();
  return anchoring;
}

/**
 * Return marks with their anchors, waiting for any that are pending. An export to another edition
 * needs them.
 * @param {Mark[]} marks of one document
 * @returns {Promise<Mark[]>}
 */
export async function withAnchors(marks) {
  await anchorMarks();
  const stored = await marksWhere("document", marks[0].document).catch(() => []);
  const anchors = new Map(stored.map(({ id, anchor }) => [id, anchor]));
  return marks.map((mark) => ({ ...mark, anchor: mark.anchor ?? anchors.get(mark.id) }));
}

/**
 * Whether a mark is now in, or was made in, the page's edition.
 * @param {Mark} mark
 * @param {PageContent} content
 */
const hasPlaceInEdition = (mark, { sha256 }) =>
  Boolean(sha256) && [mark, originalPlace(mark)].some((place) => place.sha256 === sha256);

/**
 * Return the marks whose files are other editions of the page's document.
 * @param {Mark[]} marks with one document name, and from other files than the page's
 * @param {PageContent} content
 * @returns {Promise<Mark[]>}
 */
async function filterOtherEditions(marks, content) {
  /** @param {Mark} mark */
  const key = (mark) => JSON.stringify([mark.sha256, mark.document, content.pack, content.sha256]);
  // A "no" is cached for this page only, since it rests on the pages around it.
  const undecided = groupBy(marks, key).filter(
    ([mark]) => !isEditionCache.has(key(mark)) && !isEditionCache.has(key(mark) + content.index),
  );
  const samples = undecided.map((group) =>
    [...new Map(group.map((mark) => [mark.page, mark])).values()].slice(0, MAX_SAMPLE_PAGES),
  );
  /** @type {boolean[]} */
  const areEditions = undecided.length ? await queryEngine("related", content, samples) : [];
  areEditions.forEach((isEdition, i) =>
    isEditionCache.set(key(undecided[i][0]) + (isEdition ? "" : content.index), isEdition),
  );
  return marks.filter((mark) => isEditionCache.get(key(mark)));
}

/**
 * Return the marks of every edition of a page's document.
 * @param {PageContent} content
 * @returns {Promise<Mark[]>}
 */
async function marksOfDocument(content) {
  const found = new Map(
    (await marksWhere("sha256", content.sha256)).map((mark) => [mark.id, mark]),
  );
  for (const name of await markedDocuments()) {
    const key = `${pageId(content)} ${name}`;
    if (unrelated.has(key)) continue;
    const marks = await marksWhere("document", name);
    const others = marks.filter((mark) => !hasPlaceInEdition(mark, content));
    // If the pages cannot be fetched now, this is tried again next time.
    const related = await filterOtherEditions(others, content).catch(() => null);
    const group = [...marks.filter((mark) => hasPlaceInEdition(mark, content)), ...(related ?? [])];
    if (related && !group.length && name !== content.document) unrelated.add(key);
    for (const mark of group) found.set(mark.id, mark);
  }
  return [...found.values()];
}

/**
 * Return the change that moves a mark to the page's edition. It keeps the original place, so that
 * moving loses nothing.
 * @param {Mark} mark
 * @param {(Place & Pick<Mark, "corrected">)?} place in that edition, or null if there is none
 * @param {PageContent} content
 * @returns {Change}
 */
function moveChange(mark, place, { document, title, sha256 }) {
  // The title is kept, since this may be another document with the same file name.
  if (!place) return { document, unplaced: sha256 };
  const anchor = mark.anchor && { ...mark.anchor, made: placeFields(originalPlace(mark)) };
  return { corrected: undefined, ...place, document, title, sha256, anchor, unplaced: undefined };
}

/**
 * Whether a mark has nothing to find its place by, as may happen with one from another program.
 * @param {Mark} mark
 * @param {PageContent} content
 */
const lacksContext = ({ sha256, anchor, quote }, { text }) =>
  !sha256 && !anchor && !(quote && text.words.length);

/**
 * Return a mark's change for the page's edition, or undefined if Python has to search for it.
 * @param {Mark} mark
 * @param {PageContent} content
 * @returns {Change | undefined}
 */
function changeWithoutSearch(mark, content) {
  const { document, sha256 } = content;
  if (mark.sha256 === sha256) return mark.unplaced ? { document, unplaced: undefined } : {};
  if (hasPlaceInEdition(mark, content)) {
    return moveChange(mark, placeFields(originalPlace(mark)), content);
  }
  if (mark.unplaced === sha256) return {};
  if (!lacksContext(mark, content)) return undefined;
  const isSameSize = mark.size.every((side, i) => Math.abs(side - content.size[i]) < 1);
  return mark.page === content.page && isSameSize
    ? moveChange(mark, placeFields(mark), content)
    : {};
}

/**
 * Find each mark's place in the page's edition, store it, and return the updated marks.
 * @param {Mark[]} marks
 * @param {PageContent} content
 * @returns {Promise<Mark[]>}
 */
async function mapToEdition(marks, content) {
  // With only part of the document, a mark that is not found may be on a page that is missing.
  const isPartial = content.earlier || content.pack.startsWith(EXCERPT_ID_PREFIX);
  const key = (/** @type {Mark} */ { id }) =>
    `${id} ${content.sha256} ${isPartial && pageId(content)}`;
  /** @type {Map<string, Change>} */
  const unsaved = new Map();
  /** @type {(mark: Mark, change: Change) => void} */
  const record = (mark, change) => {
    if (!Object.keys(change).length) return;
    if (!changeCache.has(key(mark))) unsaved.set(mark.id, change);
    changeCache.set(key(mark), change);
  };
  const toSearch = marks.filter((mark) => {
    const change = changeWithoutSearch(mark, content);
    if (change) record(mark, change);
    return !change && !changeCache.has(key(mark));
  });
  toSearch.sort((a, b) => a.page - b.page);
  for (let start = 0; start < toSearch.length; start += MARKS_PER_CALL) {
    const batch = toSearch.slice(start, start + MARKS_PER_CALL);
    // A page that cannot be fetched now might be the right one, so leave these marks for later.
    const places = await queryEngine("places", content, batch).catch(() => null);
    if (!places) break;
    batch.forEach((mark, i) => record(mark, moveChange(mark, places[i], content)));
  }
  // If storage is full the marks are still shown, and are placed again on the next visit.
  if (unsaved.size && !isPartial) await changeMarks(unsaved).catch(() => {});
  return marks.map((mark) =>
    mark.sha256 === content.sha256
      ? { ...mark, unplaced: undefined }
      : { ...mark, ...changeCache.get(key(mark)) },
  );
}

/**
 * Return the marks on a page, oldest first. On the way, all marks of the document's other editions
 * are moved to this one, or are flagged as `unplaced`.
 * @param {PageKey | PageContent} page
 * @returns {Promise<Mark[]>}
 */
export async function marksOnPage(page) {
  const content = await contentOf(page);
  const all = await mapToEdition(await marksOfDocument(content), content);
  const marks = all.filter((mark) => mark.sha256 === content.sha256 && mark.page === content.page);
  if (marks.some(({ anchor }) => !anchor?.details)) unanchored.set(pageId(content), content);
  void anchorMarks();
  return oldestFirst(marks);
}
