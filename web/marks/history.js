/** The history of pages seen and links opened, stored on the device. */

import { database } from "./database.js";

/**
 * @typedef {{title: string, document: string, page: number, label: string, href?: string}} Visit
 *   With `href` it is a link, and `title` is its hotspot's. Otherwise it is a page, and `title` is
 *   its document's.
 * @typedef {Visit & {id: string, time: number}} HistoryEntry `time` in ms since 1970
 */

/** Beyond this many, the oldest are deleted. */
const MAX_ENTRIES = 1000;

/**
 * Record a visit, replacing any earlier one to the same place. A storage failure is ignored.
 * @param {Visit} visit
 */
export async function addToHistory({ title, document, page, label, href }) {
  const id = href ?? JSON.stringify([document, title, page]);
  const writing = database.write("history", async (store) => {
    await store.put({ id, time: Date.now(), title, document, page, label, href });
    const keys = await store.index("time").getAllKeys();
    await Promise.all(keys.slice(0, -MAX_ENTRIES).map((key) => store.delete(key)));
  });
  await writing.catch(() => {});
}

/** @returns {Promise<HistoryEntry[]>} newest first */
export async function readHistory() {
  return (await database.read("history", (store) => store.index("time").getAll())).reverse();
}

export async function clearHistory() {
  await database.write("history", (store) => store.clear());
}

/** @param {() => void} listener */
export function watchHistory(listener) {
  return database.watch("history", listener);
}
