/** Get a site's files, from the device or the host, and prove that they are the listed ones. */

import { readStored, sha256Of, store } from "../storage/files.js";
import { Problem } from "../problem.js";
import { STALL_MS, hostLacks, isLacking, siteUrl } from "../site.js";
import { TransferError, transfer } from "./guarded-fetch.js";

/** @typedef {{onBytes?: (soFar: number) => void, signal?: AbortSignal}} Watch */

/** Requests at a time: enough to hide a mobile network's delay. */
const LANES = 12;
/** Files in flight may hold this much memory together, and one more. */
const LANE_BYTES = 8 << 20;

/** @param {string} hex */
function hexToBase64(hex) {
  return btoa(hex.replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16))));
}

/**
 * @param {SiteFile} file
 * @param {RequestCache} cache
 * @param {Watch} watch
 */
async function fetchVerified(file, cache, watch) {
  // Plain HTTP has no crypto.subtle. `integrity` checks the same hash there, but it holds the
  // body back until the end, which would hide the progress everywhere else.
  const check = isSecureContext
    ? { silenceMs: STALL_MS }
    : { silenceMs: Infinity, integrity: `sha256-${hexToBase64(file.sha256)}` };
  const options = { ...watch, ...check, cache, maxBytes: file.bytes };
  const { response, bytes } = await transfer(siteUrl(file.copy ?? file.url), options, withBytes);
  if (!isSecureContext || (await sha256Of(bytes)) === file.sha256) return bytes;
  throw new TransferError("wrong", response);
}

/** @param {Response} response */
const withBytes = async (response) => ({
  response,
  bytes: new Uint8Array(await response.arrayBuffer()),
});

/**
 * @param {SiteFile} file
 * @param {Watch} [watch]
 */
export async function fromHost(file, watch = {}) {
  try {
    // The second try goes past the cache, which may be holding a wrong answer for good.
    return await fetchVerified(file, "default", watch).catch((error) =>
      error.code === "silent" ? Promise.reject(error) : fetchVerified(file, "reload", watch),
    );
  } catch (error) {
    if (!(error instanceof TransferError)) throw error;
    const { response, message } = error;
    // On plain HTTP, `integrity` hides the answer that it has refused.
    const url = siteUrl(file.copy ?? file.url);
    const isAbsent = response ? isLacking(response) : !isSecureContext && (await hostLacks(url));
    throw new Problem(isAbsent ? "not-found" : "download", `${file.url}: ${message}`);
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
 * @param {number} total bytes, beyond which it does not count
 * @param {(progress: Progress) => void} onProgress
 * @returns {() => (soFar: number) => void} gives the `onBytes` of one more file
 */
export function tally(total, onProgress) {
  let loaded = 0;
  return () => {
    let counted = 0;
    return (soFar) => {
      if (soFar <= counted || loaded === total) return;
      loaded = Math.min(total, loaded + soFar - counted);
      counted = soFar;
      onProgress({ loaded, total });
    };
  };
}

/** @param {{bytes: number}[]} files */
export const sizeOf = (files) => files.reduce((sum, file) => sum + file.bytes, 0);

/**
 * @param {SiteFile[]} files all that will be asked for
 * @param {(progress: Progress) => void} onProgress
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
 * @returns {Promise<T[]>} in the files' order
 */
export async function inLanes(files, work) {
  /** @type {T[]} */
  const results = [];
  /** @type {unknown[]} */
  const errors = [];
  /** @type {Map<Promise<unknown>, File>} */
  const running = new Map();
  for (const [index, file] of files.entries()) {
    while (running.size >= LANES || sizeOf([...running.values()]) >= LANE_BYTES) {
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
