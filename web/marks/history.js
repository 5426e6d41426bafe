/** The pages that the reader has seen and the links that they have opened, kept on the device. */

import { answer, read, watchTable, write } from "./database.js";

/**
 * @typedef {{title: string, document: string, page: number, label: string, href?: string}} Visit
 *   a link if it has `href`, and then `title` is its hotspot's; otherwise the document's
 * @typedef {Visit & {id: string, time: number}} Entry `time` in ms since 1970
 */

/** The oldest beyond this many are forgotten. */
const MOST_ENTRIES = 1000;

/**
 * A repeat takes the earlier entry's place. Reading goes on if the device stores nothing.
 * @param {Visit} visit
 */
export async function remember({ title, document, page, label, href }) {
  const id = href ?? JSON.stringify([document, title, page]);
  await write("history", async (store) => {
    store.put({ id, time: Date.now(), title, document, page, label, href });
    const keys = await answer(store.index("time").getAllKeys());
    for (const key of keys.slice(0, -MOST_ENTRIES)) store.delete(key);
  }).catch(() => {});
}

/** @returns {Promise<Entry[]>} newest first */
export async function readHistory() {
  return (await read("history", (store) => store.index("time").getAll())).reverse();
}

export async function clearHistory() {
  await write("history", (store) => void store.clear());
}

/** @param {() => void} listener */
export function watchHistory(listener) {
  return watchTable("history", listener);
}
