/** What a mark is, and the file in which marks travel. docs/reading.md describes both. */

import { around, union } from "../content/rects.js";

/**
 * @typedef {[number, number]} Point
 * @typedef {[number, number, number, number]} Rect left, top, right, bottom
 * @typedef {"highlight" | "underline" | "note" | "ink"} Kind
 *
 * @typedef {object} Place in page coordinates
 * @property {number} page
 * @property {string} label
 * @property {Point} size
 * @property {string} [sha256] of the edition of the document that has this place
 * @property {Rect[]} [rects] all but ink
 * @property {Point[]} [points] ink
 * @property {number} [width] of ink
 *
 * @typedef {object} Anchor how to know the mark's spot again, in any edition
 * @property {string} before folded text before `words`
 * @property {string} words folded text under the mark, or nearest to it
 * @property {string} after
 * @property {Rect} box of the first of `words`
 * @property {number} letters the length of the page's folded text
 * @property {number[]} sketch a sample of the page's phrases, hashed
 * @property {Point[]} landmarks a sample of the page's blobs
 * @property {string} [details] the rest, which only Python reads
 * @property {Place} [made] where the mark was made, once it has moved
 *
 * @typedef {object} Details
 * @property {string} id
 * @property {string} document
 * @property {Kind} kind
 * @property {string} colour #rrggbb
 * @property {string} created ISO time
 * @property {string} [edited] ISO time
 * @property {string} [text] a note's
 * @property {string} [quote] the words under it
 * @property {Anchor} [anchor]
 * @property {string} [unplaced] the SHA-256 of an edition that has no place for it
 * @property {string} [corrected] its words as they now read, if an edition has changed them
 *
 * @typedef {Place & Details} Mark
 */

const FORMAT = "paragraph-marks";
const VERSION = 1;
const KINDS = ["highlight", "underline", "note", "ink"];

/** Years of daily notes and handwriting, and still within a phone's memory. */
export const MOST_BYTES = 100e6;
const MOST_MARKS = 200_000;
/** Of one note or quote: a chapter. */
export const MOST_CHARACTERS = 100_000;
/** Of one mark: an hour of a camera pen that is never lifted. */
const MOST_POINTS = 200_000;
/** Of an id, a name or a label: the longest path that a file system allows. */
const MOST_NAME_CHARACTERS = 4096;
/** Of an anchor's samples: many times what is written. */
const MOST_SAMPLES = 1000;
/** Page units: beyond any poster or photograph. */
const FARTHEST = 1e7;
const SHORTEST_SIDE = 0.01;
const LAST_PAGE = 1e7;
const TIME =
  /^((?:19[7-9]\d|2\d{3})-\d\d-\d\d)([T ]([01]\d|2[0-3]):\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?[0-5]\d)?)?$/;

/** Its message is for the reader. */
export class MarksError extends Error {}

/** @typedef {(value: any, name: string) => any} Field gives a clean copy, or throws */

/** @param {(value: any) => boolean} isRight @returns {Field} */
const checked = (isRight) => (value, name) => {
  if (isRight(value)) return value;
  throw new MarksError(`“${name}” is ${value === undefined ? "missing" : "not valid"}`);
};
/** @param {Field} field @returns {Field} */
const optional = (field) => (value, name) =>
  value === undefined || value === null ? undefined : field(value, name);
/** @param {Field} field @returns {Field} */
const unlessEmpty = (field) => (value, name) =>
  value?.constructor === Object && !Object.keys(value).length ? undefined : field(value, name);
/** @param {Field} item @param {number} least @param {number} most @returns {Field} */
const list = (item, least, most) => (value, name) => {
  checked((all) => Array.isArray(all) && all.length >= least && all.length <= most)(value, name);
  return /** @type {unknown[]} */ (value).map((one) => item(one, name));
};
/** Keeps only the named fields. @param {Record<string, Field>} fields @returns {Field} */
const record = (fields) => (value, name) => {
  checked((one) => typeof one === "object" && one !== null)(value, name);
  const entries = Object.entries(fields).map(([key, field]) => [key, field(value[key], key)]);
  return Object.fromEntries(entries.filter(([, kept]) => kept !== undefined));
};
/** @param {number} most */
const string = (most) => checked((value) => typeof value === "string" && value.length <= most);

const shortText = string(MOST_NAME_CHARACTERS);
const longText = string(MOST_CHARACTERS);
const coordinate = checked((value) => typeof value === "number" && Math.abs(value) <= FARTHEST);
const length = checked((value) => typeof value === "number" && value > 0 && value <= FARTHEST);
const someText = checked(
  (value) => typeof value === "string" && value !== "" && value.length <= MOST_NAME_CHARACTERS,
);
const time = checked((value) => {
  const day = typeof value === "string" && TIME.exec(value)?.[1];
  // Browsers take the 30th of February for a day in March.
  return Boolean(day) && !isNaN(Date.parse(value)) && new Date(day || 0).toJSON().startsWith(`${day}`);
});
const point = list(coordinate, 2, 2);
const rect = list(coordinate, 4, 4);

const orderedRect = /** @type {Field} */ (value, name) =>
  checked(([left, top, right, bottom]) => left <= right && top <= bottom)(rect(value, name), name);

// paragraph_py/marks/file.py has the same rules, and a test holds the two together.
const PLACE = {
  page: checked((value) => Number.isInteger(value) && value >= 1 && value <= LAST_PAGE),
  label: optional(shortText),
  size: list((value, name) => checked((n) => n >= SHORTEST_SIDE)(length(value, name), name), 2, 2),
  sha256: optional(shortText),
};
const INK_PLACE = { ...PLACE, points: list(point, 1, MOST_POINTS), width: optional(length) };
const RECTS_PLACE = { ...PLACE, rects: list(orderedRect, 1, MOST_POINTS) };
const ANCHOR = {
  before: shortText,
  words: longText,
  after: shortText,
  box: rect,
  letters: checked(Number.isSafeInteger),
  sketch: list(checked(Number.isSafeInteger), 0, MOST_SAMPLES),
  landmarks: list(point, 0, MOST_SAMPLES),
  details: optional(longText),
};
/** @param {Record<string, Field>} place @param {Record<string, Field>} [more] */
const markRecord = (place, more) =>
  record({
    id: someText,
    document: someText,
    kind: checked((value) => KINDS.includes(value)),
    ...place,
    colour: checked((value) => typeof value === "string" && /^#[0-9a-f]{6}$/i.test(value)),
    created: optional(time),
    edited: optional(time),
    text: optional(longText),
    quote: optional(longText),
    corrected: optional(longText),
    unplaced: optional(shortText),
    anchor: unlessEmpty(optional(record({ ...ANCHOR, made: optional(record(place)) }))),
    ...more,
  });
const inkRecord = markRecord(INK_PLACE, { width: length });
const rectsRecord = markRecord(RECTS_PLACE);

/**
 * @param {unknown} value
 * @returns {Mark} a copy with only the known fields
 * @throws {MarksError}
 */
export function cleanMark(value) {
  const isInk = /** @type {Mark | undefined} */ (value)?.kind === "ink";
  const mark = (isInk ? inkRecord : rectsRecord)(value, "mark");
  for (const place of [mark, mark.anchor?.made ?? mark]) place.label ||= String(place.page);
  // Not the present time, or importing the file again would add the mark again.
  mark.created ??= new Date(0).toISOString();
  return mark;
}

/** @param {Pick<Mark, "rects" | "points">} shape */
export function boundsOf({ rects, points = [] }) {
  return rects ? union(rects) : around(points);
}

/** @param {Mark[]} marks */
export function marksFile(marks) {
  const text = JSON.stringify({ format: FORMAT, version: VERSION, marks });
  return new Blob([text], { type: "application/json" });
}

/**
 * @param {Blob} file untrusted
 * @returns {Promise<Mark[]>}
 * @throws {MarksError} with the cause and the remedy
 */
export async function readMarksFile(file) {
  const again = "Export the marks again, and choose that file.";
  if (file.size > MOST_BYTES) {
    const limit = `${MOST_BYTES / 1e6} MB`;
    throw new MarksError(`It is larger than ${limit}. Export one document at a time.`);
  }
  let content;
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    // Some editors save as UTF-16, which begins with a byte order mark.
    const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
    content = JSON.parse(new TextDecoder(encoding, { fatal: true }).decode(bytes));
  } catch {
    throw new MarksError(`It is not JSON in UTF-8, or it is cut short. ${again}`);
  }
  if (content?.format !== FORMAT || !Array.isArray(content.marks)) {
    throw new MarksError("It is not a file of marks. Choose one that “Export” made.");
  }
  if (content.version !== VERSION) {
    throw new MarksError("It is from another version of pARagraph. Import it on a newer site.");
  }
  if (content.marks.length > MOST_MARKS) {
    const limit = MOST_MARKS.toLocaleString("en");
    throw new MarksError(`It has more than ${limit} marks. Export one document at a time.`);
  }
  return /** @type {unknown[]} */ (content.marks).map((value, index) => {
    try {
      return cleanMark(value);
    } catch (error) {
      if (!(error instanceof MarksError)) throw error;
      throw new MarksError(`In mark ${index + 1}, ${error.message}. ${again}`);
    }
  });
}
