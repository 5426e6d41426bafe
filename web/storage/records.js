/**
 * What has been saved, in IndexedDB. A record is written only once all its files are stored, and
 * sw.js reads the app's. Notes have a database of their own, which nothing here touches.
 */

import { Database } from "./database.js";

/**
 * @typedef {object} AppRecord
 * @property {"app"} key
 * @property {Manifest} manifest
 * @property {boolean} [abandoned] it lost a file that the host no longer has, and is not served
 *
 * @typedef {object} PackRecord
 * @property {string} key
 * @property {SitePack} pack
 * @property {{from: string | null, time?: number}} [added] for one that is not the site's: its
 *   URL, if any, and when it was added, in ms since 1970
 */

/** Names this site's database, cache, lock and channel: sites may share an origin. */
export const STORAGE_NAME = `paragraph-1:${new URL("../..", import.meta.url).href}`;
const RECORDS = "records";

const database = new Database(STORAGE_NAME, (made) => {
  made.createObjectStore(RECORDS, { keyPath: "key" });
});

/** @returns {Promise<{app?: AppRecord, packs: PackRecord[]}>} rejects if they cannot be read */
export async function readRecords() {
  const all = await database.read(RECORDS, (records) => records.getAll());
  return { app: all.find(({ key }) => key === "app"), packs: all.filter(({ pack }) => pack) };
}

/** @returns {ReturnType<typeof readRecords>} none where the browser allows no storage */
export const savedRecords = () => readRecords().catch(() => ({ packs: [] }));

/** @param {SitePack} pack one of the site's own */
export const sitePackKey = (pack) => `site/${pack.name}`;

/**
 * Change the records all at once, and tell the site's pages and workers.
 * @param {(AppRecord | PackRecord)[]} put
 * @param {string[]} [remove] keys
 */
export async function changeRecords(put, remove = []) {
  await database.write(RECORDS, (records) =>
    Promise.all([
      ...put.map((record) => records.put(record)),
      ...remove.map((key) => records.delete(key)),
    ]),
  );
}

/** Tell the watchers that the stored files have changed. */
export const notifyStorageChanged = () => database.notifyWatchers(RECORDS);

/** @param {() => void} listener called when what is saved changes, here or in another tab */
export const watchRecords = (listener) => database.watch(RECORDS, listener);
