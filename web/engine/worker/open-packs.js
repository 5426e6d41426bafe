/**
 * Decides which packs are open, as the site and the reader's saved packs change. Also repeats a
 * call into Python that failed for want of a pack's bytes.
 */

import { POINTS } from "../../packs/edition.js";
import { libraryPacks, librarySource } from "../../packs/sources.js";
import { Problem } from "../../problem.js";
import { fetchManifest, rethrowAsOffline, STALL_TIMEOUT_MS } from "../../site.js";
import { savedRecords } from "../../storage/records.js";
import { heartbeat, withHeartbeat } from "../../worker/serve.js";
import * as loader from "./pack-loader.js";
import { parseReply } from "./python.js";

/**
 * @typedef {object} LoadState
 * @property {Promise<void>} settled resolves once the pack has opened or failed
 * @property {boolean} [isOpen]
 * @property {unknown} [error] why the pack is unavailable
 * @property {boolean} [hasFailed] whether this or an earlier attempt failed
 *
 * @typedef {import("../../packs/sources.js").LibraryPack & LoadState} Entry
 */

/** Between attempts to load a site's pack that was unreachable, while no page is found. */
const RETRY_INTERVAL_MS = 10_000;

/** @type {Promise<unknown>} Resolves once each pack on the device has opened or failed. */
export let localPacksSettled;
/** @type {Promise<unknown>} The same, including the packs that come from the host. */
let allPacksSettled;
/** @type {Entry[]} */
let entries = [];
let hostAskedAtMs = 0;
/** @type {Manifest} */
let manifest;
/** @type {{pythonStarted: Promise<void>, trackFile: () => (bytesSoFar: number) => void}} */
let startUp;

/**
 * Start downloading the packs, while Python is still starting.
 * @param {Manifest} initial
 * @param {typeof startUp} start its `trackFile` returns the `onBytes` for one more file
 */
export function startLoadingPacks(initial, start) {
  [manifest, startUp] = [initial, start];
  void syncPacks();
}

/**
 * Return the site's packs that are not saved, and have failed to download or are still doing so.
 */
export const missingPacks = () => entries.filter(({ kind, isOpen }) => kind === "site" && !isOpen);

/** Whether any pack is open that needs no network. */
const hasLocalPack = () => entries.some(({ kind, isOpen }) => kind !== "site" && isOpen);

/** @param {Entry[]} packs */
export const waitForPacks = (packs) => Promise.all(packs.map(({ settled }) => settled));

/** @param {Entry} entry */
async function openPack(entry) {
  const preloaded = await loader.preload(await librarySource(entry, startUp.trackFile));
  await startUp.pythonStarted;
  if (!entries.includes(entry)) return;
  loader.open(entry.id, preloaded, entry.kind === "added" ? "preferred" : "plain");
  entry.isOpen = true;
}

/** @type {(entry: Entry, error: unknown) => void} */
function markFailed(entry, error) {
  Object.assign(entry, { isOpen: false, hasFailed: true, error: Problem.from(error, "start") });
}

/**
 * Make the open packs match the manifest and the saved records.
 * @param {PackRecord[]} records
 */
function reconcile(records) {
  // While an update of the app is waiting, the host has only the new version's packs.
  const packs = libraryPacks((manifest.latest ?? manifest).packs, records);
  for (const { id } of entries) if (!packs.some((each) => each.id === id)) loader.remove(id);
  entries = packs.map((pack) => {
    const existing = entries.find(({ id }) => id === pack.id);
    // A pack that has just been saved is reopened, so that it stops asking the host for slices.
    if (existing && !existing.error && existing.kind === pack.kind) return existing;
    /** @type {Entry} */
    const entry = { ...pack, hasFailed: existing?.hasFailed, settled: Promise.resolve() };
    entry.settled = openPack(entry).catch((error) => markFailed(entry, error));
    return entry;
  });
  return entries;
}

/**
 * Open the packs that are new or that failed before, and close those that are gone.
 * @param {Manifest} [fetched]
 */
export function syncPacks(fetched = manifest) {
  // If the host did not answer in time, keep the manifest that is known.
  if (fetched.latest !== null) manifest = fetched;
  const reconciled = savedRecords().then(({ packs }) => reconcile(packs));
  localPacksSettled = reconciled.then((current) =>
    waitForPacks(current.filter(({ kind }) => kind !== "site")),
  );
  return (allPacksSettled = reconciled.then(waitForPacks));
}

/**
 * Return the error that prevents scanning, if any. A damaged pack that the reader added does not
 * stop the site's: the library screen reports it.
 */
function fatalError() {
  const anyOpen = entries.some(({ isOpen }) => isOpen);
  const failed = entries.find(({ kind, error }) => error && !(anyOpen && kind === "added"));
  return hasLocalPack() ? undefined : failed?.error;
}

/**
 * Wait until enough packs are open to scan, or reject with the reason. One pack on the device is
 * enough: no other may block or delay it, and they join it when they are ready.
 */
export async function waitUntilScannable() {
  await localPacksSettled;
  if (hasLocalPack()) return;
  await allPacksSettled;
  if (fatalError()) await syncPacks();
  const error = fatalError();
  if (!error) return;
  if (manifest.latest === null) await rethrowAsOffline(error, "not-saved");
  throw error;
}

/**
 * Fetch the host's manifest, and open its packs. Rejects if it has none for this version of the
 * app.
 * @param {number} [timeoutMs] see `fetchManifest`
 */
async function syncWithHost(timeoutMs) {
  hostAskedAtMs = performance.now();
  await syncPacks(await fetchManifest(timeoutMs));
}

/** Call `syncWithHost` with a long timeout, and ignore any failure. */
export function syncWithHostInBackground() {
  syncWithHost(STALL_TIMEOUT_MS).catch(() => {});
}

/** Try again to load the packs that failed, at most once in `RETRY_INTERVAL_MS`. */
export function retryMissingPacks() {
  const isDue = performance.now() > hostAskedAtMs + RETRY_INTERVAL_MS;
  if (isDue && missingPacks().some(({ error }) => error)) syncWithHostInBackground();
}

/**
 * Download the missing byte ranges. If that fails, close the pack when it has been replaced or
 * others can do without it; otherwise reject.
 * @param {loader.MissingBytes} missing
 */
async function fetchOrGiveUp(missing) {
  const source = loader.sourceOf(missing.pack);
  await loader.fetchMissingBytes(missing).catch(async (error) => {
    // The host may have replaced this edition, or the whole app.
    await syncWithHost().catch((failure) => failure.code === "outdated" && Promise.reject(failure));
    if (!loader.isOpen(source)) return;
    // Offline, a pack that was not saved would make every frame fail, even for the saved ones.
    if (missing.section !== POINTS || !hasLocalPack()) throw error;
    for (const entry of entries) if (entry.id === missing.pack) markFailed(entry, error);
    loader.remove(missing.pack);
  });
}

/**
 * Call Python. Whenever it lacks some of a pack's bytes, download them and repeat the call.
 * @param {() => string} call
 * @returns {Promise<any>}
 */
export async function callWithPackBytes(call) {
  await withHeartbeat(localPacksSettled);
  for (;;) {
    const reply = parseReply(call());
    if (reply?.failure !== "missing-bytes") return reply;
    await withHeartbeat(fetchOrGiveUp(reply));
    // A hard photo may need many short rounds, which together would trip the watchdog.
    heartbeat();
  }
}
