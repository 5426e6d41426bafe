/** The fields of a mark, and the marks file. docs/reading.md describes both. */

import FILE from "../../paragraph_py/marks/rules.json";
import { boundingRect, union } from "../content/rects.js";
import { t } from "../strings/translate.js";

/**
 * @typedef {"highlight" | "underline" | "note" | "ink"} MarkKind
 *
 * @typedef {object} Place in page coordinates
 * @property {number} page
 * @property {string} label
 * @property {Point} size
 * @property {string} [sha256] of the edition that these coordinates are for
 * @property {Rect[]} [rects] for every kind but ink
 * @property {Point[]} [points] for ink
 * @property {number} [width] of ink
 *
 * @typedef {object} Anchor the context by which a mark's place is found in another edition
 * @property {string} before normalised text before `words`
 * @property {string} words normalised text under the mark, or nearest to it
 * @property {string} after
 * @property {Rect} box of the first of `words`
 * @property {number} letters the length of the page's normalised text
 * @property {number[]} sketch a sample of the page's phrases, hashed
 * @property {Point[]} landmarks a sample of the page's points
 * @property {string} [details] the rest, which only Python reads
 * @property {Place} [made] the mark's original place, once it has been moved
 *
 * @typedef {object} MarkFields
 * @property {string} id
 * @property {string} document its file's name
 * @property {string} [title] the document's
 * @property {MarkKind} kind
 * @property {string} colour #rrggbb
 * @property {string} created ISO time
 * @property {string} [edited] ISO time
 * @property {string} [text] a note's
 * @property {string} [quote] the words under it
 * @property {Anchor} [anchor]
 * @property {string} [unplaced] the SHA-256 of an edition that has no place for it
 * @property {string} [corrected] its words as they now read, if an edition has changed them
 *
 * @typedef {Place & MarkFields} Mark
 */

/**
 * The validation rules. Python checks a marks file by the same table.
 * @type {Record<string, any>}
 */
const RULES = FILE.rules;
/** Of one note or quote. */
export const MAX_TEXT_LENGTH = FILE.rules.longText.text[1];

/** A marks file is invalid. The message can be shown to the reader. */
export class MarksError extends Error {}

/**
 * Whether an ISO time is on a real day. Browsers parse 30 February as a day in March.
 * @param {string} time
 */
function isValidTime(time) {
  const day = time.slice(0, 10);
  return new Date(day).toJSON()?.startsWith(day) && !isNaN(Date.parse(time));
}

/**
 * Whether a value satisfies a rule. For a rule with fields, this checks only that it is an object.
 * @param {any} value
 * @param {any} rule
 * @returns {boolean}
 */
function matchesRule(
  value,
  { fields, list, text, number, of, pattern, isTime, isWhole, isOrdered },
) {
  if (fields) return typeof value === "object" && value !== null && !Array.isArray(value);
  const isType = list ? Array.isArray(value) : typeof value === (text ? "string" : "number");
  if (!isType) return false;
  const [min, max] = list ?? text ?? number;
  const size = number ? value : value.length;
  return (
    size >= min &&
    size <= max &&
    (!of || value.every((/** @type {unknown} */ item) => matchesRule(item, RULES[of]))) &&
    (!pattern || new RegExp(`^(${pattern})$`).test(value)) &&
    (!isTime || isValidTime(value)) &&
    (!isWhole || Number.isInteger(value)) &&
    (!isOrdered || (value[0] <= value[2] && value[1] <= value[3]))
  );
}

/**
 * Check a value and its fields against a rule, and return it with only the fields that the rule
 * names.
 * @param {any} value
 * @param {any} rule
 * @param {string} name of the value, for a message
 * @param {boolean} isInk
 * @returns {any}
 * @throws {MarksError}
 */
function validate(value, rule, name, isInk) {
  if (!matchesRule(value, rule)) throw new MarksError(`${name} must be ${rule.wanted}`);
  if (!rule.fields) return value;
  /** @type {Record<string, unknown>} */
  const clean = {};
  for (const [key, ruleName] of Object.entries({
    ...rule.fields,
    ...rule[isInk ? "ink" : "others"],
  })) {
    const field = key.replace("?", "");
    const fieldValue = value[field] ?? null;
    const isEmpty =
      fieldValue === null || (fieldValue.constructor === Object && !Object.keys(fieldValue).length);
    if (field === key || !isEmpty) {
      clean[field] = validate(fieldValue, RULES[ruleName], `“${field}”`, isInk);
    }
  }
  return clean;
}

/**
 * Validate a mark, and return a copy with only the known fields, and with defaults filled in.
 * @param {any} value
 * @returns {Mark}
 * @throws {MarksError}
 */
export function cleanMark(value) {
  const mark = validate(value, RULES.mark, "it", value?.kind === "ink");
  for (const place of [mark, mark.anchor?.made ?? mark]) place.label ||= String(place.page);
  // A fixed time, or importing the same file twice would add the mark twice.
  mark.created ??= new Date(0).toISOString();
  return mark;
}

/** @param {Pick<Mark, "rects" | "points">} shape */
export function markBounds({ rects, points = [] }) {
  return rects ? union(rects) : boundingRect(points);
}

/** @param {Mark[]} marks */
export function marksFile(marks) {
  const text = JSON.stringify({ format: FILE.format, version: FILE.version, marks });
  return new Blob([text], { type: "application/json" });
}

/**
 * Parse and validate a marks file, which is not trusted.
 * @param {Blob} file
 * @returns {Promise<Mark[]>}
 * @throws {MarksError} with the cause and the remedy
 */
export async function readMarksFile(file) {
  if (file.size > FILE.maxBytes) {
    throw new MarksError(t("marks.fileTooLarge", { megabytes: FILE.maxBytes / 1e6 }));
  }
  let content;
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    // Some editors save as UTF-16, which begins with a byte order mark.
    const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
    content = JSON.parse(new TextDecoder(encoding, { fatal: true }).decode(bytes));
  } catch {
    throw new MarksError(t("marks.fileNotJson"));
  }
  if (content?.format !== FILE.format || !Array.isArray(content.marks)) {
    throw new MarksError(t("marks.fileNotMarks"));
  }
  if (content.version !== FILE.version) {
    throw new MarksError(t("marks.fileOtherVersion"));
  }
  if (content.marks.length > FILE.maxMarks) {
    throw new MarksError(t("marks.fileTooMany", { most: FILE.maxMarks }));
  }
  return /** @type {unknown[]} */ (content.marks).map((value, index) => {
    try {
      return cleanMark(value);
    } catch (error) {
      if (!(error instanceof MarksError)) throw error;
      throw new MarksError(t("marks.fileBadMark", { number: index + 1, fault: error.message }));
    }
  });
}
