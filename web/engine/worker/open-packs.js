/** In the worker: keeps the packs that are open in step with the site and the library. */

import { POINTS } from "../../packs/edition.js";
import { libraryPacks, librarySource } from "../../packs/sources.js";
import { Problem } from "../../problem.js";
import { STALL_MS, explainOffline, fetchManifest } from "../../site.js";
import { savedRecords } from "../../storage/records.js";
import { heartbeat, whileWaiting } from "../../worker/serve.js";
import * as loader from "./pack-loader.js";
import { parseAnswer } from "./python.js";

/**
 * @typedef {object} Loading
 * @property {Promise<void>} settled never rejects
 * @property {boolean} [isOpen]
 * @property {unknown} [error] why the pack is unavailable
 * @property {boolean} [hasFailed] in this try, or in an earlier one
 *
 * @typedef {import("../../packs/sources.js").LibraryPack & Loading} Entry
 */

/** Between tries to get a pack of the site's that was out of reach, while no page is found. */
const RETRY_MS = 10_000;

/** @type {Promise<unknown>} settles once each pack on the device is open, or has failed */
export let local;
/** @type {Promise<unknown>} the same, for the site's other packs too */
let all;
/** @type {Entry[]} */
let entries = [];
let askedAtMs = 0;
/** @type {Manifest} */
let manifest;
/** @type {{starting: Promise<void>, counter: () => (soFar: number) => void}} */
let startUp;

/**
 * Fetch the packs while Python is starting.
 * @param {Manifest} first
 * @param {typeof startUp} start its `counter` gives the `onBytes` of each file that is read
 */
export function begin(first, start) {
  [manifest, startUp] = [first, start];
  void update();
}

/** The site's packs that are not saved, and have not come from the host, or not yet. */
export const missing = () => entries.filter(({ kind, isOpen }) => kind === "site" && !isOpen);

/** Whether any pack is open that needs no host. */
const hasSaved = () => entries.some(({ kind, isOpen }) => kind !== "site" && isOpen);

/** @param {Entry[]} some */
export const settle = (some) => Promise.all(some.map(({ settled }) => settled));

/** @param {Entry} entry */
async function open(entry) {
  const preloaded = await loader.preload(await librarySource(entry, startUp.counter));
  await startUp.starting;
  if (!entries.includes(entry)) return;
  loader.open(entry.id, preloaded, entry.kind === "added" ? "preferred" : "plain");
  entry.isOpen = true;
}

/** @type {(entry: Entry, error: unknown) => void} */
function fail(entry, error) {
  Object.assign(entry, { isOpen: false, hasFailed: true, error: Problem.from(error, "start") });
}

/** @param {PackRecord[]} records */
function arrange(records) {
  // While a new version of the app waits, the host has only that version's packs.
  const wanted = libraryPacks((manifest.latest ?? manifest).packs, records);
  for (const { id } of entries) if (!wanted.some((each) => each.id === id)) loader.remove(id);
  entries = wanted.map((pack) => {
    const known = entries.find(({ id }) => id === pack.id);
    // A pack that has just been saved is opened afresh, so that it asks for no more slices.
    if (known && !known.error && known.kind === pack.kind) return known;
    /** @type {Entry} */
    const entry = { ...pack, hasFailed: known?.hasFailed, settled: Promise.resolve() };
    entry.settled = open(entry).catch((error) => fail(entry, error));
    return entry;
  });
  return entries;
}

/**
 * Open the packs that are new or that failed before, and close those that have gone.
 * @param {Manifest} [newer]
 */
export function update(newer = manifest) {
  // A host that has not answered in time says nothing new.
  if (newer.latest !== null) manifest = newer;
  const arranged = savedRecords().then(({ packs }) => arrange(packs));
  local = arranged.then((now) => settle(now.filter(({ kind }) => kind !== "site")));
  return (all = arranged.then(settle));
}

/** A reader's own pack that is damaged does not stop the site's. The library names it. */
function fatalError() {
  const anyOpen = entries.some(({ isOpen }) => isOpen);
  const failed = entries.find(({ kind, error }) => error && !(anyOpen && kind === "added"));
  return hasSaved() ? undefined : failed?.error;
}

/**
 * Wait until there is enough to scan with, or reject with the reason why there is not. A pack on
 * the device is enough: no other may stop it or hold it up, and they join it when they can.
 */
export async function usable() {
  await local;
  if (hasSaved()) return;
  await all;
  if (fatalError()) await update();
  const error = fatalError();
  if (!error) return;
  if (manifest.latest === null) await explainOffline(error, "not-saved");
  throw error;
}

/**
 * Ask the host what it has now, and follow that. Rejects if it cannot be followed.
 * @param {number} [timeoutMs] see `fetchManifest`
 */
async function followHost(timeoutMs) {
  askedAtMs = performance.now();
  await update(await fetchManifest(timeoutMs));
}

/** Follow the host, however slow it is, with nothing waiting for that. */
export function followInBackground() {
  followHost(STALL_MS).catch(() => {});
}

/** Try again for the packs that could not be had, unless that was done a moment ago. */
export function retry() {
  const isDue = performance.now() > askedAtMs + RETRY_MS;
  if (isDue && missing().some(({ error }) => error)) followInBackground();
}

/**
 * Download the missing byte ranges. If that fails, see that Python no longer asks, or else reject.
 * @param {loader.Absence} absence
 */
async function supply(absence) {
  const source = loader.sourceOf(absence.pack);
  await loader.supply(absence).catch(async (error) => {
    // The host may have a new edition in its place, or a new version of everything.
    await followHost().catch((why) => why.code === "outdated" && Promise.reject(why));
    if (!loader.isOpen(source)) return;
    // With no network, a pack that was not saved would make every frame fail for those that were.
    if (absence.section !== POINTS || !hasSaved()) throw error;
    for (const entry of entries) if (entry.id === absence.pack) fail(entry, error);
    loader.remove(absence.pack);
  });
}

/**
 * Make a call into Python, and again for as long as it lacks some of a pack's bytes.
 * @param {() => string} call
 * @returns {Promise<any>}
 */
export async function withData(call) {
  await whileWaiting(local);
  for (;;) {
    const answer = parseAnswer(call());
    if (answer?.failure !== "absent") return answer;
    await whileWaiting(supply(answer));
    // A hard photo may take many short rounds.
    heartbeat();
  }
}
