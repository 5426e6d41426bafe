/** What a mark is, and the file in which marks travel. docs/reading.md describes both. */

import { around, union } from "../reader/rects.js";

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
 *
 * @typedef {object} Anchor how to know the mark's spot again, in any edition
 * @property {string} before folded text before `words`
 * @property {string} words folded text under the mark, or nearest to it
 * @property {string} after
 * @property {Rect} box of the first of `words`
 * @property {number} letters the length of the page's folded text
 * @property {number[]} sketch a sample of the page's phrases, hashed
 * @property {Point[]} landmarks a sample of the page's blobs
 * @property {Place} [made] where the mark was made, once it has moved
 *
 * @typedef {object} Details
 * @property {string} id
 * @property {string} document
 * @property {Kind} kind
 * @property {string} colour #rrggbb
 * @property {string} created ISO time
 * @property {string} [edited] ISO time
 * @property {number} [width] of ink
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
const time = checked(
  (value) => typeof value === "string" && /^\d{4}-.{5,35}$/.test(value) && Date.parse(value) >= 0,
);
const point = list(coordinate, 2, 2);
const rect = list(coordinate, 4, 4);

const PLACE = {
  page: checked((value) => Number.isSafeInteger(value) && value >= 1),
  label: shortText,
  size: list(length, 2, 2),
  sha256: optional(shortText),
  rects: optional(list(rect, 0, MOST_POINTS)),
  points: optional(list(point, 0, MOST_POINTS)),
};
const ANCHOR = {
  before: shortText,
  words: longText,
  after: shortText,
  box: rect,
  letters: checked(Number.isSafeInteger),
  sketch: list(checked(Number.isSafeInteger), 0, MOST_SAMPLES),
  landmarks: list(point, 0, MOST_SAMPLES),
  made: optional(record(PLACE)),
};
const markRecord = record({
  id: shortText,
  document: shortText,
  ...PLACE,
  kind: checked((value) => KINDS.includes(value)),
  colour: checked((value) => typeof value === "string" && /^#[0-9a-f]{6}$/i.test(value)),
  created: time,
  edited: optional(time),
  width: optional(length),
  text: optional(longText),
  quote: optional(longText),
  anchor: optional(record(ANCHOR)),
});

/**
 * @param {unknown} value
 * @returns {Mark} a copy with only the known fields
 * @throws {MarksError}
 */
export function cleanMark(value) {
  const mark = markRecord(value, "mark");
  const shape = mark.kind === "ink" ? "points" : "rects";
  for (const place of [mark, mark.anchor?.made ?? mark]) {
    checked((parts) => parts?.length > 0)(place[shape], shape);
    delete place[shape === "points" ? "rects" : "points"];
  }
  if (mark.kind === "ink") length(mark.width, "width");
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
    content = JSON.parse(
      new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()),
    );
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
