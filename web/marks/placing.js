/** Making a mark on a page, and deciding which marks belong on one. */

import { EXCERPT } from "../site.js";
import { centre, gap } from "../reader/rects.js";
import { loadSheet, loadSibling } from "../reader/sheet.js";
import { anchorAt, boundsOf, rounded, shareOn } from "./anchor.js";
import { fit } from "./fitting.js";
import { MOST_CHARACTERS } from "./format.js";
import { changeMarks, listMarks, markedDocuments, marksOfEdition, newId } from "./store.js";

/**
 * @import {Anchor, Mark, Place, Rect} from "./format.js"
 * @import {PageKey, Sheet} from "../reader/sheet.js"
 * @typedef {Pick<Mark, "kind" | "colour" | "rects" | "points" | "width" | "text" | "quote">} Fields
 * @typedef {(page: number) => Promise<Sheet>} Pages of one document
 */

/** Of the mark's old page, on the new one and its neighbours: less is another document. */
const LEAST_SHARE = 0.4;
/** Pages on each side that are asked whether a mark fits them better. */
const RIVALS = 4;
/** Strokes this close, in time and as a share of the page's width, are one piece of writing. */
const WRITING_MS = 30_000;
const WRITING_REACH = 0.1;

/** @type {{sheet: Sheet, anchor: Anchor, bounds: Rect, time: number}?} the last stroke's */
let writing = null;
/** Marks whose new place was stored. Once is enough, or two tabs with two editions would vie. */
const settled = new Set();

/** @param {PageKey | Sheet} page */
const sheetOf = async (page) => ("text" in page ? page : loadSheet(page));

/** @param {Sheet} sheet */
const placeOn = ({ page, label, size, sha256 }) => ({ page, label, size, sha256 });

/**
 * Strokes of one piece of writing share an anchor, so that moved text cannot pull them apart.
 * @param {PageKey | Sheet} page
 * @param {Fields} fields
 */
async function anchorFor(page, fields) {
  const [bounds, time] = [boundsOf(fields), Date.now()];
  if (
    fields.kind === "ink" &&
    writing?.sheet.pack === page.pack &&
    writing.sheet.index === page.index &&
    time - writing.time < WRITING_MS &&
    gap(writing.bounds, centre(bounds)) < WRITING_REACH * writing.sheet.size[0]
  ) {
    return (writing = { ...writing, bounds, time });
  }
  const sheet = await sheetOf(page);
  const made = { sheet, anchor: anchorAt(sheet, fields), bounds, time };
  writing = fields.kind === "ink" ? made : null;
  return made;
}

/**
 * @param {PageKey | Sheet} page a match will do
 * @param {Fields} fields
 * @returns {Promise<Mark>} not yet stored
 */
export async function newMark(page, fields) {
  const created = new Date().toISOString();
  const { sheet, anchor } = await anchorFor(page, fields);
  const [points, quote] = [fields.points?.map(rounded), fields.quote?.slice(0, MOST_CHARACTERS)];
  const { document } = sheet;
  return { id: newId(), document, ...placeOn(sheet), created, ...fields, points, quote, anchor };
}

/**
 * "guide.pdf" becomes "2027/guide.pdf" when a namesake joins its pack.
 * @param {string} a
 * @param {string} b
 */
const sameName = (a, b) => `/${a}`.endsWith(`/${b}`) || `/${b}`.endsWith(`/${a}`);

/**
 * @param {Sheet} sheet
 * @param {number} page
 * @param {number} reach
 * @returns {number[]} the document's pages within reach of that one
 */
function pagesAround(sheet, page, reach) {
  const pages = Array.from({ length: 2 * reach + 1 }, (_, i) => page - reach + i);
  return pages.filter((each) => each >= 1 && each <= sheet.pages);
}

/**
 * Find a mark of another edition on this page, unless another page has a better claim.
 * @param {Mark} mark
 * @param {Sheet} sheet
 * @param {Pages} pages
 * @returns {Promise<Place?>}
 */
async function search(mark, sheet, pages) {
  // The pages that might have a better claim are still on the server.
  if (sheet.pack.startsWith(EXCERPT)) return null;
  const here = fit(mark, sheet);
  if (!here) return null;
  if (mark.anchor && here.byText) {
    const neighbours = await Promise.all(pagesAround(sheet, sheet.page, 1).map(pages));
    if (shareOn(mark.anchor, neighbours) < LEAST_SHARE) return null;
  }
  const rivals = new Set([sheet, mark].flatMap(({ page }) => pagesAround(sheet, page, RIVALS)));
  // Among equals the nearest to the old page wins, and the later, since editions tend to grow.
  const remoteness = (/** @type {number} */ page) => Math.abs(page - mark.page - 0.25);
  for (const rival of await Promise.all([...rivals].map(pages))) {
    const lead = (fit(mark, rival)?.score ?? 0) - here.score;
    if (lead > 0 || (lead === 0 && remoteness(rival.page) < remoteness(sheet.page))) return null;
  }
  return { ...placeOn(sheet), ...here.shape };
}

/**
 * @param {Mark} mark
 * @param {Sheet} sheet
 * @param {Pages} pages
 * @returns {Promise<Place?>} the mark itself if it has not moved
 */
async function placeOf(mark, sheet, pages) {
  const places = [mark, mark.anchor?.made ?? mark];
  const known = places.find(({ sha256 }) => sha256 && sha256 === sheet.sha256);
  if (known) return known.page === sheet.page ? known : null;
  if (places.some(({ sha256 = "" }) => sheet.namesakes.includes(sha256))) return null;
  // A page that cannot be fetched now might have the better claim, so the mark waits.
  return search(mark, sheet, pages).catch(() => null);
}

/**
 * @param {Mark} mark
 * @param {Place} place
 * @param {Sheet} sheet
 * @returns {Partial<Mark>} which keeps where the mark was made, so that moving loses nothing
 */
function moveTo(mark, place, sheet) {
  const { page, label, size, sha256, rects, points, anchor } = mark;
  const made = anchor?.made ?? { page, label, size, sha256, rects, points };
  const kept = anchor ? { ...anchor, made } : anchorAt(sheet, place);
  return { ...place, document: sheet.document, anchor: kept };
}

/**
 * The marks that belong on a page, each in its place there. New places are stored.
 * @param {PageKey | Sheet} page a match will do
 * @returns {Promise<Mark[]>} oldest first
 */
export async function marksOn(page) {
  const sheet = await sheetOf(page);
  const names = (await markedDocuments()).filter((name) => sameName(name, sheet.document));
  // The same file under a new name is the same document.
  const lists = [marksOfEdition(sheet.sha256), ...names.map((name) => listMarks(name))];
  const candidates = new Map((await Promise.all(lists)).flat().map((mark) => [mark.id, mark]));

  const loaded = new Map([[sheet.page, Promise.resolve(sheet)]]);
  /** @type {Pages} */
  const pages = (number) => {
    const loading = loaded.get(number) ?? loadSibling(sheet, number);
    loaded.set(number, loading);
    return loading;
  };
  /** @type {Mark[]} */
  const marks = [];
  /** @type {Map<string, Partial<Mark>>} */
  const moves = new Map();
  for (const mark of candidates.values()) {
    const place = await placeOf(mark, sheet, pages);
    if (!place) continue;
    const move = place === mark ? null : moveTo(mark, place, sheet);
    marks.push({ ...mark, ...move });
    if (!move || settled.has(mark.id + sheet.sha256)) continue;
    settled.add(mark.id + sheet.sha256);
    moves.set(mark.id, move);
  }
  // If storage is full the marks still show, and are sought again next time.
  if (moves.size) await changeMarks(moves).catch(() => {});
  return marks.sort((a, b) => Date.parse(a.created) - Date.parse(b.created));
}
