/**
 * The records of what has been saved offline, in IndexedDB. A record is written only once all its
 * files are stored, and sw.js reads the app's. Marks are in another database, which this never
 * touches.
 */

import { Database } from "./database.js";

/**
 * @typedef {object} AppRecord
 * @property {"app"} key
 * @property {Manifest} manifest
 * @property {boolean} [abandoned] set once it has lost a file that the host no longer has; it is
 *   then not served
 *
 * @typedef {object} PackRecord
 * @property {string} key
 * @property {SitePack} pack
 * @property {{from: string | null, time?: number}} [added] for one that is not the site's: its URL,
 *   if any, and when it was added, in ms since 1970
 */

/** Names this site's database, cache, lock and channel, since sites may share an origin. */
export const STORAGE_NAME = `paragraph-1:${new URL("../..", import.meta.url).href}`;
const RECORDS = "records";

const database = new Database(STORAGE_NAME, (created) => {
  created.createObjectStore(RECORDS, { keyPath: "key" });
});

/** @returns {Promise<{app?: AppRecord, packs: PackRecord[]}>} rejects if they cannot be read */
export async function readRecords() {
  const all = await database.read(RECORDS, (records) => records.getAll());
  return { app: all.find(({ key }) => key === "app"), packs: all.filter(({ pack }) => pack) };
}

/**
 * As `readRecords`, but with no records if the browser allows no storage.
 * @returns {ReturnType<typeof readRecords>}
 */
export const savedRecords = () => readRecords().catch(() => ({ packs: [] }));

/** @param {SitePack} pack one of the site's own */
export const sitePackKey = (pack) => `site/${pack.name}`;

/**
 * Put and delete records in one transaction, and notify the site's pages and workers.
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
