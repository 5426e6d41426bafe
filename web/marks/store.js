/** Stores the reader's marks on the device. */

import { database } from "./database.js";
import { cleanMark, readMarksFile } from "./format.js";

/** @type {Promise<boolean> | undefined} Made once in a visit, since Firefox prompts the reader. */
let persistenceRequest;

/** Ask the browser not to delete the marks when it is short of space. */
function requestPersistence() {
  persistenceRequest ??= navigator.storage?.persist().catch(() => false);
}

/** @param {Mark[]} marks */
export const oldestFirst = (marks) =>
  marks.sort((a, b) => Date.parse(a.created) - Date.parse(b.created));

export async function allMarks() {
  return oldestFirst(await database.read("marks", (store) => store.getAll()));
}

/**
 * Return the marks whose field has this value, oldest first. To tell editions from other files of
 * the same name, use `marksOnPage` in placement.js.
 * @param {"document" | "sha256"} field
 * @param {string} value
 */
export async function marksWhere(field, value) {
  if (!value) return [];
  return oldestFirst(await database.read("marks", (store) => store.index(field).getAll(value)));
}

/** @returns {Promise<string[]>} the names of the documents that have marks */
export function markedDocuments() {
  return database.read("marks", async (store) => {
    const names = [];
    let cursor = await store.index("document").openKeyCursor(null, "nextunique");
    for (; cursor; cursor = await cursor.continue()) names.push(String(cursor.key));
    return names;
  });
}

/**
 * Add marks, or replace those with the same ids. They are validated, so that any export can be
 * imported again.
 * @param {...Mark} marks
 */
export async function putMarks(...marks) {
  const clean = marks.map(cleanMark);
  await database.write("marks", (store) => Promise.all(clean.map((mark) => store.put(mark))));
  requestPersistence();
}

/**
 * Update fields of stored marks, keeping whatever another tab has changed in the others.
 * @param {Iterable<[id: string, change: Partial<Mark>, ifAbsent?: Mark]>} changes A mark that is
 *   not stored is skipped, unless `ifAbsent` gives one to start from.
 */
export async function changeMarks(changes) {
  await database.write("marks", async (store) => {
    for (const [id, change, ifAbsent] of changes) {
      const mark = (await store.get(id)) ?? ifAbsent;
      if (mark) await store.put(cleanMark({ ...mark, ...change }));
      if (ifAbsent) requestPersistence();
    }
  });
}

/**
 * Delete marks, and return them as they were stored, so that the deletion can be undone.
 * @param {...string} ids
 * @returns {Promise<Mark[]>}
 */
export function removeMarks(...ids) {
  return database.write("marks", async (store) => {
    const marks = await Promise.all(ids.map((id) => store.get(id)));
    await Promise.all(ids.map((id) => store.delete(id)));
    return marks.filter(Boolean);
  });
}

/**
 * @param {() => void} listener called after each change, in this tab or another
 * @returns {() => void} stops the calls
 */
export function watchMarks(listener) {
  return database.watch("marks", listener);
}

/** Return a random id. `crypto.randomUUID` is not available on plain HTTP. */
export function newId() {
  return Array.from(crypto.getRandomValues(new BigUint64Array(2)), (n) => n.toString(36)).join("");
}

/**
 * Return a key for what the reader put into a mark. Moving it to another edition does not change
 * it.
 * @param {Mark} mark
 */
function contentKey({ created, kind, colour, text, quote, ...mark }) {
  const { page, rects, points } = mark.anchor?.made ?? mark;
  const time = Date.parse(created); // Python writes the same time in another way
  return JSON.stringify([
    time,
    kind,
    colour.toLowerCase(),
    text || "",
    quote || [page, rects, points],
  ]);
}

/**
 * Add all of a file's marks, or none if it is invalid. Nothing is overwritten: a mark that differs
 * from the stored one with its id is added under a new id.
 * @param {Blob} file
 * @returns {Promise<{added: number, known: number}>}
 * @throws {import("./format.js").MarksError}
 */
export async function importMarks(file) {
  const marks = await readMarksFile(file);
  return database.write("marks", async (store) => {
    /** @type {Mark[]} */
    const stored = await store.getAll();
    const [ids, known] = [new Set(stored.map((mark) => mark.id)), new Set(stored.map(contentKey))];
    let added = 0;
    for (const mark of marks) {
      if (ids.has(mark.id) && known.has(contentKey(mark))) continue;
      const id = ids.has(mark.id) ? newId() : mark.id;
      await store.add({ ...mark, id });
      ids.add(id);
      known.add(contentKey(mark));
      added += 1;
    }
    return { added, known: marks.length - added };
  });
}
