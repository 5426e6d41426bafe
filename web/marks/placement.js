/**
 * Making a mark on a page, and deciding which marks belong on one. Where a mark lies in another
 * edition is for Python to say: see paragraph_py/editions/mark_placer.py.
 */

import { engine } from "../engine/client.js";
import { loadPageContent } from "../content/page-content.js";
import { EXCERPT_ID_PREFIX } from "../site.js";
import { MAX_TEXT_LENGTH } from "./format.js";
import { groupBy } from "./names.js";
import { changeMarks, markedDocuments, marksWhere, newId, oldestFirst } from "./store.js";

/**
 * @import {Anchor, Place} from "./format.js"
 * @typedef {Pick<Mark, "kind" | "colour" | "rects" | "points" | "width" | "text" | "quote">} Fields
 * @typedef {Partial<Mark>} Change
 */

/** Marks that are sought in one call. Frames wait while it runs. */
const MARKS_PER_CALL = 10;
/** Pages of a file, at most, by whose marks it is recognised under another name. */
const MAX_SAMPLE_PAGES = 200;

/**
 * What each edition makes of each mark, by their ids. It is worked out and stored once a visit, or
 * two tabs with two editions would take turns for ever.
 * @type {Map<string, Change>}
 */
const changeCache = new Map();
/** @type {Map<string, boolean>} whether a marked file is an edition of the one in view */
const isEditionCache = new Map();
/** @type {Set<string>} names of documents that have nothing for a page, with that page */
const unrelated = new Set();
/** @type {Map<string, PageContent>} pages that have marks still to be anchored */
const unanchored = new Map();
/** @type {Promise<void>?} */
let anchoring = null;

/** @param {PageKey | PageContent} page */
const contentOf = async (page) => ("text" in page ? page : loadPageContent(page));

/** @param {PageKey} page */
const pageId = ({ pack, index }) => `${index} ${pack}`;

/** @param {Mark} mark @returns {Place} */
const originalPlace = (mark) => mark.anchor?.made ?? mark;

/** @param {Place} place @returns {Place} without whatever else a mark has */
function placeFields({ page, label, size, sha256, rects, points, width }) {
  return { page, label, size, sha256, rects, points, ...(width && { width }) };
}

/**
 * @param {"anchors" | "related" | "places"} method a method of Python's `Marking`
 * @param {PageKey} page
 * @param {Mark[] | Mark[][]} marks
 */
const queryEngine = (method, { pack, index }, marks) =>
  engine.call("queryMarks", { pack, index }, method, marks);

/**
 * @param {PageKey | PageContent} page a match will do
 * @param {Fields} fields
 * @returns {Promise<Mark>} not yet stored. It is anchored afterwards, so that no tap waits for that.
 */
export async function newMark(page, fields) {
  const created = new Date().toISOString();
  const content = await contentOf(page);
  const { document, title, label, size, sha256 } = content;
  // To a hundredth of a unit, which keeps files short.
  const points = fields.points?.map(
    (point) => /** @type {Point} */ (point.map((n) => Math.round(n * 100) / 100)),
  );
  const quote = fields.quote?.slice(0, MAX_TEXT_LENGTH);
  const place = { document, title, page: content.page, label, size, sha256 };
  unanchored.set(pageId(content), content);
  return { id: newId(), ...place, created, ...fields, points, quote };
}

/** @param {Mark} mark @param {PageContent} sheet */
const wasMadeOn = (mark, { sha256, page }) =>
  originalPlace(mark).sha256 === sha256 && originalPlace(mark).page === page;

/** @param {PageContent} content */
async function anchorPage(content) {
  const marks = (await marksWhere("sha256", content.sha256)).filter((mark) =>
    wasMadeOn(mark, content),
  );
  if (marks.every(({ anchor }) => anchor?.details)) return;
  /** @type {Record<string, Anchor>} */
  const anchors = await queryEngine("anchors", content, marks);
  await changeMarks(Object.entries(anchors).map(([id, anchor]) => [id, { anchor }]));
}

/** Anchor the marks that wait for it. What fails is tried again when its page is next seen. */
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
 * An export to another edition needs the anchors, which the latest marks may still be waiting for.
 * @param {Mark[]} marks of one document
 * @returns {Promise<Mark[]>}
 */
export async function withAnchors(marks) {
  await anchorMarks();
  const stored = await marksWhere("document", marks[0].document).catch(() => []);
  const anchors = new Map(stored.map(({ id, anchor }) => [id, anchor]));
  return marks.map((mark) => ({ ...mark, anchor: mark.anchor ?? anchors.get(mark.id) }));
}

/** @param {Mark} mark @param {PageContent} sheet */
const hasPlaceInEdition = (mark, { sha256 }) =>
  Boolean(sha256) && [mark, originalPlace(mark)].some((place) => place.sha256 === sha256);

/**
 * @param {Mark[]} marks of one document's name, and of other files than the page's
 * @param {PageContent} content
 * @returns {Promise<Mark[]>} those of files that are editions of the page's
 */
async function filterOtherEditions(marks, content) {
  /** @param {Mark} mark */
  const key = (mark) => JSON.stringify([mark.sha256, mark.document, content.pack, content.sha256]);
  // A "no" holds only for the pages around this one.
  const undecided = groupBy(marks, key).filter(
    ([mark]) => !isEditionCache.has(key(mark)) && !isEditionCache.has(key(mark) + content.index),
  );
  const samples = undecided.map((group) =>
    [...new Map(group.map((mark) => [mark.page, mark])).values()].slice(0, MAX_SAMPLE_PAGES),
  );
  /** @type {boolean[]} */
  const answers = undecided.length ? await queryEngine("related", content, samples) : [];
  answers.forEach((isEdition, i) =>
    isEditionCache.set(key(undecided[i][0]) + (isEdition ? "" : content.index), isEdition),
  );
  return marks.filter((mark) => isEditionCache.get(key(mark)));
}

/**
 * @param {PageContent} content
 * @returns {Promise<Mark[]>} the marks of every edition of its document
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
    // Pages that cannot be fetched now are asked for again next time.
    const related = await filterOtherEditions(others, content).catch(() => null);
    const group = [...marks.filter((mark) => hasPlaceInEdition(mark, content)), ...(related ?? [])];
    if (related && !group.length && name !== content.document) unrelated.add(key);
    for (const mark of group) found.set(mark.id, mark);
  }
  return [...found.values()];
}

/**
 * @param {Mark} mark
 * @param {(Place & Pick<Mark, "corrected">)?} place in the edition of `sheet`
 * @param {PageContent} sheet
 * @returns {Change} which keeps where the mark was made, so that moving loses nothing
 */
function moveChange(mark, place, { document, title, sha256 }) {
  // It keeps its title, since this may be another document with the same file name.
  if (!place) return { document, unplaced: sha256 };
  const anchor = mark.anchor && { ...mark.anchor, made: placeFields(originalPlace(mark)) };
  return { corrected: undefined, ...place, document, title, sha256, anchor, unplaced: undefined };
}

/**
 * A mark from another program may say nothing of its file or its words.
 * @param {Mark} mark
 * @param {PageContent} sheet
 */
const lacksContext = ({ sha256, anchor, quote }, { text }) =>
  !sha256 && !anchor && !(quote && text.words.length);

/**
 * @param {Mark} mark
 * @param {PageContent} content
 * @returns {Change | undefined} what the page's edition makes of it, unless that takes a search
 */
function changeWithoutSearch(mark, content) {
  const { document, sha256 } = content;
  if (mark.sha256 === sha256) return mark.unplaced ? { document, unplaced: undefined } : {};
  if (hasPlaceInEdition(mark, content))
    return moveChange(mark, placeFields(originalPlace(mark)), content);
  if (mark.unplaced === sha256) return {};
  if (!lacksContext(mark, content)) return undefined;
  const isSameSize = mark.size.every((side, i) => Math.abs(side - content.size[i]) < 1);
  return mark.page === content.page && isSameSize
    ? moveChange(mark, placeFields(mark), content)
    : {};
}

/**
 * Find each mark's place in the page's edition, and store it.
 * @param {Mark[]} marks
 * @param {PageContent} content
 * @returns {Promise<Mark[]>} as they are in that edition
 */
async function mapToEdition(marks, content) {
  // Only some of the document is at hand, so a mark that is not here may well be elsewhere.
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
    // A page that cannot be fetched now might have the better claim, so the marks wait.
    const places = await queryEngine("places", content, batch).catch(() => null);
    if (!places) break;
    batch.forEach((mark, i) => record(mark, moveChange(mark, places[i], content)));
  }
  // If storage is full the marks still show, and are sought again on the next visit.
  if (unsaved.size && !isPartial) await changeMarks(unsaved).catch(() => {});
  return marks.map((mark) =>
    mark.sha256 === content.sha256
      ? { ...mark, unplaced: undefined }
      : { ...mark, ...changeCache.get(key(mark)) },
  );
}

/**
 * The marks that belong on a page, each in its place there. All the marks of the document's other
 * editions are moved to this one, or are flagged as `unplaced`.
 * @param {PageKey | PageContent} page a match will do
 * @returns {Promise<Mark[]>} oldest first
 */
export async function marksOnPage(page) {
  const content = await contentOf(page);
  const all = await mapToEdition(await marksOfDocument(content), content);
  const marks = all.filter((mark) => mark.sha256 === content.sha256 && mark.page === content.page);
  if (marks.some(({ anchor }) => !anchor?.details)) unanchored.set(pageId(content), content);
  void anchorMarks();
  return oldestFirst(marks);
}
