/** The reader's marks, kept on the device. */

import { database } from "./database.js";
import { cleanMark, readMarksFile } from "./format.js";

/** @type {Promise<boolean> | undefined} asked once a visit, since Firefox asks the reader */
let persistenceRequest;

/** Otherwise a browser that is short of space may delete the marks unasked. */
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
 * By one field alone. `marksOn` in placing.js tells editions from other files of the same name.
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
 * Add marks, or replace those with the same ids. Whatever is stored can be imported again.
 * @param {...Mark} marks
 */
export async function putMarks(...marks) {
  const clean = marks.map(cleanMark);
  await database.write("marks", (store) => Promise.all(clean.map((mark) => store.put(mark))));
  requestPersistence();
}

/**
 * Change stored marks, keeping what another tab has changed.
 * @param {Iterable<[id: string, change: Partial<Mark>, ifAbsent?: Mark]>} changes a mark that is
 *   not there stays away, unless `ifAbsent` stands in for it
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
 * @param {...string} ids
 * @returns {Promise<Mark[]>} as they were last stored, so that it can be undone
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

/** Not crypto.randomUUID, which a plain HTTP page lacks. */
export function newId() {
  return Array.from(crypto.getRandomValues(new BigUint64Array(2)), (n) => n.toString(36)).join("");
}

/**
 * What the reader put into a mark, which a move to another edition does not change.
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
 * Add a file's marks: all of them, or none if it has a fault. Nothing here is overwritten: a mark
 * that differs from the stored one with its id is kept beside it.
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
