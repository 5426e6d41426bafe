/**
 * Saves a site for offline use, and removes it. A record is written only after all of its files.
 */

import { Problem } from "../problem.js";
import { fetchHostManifest } from "../site.js";
import { listStored, readStored, removeStored, storeFile } from "../storage/files.js";
import {
  changeRecords,
  notifyStorageChanged,
  readRecords,
  sitePackKey,
  STORAGE_NAME,
} from "../storage/records.js";
import {
  fetchFile,
  fetchFromHost,
  mapConcurrently,
  progressTracker,
  totalBytes,
} from "./download.js";
import { appFiles, distinctFiles, packFiles, studioFiles } from "./file-lists.js";
import { installServiceWorker } from "./service-worker.js";

/** @typedef {{onProgress: (progress: Progress) => void, signal: AbortSignal}} Job */

/** Plain HTTP has none of these three APIs, and some private windows lack one. */
const canSave = () => Boolean(globalThis.caches && navigator.serviceWorker && navigator.locks);

/**
 * Change what is stored while no other tab can, and report a storage failure as a Problem.
 * @template T
 * @param {() => Promise<T>} change
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function withStorageLock(change, signal) {
  if (!canSave()) throw new Problem("no-storage");
  try {
    return await navigator.locks.request(STORAGE_NAME, { signal }, change);
  } catch (error) {
    signal?.throwIfAborted();
    const { name, message } = /** @type {Error} */ (error);
    // Firefox has its own name for a disk that is full before the quota is.
    const isFull = name === "QuotaExceededError" || /NO_DEVICE_SPACE/.test(name + message);
    throw isFull ? new Problem("full") : Problem.from(error, "no-storage");
  } finally {
    notifyStorageChanged();
  }
}

/** Ask the browser not to evict the site. It is not awaited, since Firefox prompts the reader. */
export function requestPersistence() {
  navigator.storage?.persist?.().catch(() => {});
}

/**
 * Download and store each file that is not already stored intact.
 * @param {SiteFile[]} files
 * @param {Job} job
 */
async function storeAll(files, { onProgress, signal }) {
  const trackFile = progressTracker(totalBytes(files), onProgress);
  const stored = await listStored();
  // Stored files come first, so that a resumed download quickly shows how far it had got.
  const present = files.filter(({ sha256 }) => stored.has(sha256));
  const missing = files.filter(({ sha256 }) => !stored.has(sha256));
  await mapConcurrently([...present, ...missing], async (file) => {
    signal.throwIfAborted();
    const onBytes = trackFile();
    if (await readStored(file)) onBytes(file.bytes);
    else await storeFile(file.sha256, await fetchFromHost(file, { onBytes, signal }));
  });
}

/**
 * Save the host's current app, and the chosen extras. This resumes an interrupted save, and repairs
 * damaged files. Pages reload if the app's version changes.
 * @param {Manifest} fallback used if the host does not answer, in case every file is already stored
 * @param {{packs?: string[] | "all", studio?: boolean}} chosen packs by key
 * @param {Job} job
 */
export function saveOffline(fallback, { packs = [], studio = false }, job) {
  requestPersistence();
  return withStorageLock(async () => {
    const manifest = await fetchHostManifest().catch(() => fallback);
    const chosenPacks = manifest.packs.filter(
      (pack) => packs === "all" || packs.includes(sitePackKey(pack)),
    );
    /** @param {SiteFile} listing */
    const fetchListing = (listing) => fetchFile(listing, { signal: job.signal });
    const files = [
      ...appFiles(manifest),
      ...(studio || (await hasStudio()) ? studioFiles(manifest) : []),
      ...(await Promise.all(chosenPacks.map((pack) => packFiles(pack, fetchListing)))).flat(),
    ];
    await storeAll(distinctFiles(files), job);
    await installServiceWorker();
    const records = chosenPacks.map((pack) => ({ key: sitePackKey(pack), pack }));
    await changeRecords([{ key: "app", manifest }, ...records]);
    await removeUnusedFiles(manifest);
  }, job.signal);
}

/** Whether the saved app has its studio, which an update should then keep. */
async function hasStudio() {
  const [{ app }, stored] = await Promise.all([readRecords(), listStored()]);
  return app && studioFiles(app.manifest).every(({ sha256 }) => stored.has(sha256));
}

/**
 * Remove the stored files that neither a record nor the site needs, such as an old edition's.
 * @param {Manifest} manifest the host's
 * @param {SiteFile[]} [unwanted] files of the site to remove too, unless a record needs them
 */
export async function removeUnusedFiles(manifest, unwanted = []) {
  const stored = await listStored();
  const { app: saved, packs: records } = await readRecords();
  const siteFiles = await Promise.all(manifest.packs.map((pack) => packFiles(pack)));
  const savedFiles = await Promise.all(records.map(({ pack }) => packFiles(pack)));
  const dropped = new Set(unwanted.map(({ sha256 }) => sha256));
  const tools = [manifest, saved?.manifest ?? manifest].flatMap(studioFiles);
  const useful = [...appFiles(manifest), ...tools, ...siteFiles.flat()];
  const needed = [...(saved ? appFiles(saved.manifest) : []), ...savedFiles.flat()];
  for (const { sha256 } of useful) if (!dropped.has(sha256)) stored.delete(sha256);
  for (const { sha256 } of needed) stored.delete(sha256);
  // If a saved pack's listing is lost, any file might be that pack's, and useful for its repair.
  const hasUnknownFiles = savedFiles.some((files) => files.length === 1);
  await removeStored([...stored].filter((sha256) => !hasUnknownFiles || dropped.has(sha256)));
}

/**
 * Call `removeUnusedFiles` unless another tab holds the lock. Even a visitor who never saves
 * accumulates files.
 * @param {Manifest} manifest the host's
 */
export async function removeUnusedFilesIfIdle(manifest) {
  if (!canSave()) return;
  await navigator.locks.request(
    STORAGE_NAME,
    { ifAvailable: true },
    (lock) => lock && removeUnusedFiles(manifest),
  );
}

/**
 * Delete records, and the files that only they needed.
 * @param {Manifest} manifest
 * @param {string[]} keys of records
 * @param {SiteFile[]} files all that was downloaded for them, whether or not the save finished
 */
export function removeSaved(manifest, keys, files) {
  return withStorageLock(async () => {
    // A disk may be too full even to record a removal.
    await changeRecords([], keys).catch(async () => {
      await removeStored(files.map(({ sha256 }) => sha256));
      await changeRecords([], keys);
    });
    await removeUnusedFiles(manifest, files);
  });
}
