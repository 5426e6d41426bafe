/** Saving for offline use, and removing. A record is written only after all of its files. */

import { installServiceWorker } from "./service-worker.js";
import {
  fetchFile,
  fetchFromHost,
  mapConcurrently,
  totalBytes,
  progressTracker,
} from "./download.js";
import { Problem } from "../problem.js";
import { fetchHostManifest } from "../site.js";
import { listStored, readStored, removeStored, storeFile } from "../storage/files.js";
import {
  STORAGE_NAME,
  notifyStorageChanged,
  changeRecords,
  sitePackKey,
  readRecords,
} from "../storage/records.js";
import { appFiles, distinctFiles, packFiles, studioFiles } from "./file-lists.js";

/** @typedef {{onProgress: (progress: Progress) => void, signal: AbortSignal}} Job */

/** Plain HTTP has none of the three, and some private windows lack one. */
const canSave = () => Boolean(globalThis.caches && navigator.serviceWorker && navigator.locks);

/**
 * Change what is stored while no other tab does.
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

/** Not awaited: Firefox asks the reader, who need not answer. */
export function requestPersistence() {
  navigator.storage?.persist?.().catch(() => {});
}

/**
 * See that each file is stored and sound.
 * @param {SiteFile[]} files
 * @param {Job} job
 */
async function storeAll(files, { onProgress, signal }) {
  const counter = progressTracker(totalBytes(files), onProgress);
  const stored = await listStored();
  // What is here already comes first, so that a resumed download soon shows how far it had got.
  const present = files.filter(({ sha256 }) => stored.has(sha256));
  const absent = files.filter(({ sha256 }) => !stored.has(sha256));
  await mapConcurrently([...present, ...absent], async (file) => {
    signal.throwIfAborted();
    const onBytes = counter();
    if (await readStored(file)) onBytes(file.bytes);
    else await storeFile(file.sha256, await fetchFromHost(file, { onBytes, signal }));
  });
}

/**
 * Save the site as its host has it now: the app, and more as chosen. It takes up where an earlier
 * try stopped, and mends what is damaged. Pages reload if the app's version changes.
 * @param {Manifest} fallback used if the host does not answer: nothing may be lacking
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
    const get = (listing) => fetchFile(listing, { signal: job.signal });
    const files = [
      ...appFiles(manifest),
      ...(studio || (await hasStudio()) ? studioFiles(manifest) : []),
      ...(await Promise.all(chosenPacks.map((pack) => packFiles(pack, get)))).flat(),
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
 * Remove the files that neither a record nor the site has a use for, such as an old edition's.
 * @param {Manifest} manifest the host's
 * @param {SiteFile[]} [unwanted] some of the site's, to go too unless a record needs them
 */
export async function removeUnusedFiles(manifest, unwanted = []) {
  const stored = await listStored();
  const { app: saved, packs: records } = await readRecords();
  const offered = await Promise.all(manifest.packs.map((pack) => packFiles(pack)));
  const recorded = await Promise.all(records.map(({ pack }) => packFiles(pack)));
  const dropped = new Set(unwanted.map(({ sha256 }) => sha256));
  const tools = [manifest, saved?.manifest ?? manifest].flatMap(studioFiles);
  const useful = [...appFiles(manifest), ...tools, ...offered.flat()];
  const needed = [...(saved ? appFiles(saved.manifest) : []), ...recorded.flat()];
  for (const { sha256 } of useful) if (!dropped.has(sha256)) stored.delete(sha256);
  for (const { sha256 } of needed) stored.delete(sha256);
  // A pack that has lost its listing may yet be repaired, and any of the files could be its own.
  const unsure = recorded.some((files) => files.length === 1);
  await removeStored([...stored].filter((sha256) => !unsure || dropped.has(sha256)));
}

/**
 * Sweep, unless another tab is at work. Visitors who never save keep files too.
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
 * @param {Manifest} manifest
 * @param {string[]} keys of records
 * @param {SiteFile[]} files what was downloaded for them, saved or not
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
