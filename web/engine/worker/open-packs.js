/** In the worker: keeps the packs that are open in step with the site and the library. */

import { POINTS } from "../../packs/edition.js";
import { libraryPacks, librarySource } from "../../packs/sources.js";
import { Problem } from "../../problem.js";
import { STALL_TIMEOUT_MS, rethrowAsOffline, fetchManifest } from "../../site.js";
import { savedRecords } from "../../storage/records.js";
import { heartbeat, withHeartbeat } from "../../worker/serve.js";
import * as loader from "./pack-loader.js";
import { parseReply } from "./python.js";

/**
 * @typedef {object} LoadState
 * @property {Promise<void>} settled never rejects
 * @property {boolean} [isOpen]
 * @property {unknown} [error] why the pack is unavailable
 * @property {boolean} [hasFailed] in this try, or in an earlier one
 *
 * @typedef {import("../../packs/sources.js").LibraryPack & LoadState} Entry
 */

/** Between tries to get a pack of the site's that was out of reach, while no page is found. */
const RETRY_INTERVAL_MS = 10_000;

/** @type {Promise<unknown>} settles once each pack on the device is open, or has failed */
export let localPacksSettled;
/** @type {Promise<unknown>} the same, for the site's other packs too */
let allPacksSettled;
/** @type {Entry[]} */
let entries = [];
let hostAskedAtMs = 0;
/** @type {Manifest} */
let manifest;
/** @type {{pythonStarted: Promise<void>, trackFile: () => (soFar: number) => void}} */
let startUp;

/**
 * Fetch the packs while Python is starting.
 * @param {Manifest} first
 * @param {typeof startUp} start its `trackFile` gives the `onBytes` of each file that is read
 */
export function startLoadingPacks(first, start) {
  [manifest, startUp] = [first, start];
  void syncPacks();
}

/** The site's packs that are not saved, and have not come from the host, or not yet. */
export const missingPacks = () => entries.filter(({ kind, isOpen }) => kind === "site" && !isOpen);

/** Whether any pack is open that needs no host. */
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

/** @param {PackRecord[]} records */
function reconcile(records) {
  // While a new version of the app waits, the host has only that version's packs.
  const wanted = libraryPacks((manifest.latest ?? manifest).packs, records);
  for (const { id } of entries) if (!wanted.some((each) => each.id === id)) loader.remove(id);
  entries = wanted.map((pack) => {
    const existing = entries.find(({ id }) => id === pack.id);
    // A pack that has just been saved is opened afresh, so that it asks for no more slices.
    if (existing && !existing.error && existing.kind === pack.kind) return existing;
    /** @type {Entry} */
    const entry = { ...pack, hasFailed: existing?.hasFailed, settled: Promise.resolve() };
    entry.settled = openPack(entry).catch((error) => markFailed(entry, error));
    return entry;
  });
  return entries;
}

/**
 * Open the packs that are new or that failed before, and close those that have gone.
 * @param {Manifest} [newer]
 */
export function syncPacks(newer = manifest) {
  // A host that has not answered in time says nothing new.
  if (newer.latest !== null) manifest = newer;
  const reconciled = savedRecords().then(({ packs }) => reconcile(packs));
  localPacksSettled = reconciled.then((now) =>
    waitForPacks(now.filter(({ kind }) => kind !== "site")),
  );
  return (allPacksSettled = reconciled.then(waitForPacks));
}

/** A reader's own pack that is damaged does not stop the site's. The library names it. */
function fatalError() {
  const anyOpen = entries.some(({ isOpen }) => isOpen);
  const failed = entries.find(({ kind, error }) => error && !(anyOpen && kind === "added"));
  return hasLocalPack() ? undefined : failed?.error;
}

/**
 * Wait until there is enough to scan with, or reject with the reason why there is not. A pack on
 * the device is enough: no other may stop it or hold it up, and they join it when they can.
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
 * Ask the host what it has now, and follow that. Rejects if it cannot be followed.
 * @param {number} [timeoutMs] see `fetchManifest`
 */
async function syncWithHost(timeoutMs) {
  hostAskedAtMs = performance.now();
  await syncPacks(await fetchManifest(timeoutMs));
}

/** Follow the host, however slow it is, with nothing waiting for that. */
export function syncWithHostInBackground() {
  syncWithHost(STALL_TIMEOUT_MS).catch(() => {});
}

/** Try again for the packs that could not be had, unless that was done a moment ago. */
export function retryMissingPacks() {
  const isDue = performance.now() > hostAskedAtMs + RETRY_INTERVAL_MS;
  if (isDue && missingPacks().some(({ error }) => error)) syncWithHostInBackground();
}

/**
 * Download the missing byte ranges. If that fails, see that Python no longer asks, or else reject.
 * @param {loader.MissingBytes} missing
 */
async function fetchOrGiveUp(missing) {
  const source = loader.sourceOf(missing.pack);
  await loader.fetchMissingBytes(missing).catch(async (error) => {
    // The host may have a new edition in its place, or a new version of everything.
    await syncWithHost().catch((why) => why.code === "outdated" && Promise.reject(why));
    if (!loader.isOpen(source)) return;
    // With no network, a pack that was not saved would make every frame fail for those that were.
    if (missing.section !== POINTS || !hasLocalPack()) throw error;
    for (const entry of entries) if (entry.id === missing.pack) markFailed(entry, error);
    loader.remove(missing.pack);
  });
}

/**
 * Make a call into Python, and again for as long as it lacks some of a pack's bytes.
 * @param {() => string} call
 * @returns {Promise<any>}
 */
export async function callWithPackBytes(call) {
  await withHeartbeat(localPacksSettled);
  for (;;) {
    const reply = parseReply(call());
    if (reply?.failure !== "absent") return reply;
    await withHeartbeat(fetchOrGiveUp(reply));
    // A hard photo may take many short rounds.
    heartbeat();
  }
}
