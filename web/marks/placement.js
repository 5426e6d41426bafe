/**
 * Making a mark on a page, and deciding which marks belong on one. Where a mark lies in another
 * edition is for Python to say: see paragraph_py/editions/marking.py.
 */

import { engine } from "../engine/client.js";
import { loadSheet } from "../content/page-content.js";
import { EXCERPT } from "../site.js";
import { MOST_CHARACTERS } from "./format.js";
import { groupBy } from "./names.js";
import { changeMarks, markedDocuments, marksWith, newId, oldestFirst } from "./store.js";

/**
 * @import {Anchor, Place} from "./format.js"
 * @typedef {Pick<Mark, "kind" | "colour" | "rects" | "points" | "width" | "text" | "quote">} Fields
 * @typedef {Partial<Mark>} Change
 */

/** Marks that are sought in one call. Frames wait while it runs. */
const BATCH = 10;
/** Pages of a file, at most, by whose marks it is recognised under another name. */
const SAMPLES = 200;

/**
 * What each edition makes of each mark, by their ids. It is worked out and stored once a visit, or
 * two tabs with two editions would take turns for ever.
 * @type {Map<string, Change>}
 */
const changes = new Map();
/** @type {Map<string, boolean>} whether a marked file is an edition of the one in view */
const relations = new Map();
/** @type {Set<string>} names of documents that have nothing for a page, with that page */
const unrelated = new Set();
/** @type {Map<string, Sheet>} pages that have marks still to be anchored */
const unanchored = new Map();
/** @type {Promise<void>?} */
let anchoring = null;

/** @param {PageKey | Sheet} page */
const sheetOf = async (page) => ("text" in page ? page : loadSheet(page));

/** @param {PageKey} page */
const keyOf = ({ pack, index }) => `${index} ${pack}`;

/** @param {Mark} mark @returns {Place} */
const madeAt = (mark) => mark.anchor?.made ?? mark;

/** @param {Place} place @returns {Place} without whatever else a mark has */
function placeOf({ page, label, size, sha256, rects, points, width }) {
  return { page, label, size, sha256, rects, points, ...(width && { width }) };
}

/**
 * @param {"anchors" | "related" | "places"} question a method of Python's `Marking`
 * @param {PageKey} page
 * @param {Mark[] | Mark[][]} marks
 */
const ask = (question, { pack, index }, marks) =>
  engine.call("marks", { pack, index }, question, marks);

/**
 * @param {PageKey | Sheet} page a match will do
 * @param {Fields} fields
 * @returns {Promise<Mark>} not yet stored. It is anchored afterwards, so that no tap waits for that.
 */
export async function newMark(page, fields) {
  const created = new Date().toISOString();
  const sheet = await sheetOf(page);
  const { document, title, label, size, sha256 } = sheet;
  // To a hundredth of a unit, which keeps files short.
  const points = fields.points?.map(
    (point) => /** @type {Point} */ (point.map((n) => Math.round(n * 100) / 100)),
  );
  const quote = fields.quote?.slice(0, MOST_CHARACTERS);
  const place = { document, title, page: sheet.page, label, size, sha256 };
  unanchored.set(keyOf(sheet), sheet);
  return { id: newId(), ...place, created, ...fields, points, quote };
}

/** @param {Mark} mark @param {Sheet} sheet */
const wasMadeOn = (mark, { sha256, page }) =>
  madeAt(mark).sha256 === sha256 && madeAt(mark).page === page;

/** @param {Sheet} sheet */
async function anchorPage(sheet) {
  const marks = (await marksWith("sha256", sheet.sha256)).filter((mark) => wasMadeOn(mark, sheet));
  if (marks.every(({ anchor }) => anchor?.details)) return;
  /** @type {Record<string, Anchor>} */
  const anchors = await ask("anchors", sheet, marks);
  await changeMarks(Object.entries(anchors).map(([id, anchor]) => [id, { anchor }]));
}

/** Anchor the marks that wait for it. What fails is tried again when its page is next seen. */
export function anchorMarks() {
  anchoring ??= (async () => {
    await Promise.resolve(); // so that `anchoring` is set before it is cleared
    for (const [key, sheet] of unanchored) {
      unanchored.delete(key);
      await anchorPage(sheet).catch(() => {});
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
  const stored = await marksWith("document", marks[0].document).catch(() => []);
  const anchors = new Map(stored.map(({ id, anchor }) => [id, anchor]));
  return marks.map((mark) => ({ ...mark, anchor: mark.anchor ?? anchors.get(mark.id) }));
}

/** @param {Mark} mark @param {Sheet} sheet */
const isKnownTo = (mark, { sha256 }) =>
  Boolean(sha256) && [mark, madeAt(mark)].some((place) => place.sha256 === sha256);

/**
 * @param {Mark[]} marks of one document's name, and of other files than the page's
 * @param {Sheet} sheet
 * @returns {Promise<Mark[]>} those of files that are editions of the page's
 */
async function ofOtherEditions(marks, sheet) {
  /** @param {Mark} mark */
  const key = (mark) => JSON.stringify([mark.sha256, mark.document, sheet.pack, sheet.sha256]);
  // A "no" holds only for the pages around this one.
  const open = groupBy(marks, key).filter(
    ([mark]) => !relations.has(key(mark)) && !relations.has(key(mark) + sheet.index),
  );
  const samples = open.map((own) =>
    [...new Map(own.map((mark) => [mark.page, mark])).values()].slice(0, SAMPLES),
  );
  /** @type {boolean[]} */
  const answers = open.length ? await ask("related", sheet, samples) : [];
  answers.forEach((isSo, i) => relations.set(key(open[i][0]) + (isSo ? "" : sheet.index), isSo));
  return marks.filter((mark) => relations.get(key(mark)));
}

/**
 * @param {Sheet} sheet
 * @returns {Promise<Mark[]>} the marks of every edition of its document
 */
async function marksOfDocument(sheet) {
  const found = new Map((await marksWith("sha256", sheet.sha256)).map((mark) => [mark.id, mark]));
  for (const name of await markedDocuments()) {
    const key = `${keyOf(sheet)} ${name}`;
    if (unrelated.has(key)) continue;
    const marks = await marksWith("document", name);
    const others = marks.filter((mark) => !isKnownTo(mark, sheet));
    // Pages that cannot be fetched now are asked for again next time.
    const related = await ofOtherEditions(others, sheet).catch(() => null);
    const own = [...marks.filter((mark) => isKnownTo(mark, sheet)), ...(related ?? [])];
    if (related && !own.length && name !== sheet.document) unrelated.add(key);
    for (const mark of own) found.set(mark.id, mark);
  }
  return [...found.values()];
}

/**
 * @param {Mark} mark
 * @param {(Place & Pick<Mark, "corrected">)?} place in the edition of `sheet`
 * @param {Sheet} sheet
 * @returns {Change} which keeps where the mark was made, so that moving loses nothing
 */
function moveTo(mark, place, { document, title, sha256 }) {
  // It keeps its title, since this may be another document with the same file name.
  if (!place) return { document, unplaced: sha256 };
  const anchor = mark.anchor && { ...mark.anchor, made: placeOf(madeAt(mark)) };
  return { corrected: undefined, ...place, document, title, sha256, anchor, unplaced: undefined };
}

/**
 * A mark from another program may say nothing of its file or its words.
 * @param {Mark} mark
 * @param {Sheet} sheet
 */
const isBare = ({ sha256, anchor, quote }, { text }) =>
  !sha256 && !anchor && !(quote && text.words.length);

/**
 * @param {Mark} mark
 * @param {Sheet} sheet
 * @returns {Change | undefined} what the page's edition makes of it, unless that takes a search
 */
function withoutSearch(mark, sheet) {
  const { document, sha256 } = sheet;
  if (mark.sha256 === sha256) return mark.unplaced ? { document, unplaced: undefined } : {};
  if (isKnownTo(mark, sheet)) return moveTo(mark, placeOf(madeAt(mark)), sheet);
  if (mark.unplaced === sha256) return {};
  if (!isBare(mark, sheet)) return undefined;
  const isSameSize = mark.size.every((side, i) => Math.abs(side - sheet.size[i]) < 1);
  return mark.page === sheet.page && isSameSize ? moveTo(mark, placeOf(mark), sheet) : {};
}

/**
 * Find each mark's place in the page's edition, and store it.
 * @param {Mark[]} marks
 * @param {Sheet} sheet
 * @returns {Promise<Mark[]>} as they are in that edition
 */
async function inEdition(marks, sheet) {
  // Only some of the document is at hand, so a mark that is not here may well be elsewhere.
  const isPart = sheet.earlier || sheet.pack.startsWith(EXCERPT);
  const key = (/** @type {Mark} */ { id }) => `${id} ${sheet.sha256} ${isPart && keyOf(sheet)}`;
  /** @type {Map<string, Change>} */
  const fresh = new Map();
  /** @type {(mark: Mark, change: Change) => void} */
  const note = (mark, change) => {
    if (!Object.keys(change).length) return;
    if (!changes.has(key(mark))) fresh.set(mark.id, change);
    changes.set(key(mark), change);
  };
  const sought = marks.filter((mark) => {
    const change = withoutSearch(mark, sheet);
    if (change) note(mark, change);
    return !change && !changes.has(key(mark));
  });
  sought.sort((a, b) => a.page - b.page);
  for (let start = 0; start < sought.length; start += BATCH) {
    const batch = sought.slice(start, start + BATCH);
    // A page that cannot be fetched now might have the better claim, so the marks wait.
    const places = await ask("places", sheet, batch).catch(() => null);
    if (!places) break;
    batch.forEach((mark, i) => note(mark, moveTo(mark, places[i], sheet)));
  }
  // If storage is full the marks still show, and are sought again on the next visit.
  if (fresh.size && !isPart) await changeMarks(fresh).catch(() => {});
  return marks.map((mark) =>
    mark.sha256 === sheet.sha256
      ? { ...mark, unplaced: undefined }
      : { ...mark, ...changes.get(key(mark)) },
  );
}

/**
 * The marks that belong on a page, each in its place there. All the marks of the document's other
 * editions are moved to this one, or are flagged as `unplaced`.
 * @param {PageKey | Sheet} page a match will do
 * @returns {Promise<Mark[]>} oldest first
 */
export async function marksOn(page) {
  const sheet = await sheetOf(page);
  const all = await inEdition(await marksOfDocument(sheet), sheet);
  const marks = all.filter((mark) => mark.sha256 === sheet.sha256 && mark.page === sheet.page);
  if (marks.some(({ anchor }) => !anchor?.details)) unanchored.set(keyOf(sheet), sheet);
  void anchorMarks();
  return oldestFirst(marks);
}
