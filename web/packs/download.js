/** Get a site's files, from the device or the host, and prove that they are the listed ones. */

import { AwakeTimer } from "../awake-timer.js";
import { readStored, sha256Of, store } from "../storage/files.js";
import { Problem } from "../problem.js";
import { isWebPage, siteUrl } from "../site.js";

/** @import {SiteFile} from "../site.js" */
/** @typedef {{onBytes?: (soFar: number) => void, signal?: AbortSignal}} Watch */

/** With no byte of any file for this long, the connection counts as lost. */
const STALL_MS = 30_000;
/** Requests at a time: enough to hide a mobile network's delay. */
const LANES = 12;
/** Files in flight may hold this much memory together, and one more. */
const LANE_BYTES = 8 << 20;

/** @type {Set<AwakeTimer>} one for each download: a file may wait long behind the others */
const stallTimers = new Set();

/** @param {string} hex */
function hexToBase64(hex) {
  return btoa(hex.replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16))));
}

/**
 * @param {SiteFile} file
 * @param {RequestCache} cache
 * @param {Watch} watch
 */
async function fetchVerified(file, cache, { onBytes, signal }) {
  // Plain HTTP has no crypto.subtle. `integrity` checks the same hash there, but it holds the
  // body back until the end, which would hide the progress everywhere else.
  const integrity = isSecureContext ? "" : `sha256-${hexToBase64(file.sha256)}`;
  const response = await fetch(siteUrl(file.copy ?? file.url), { cache, integrity, signal });
  if (!response.ok || !response.body) throw new Error(`the host answered ${response.status}`);

  const bytes = new Uint8Array(file.bytes);
  const reader = response.body.getReader();
  const mismatch = () =>
    isWebPage(response)
      ? new Problem("not-found", file.url)
      : new Error("the host sent something else");
  let filled = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    if (filled + chunk.value.length > bytes.length) {
      await reader.cancel();
      throw mismatch();
    }
    bytes.set(chunk.value, filled);
    filled += chunk.value.length;
    for (const timer of stallTimers) timer.restart();
    onBytes?.(filled);
  }
  if (filled < bytes.length) throw mismatch();
  if (isSecureContext && (await sha256Of(bytes)) !== file.sha256) throw mismatch();
  return bytes;
}

/**
 * @param {SiteFile} file
 * @param {Watch} [watch]
 */
export async function fromHost(file, { onBytes, signal } = {}) {
  signal?.throwIfAborted();
  const stopper = new AbortController();
  const stop = () => stopper.abort();
  signal?.addEventListener("abort", stop);
  // Plain HTTP shows no byte of a file until all have come.
  const timer = new AwakeTimer(isSecureContext ? STALL_MS : Infinity, stop);
  stallTimers.add(timer);
  const watch = { onBytes, signal: stopper.signal };
  try {
    // The second try goes past the cache, which may be holding a wrong answer for good.
    return await fetchVerified(file, "default", watch).catch(() =>
      fetchVerified(file, "reload", watch),
    );
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof Problem) throw error;
    const { message } = /** @type {Error} */ (error);
    const cause = stopper.signal.aborted ? "the host stopped answering" : message;
    throw new Problem("download", `${file.url}: ${cause}`);
  } finally {
    timer.stop();
    stallTimers.delete(timer);
    signal?.removeEventListener("abort", stop);
  }
}

/**
 * Take a file from the device or, failing that, from the host, and keep it if there is room.
 * @param {SiteFile} file
 * @param {Watch} [watch]
 */
export async function fetchFile(file, watch = {}) {
  const stored = await readStored(file);
  const bytes = stored ?? (await fromHost(file, watch));
  if (stored) watch.onBytes?.(stored.length);
  else store(file.sha256, bytes).catch(() => {});
  return bytes;
}

/**
 * Add up the progress of several files.
 * @param {number} total bytes
 * @param {(progress: import("../engine/protocol.js").Progress) => void} onProgress
 * @returns {() => (soFar: number) => void} gives the `onBytes` of one more file
 */
export function tally(total, onProgress) {
  let loaded = 0;
  return () => {
    let counted = 0;
    return (soFar) => {
      if (soFar <= counted) return;
      loaded += soFar - counted;
      counted = soFar;
      onProgress({ loaded, total });
    };
  };
}

/** @param {{bytes: number}[]} files */
export const sizeOf = (files) => files.reduce((sum, file) => sum + file.bytes, 0);

/**
 * @param {SiteFile[]} files all that will be asked for
 * @param {(progress: import("../engine/protocol.js").Progress) => void} onProgress
 * @returns {(file: SiteFile) => Promise<Uint8Array<ArrayBuffer>>}
 */
export function downloader(files, onProgress) {
  const counter = tally(sizeOf(files), onProgress);
  return (file) => fetchFile(file, { onBytes: counter() });
}

/**
 * Work through files a few at a time. After a failure none is begun, and those under way finish.
 * @template {{bytes: number}} File
 * @template T
 * @param {File[]} files
 * @param {(file: File) => Promise<T>} work
 * @param {number} [lanes]
 * @returns {Promise<T[]>} in the files' order
 */
export async function inLanes(files, work, lanes = LANES) {
  /** @type {T[]} */
  const results = [];
  /** @type {unknown[]} */
  const errors = [];
  /** @type {Map<Promise<unknown>, File>} */
  const running = new Map();
  for (const [index, file] of files.entries()) {
    while (running.size >= lanes || sizeOf([...running.values()]) >= LANE_BYTES) {
      await Promise.race(running.keys());
    }
    if (errors.length) break;
    /** @type {Promise<unknown>} */
    const job = work(file)
      .then((result) => (results[index] = result))
      .catch((error) => errors.push(error))
      .then(() => running.delete(job));
    running.set(job, file);
  }
  await Promise.all(running.keys());
  if (errors.length) throw errors[0];
  return results;
}
