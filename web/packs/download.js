/** Gets a site's files from the device or the host, and verifies them against their hashes. */

import { Problem } from "../problem.js";
import { isMissingOnHost, isNotFound, siteUrl, STALL_TIMEOUT_MS } from "../site.js";
import { readStored, sha256Of, storeFile } from "../storage/files.js";
import { FetchError, guardedFetch } from "./guarded-fetch.js";

/** @typedef {{onBytes?: (bytesSoFar: number) => void, signal?: AbortSignal}} DownloadOptions */

/** Requests at a time: enough to hide a mobile network's latency. */
const MAX_CONCURRENT = 12;
/** No further file is started while those in progress add up to this much. */
const MAX_BYTES_IN_FLIGHT = 8 << 20;

/** @param {string} hex */
function hexToBase64(hex) {
  return btoa(hex.replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16))));
}

/**
 * Download a file once, and check its size and its hash.
 *
 * @param {SiteFile} file
 * @param {RequestCache} cache
 * @param {DownloadOptions} download
 */
async function fetchVerified(file, cache, download) {
  // Plain HTTP has no `crypto.subtle`, so `integrity` checks the hash there. It is not used
  // elsewhere, because it holds the body back until the end, which hides the progress.
  const check = isSecureContext
    ? { stallTimeoutMs: STALL_TIMEOUT_MS }
    : { stallTimeoutMs: Infinity, integrity: `sha256-${hexToBase64(file.sha256)}` };
  const options = { ...download, ...check, cache, maxBytes: file.bytes };
  const { response, bytes } = await guardedFetch(
    siteUrl(file.copy ?? file.url),
    options,
    withBytes,
  );
  if (!isSecureContext || (await sha256Of(bytes)) === file.sha256) return bytes;
  throw new FetchError("wrong", response);
}

/** @param {Response} response */
const withBytes = async (response) => ({
  response,
  bytes: new Uint8Array(await response.arrayBuffer()),
});

/**
 * Download and verify a file. Rejects with a Problem.
 * @param {SiteFile} file
 * @param {DownloadOptions} [download]
 */
export async function fetchFromHost(file, download = {}) {
  try {
    // The second attempt bypasses the HTTP cache, which may hold a wrong response for ever.
    return await fetchVerified(file, "default", download).catch((error) =>
      error.code === "stalled" ? Promise.reject(error) : fetchVerified(file, "reload", download),
    );
  } catch (error) {
    if (!(error instanceof FetchError)) throw error;
    const { response, message } = error;
    // On plain HTTP, `integrity` hides the response that it rejected.
    const url = siteUrl(file.copy ?? file.url);
    const isMissing = response
      ? isNotFound(response)
      : !isSecureContext && (await isMissingOnHost(url));
    throw new Problem(isMissing ? "not-found" : "download", `${file.url}: ${message}`);
  }
}

/**
 * Return a file from the device, or else download it and store it if there is room.
 * @param {SiteFile} file
 * @param {DownloadOptions} [download]
 */
export async function fetchFile(file, download = {}) {
  const stored = await readStored(file);
  const bytes = stored ?? (await fetchFromHost(file, download));
  if (stored) download.onBytes?.(stored.length);
  else storeFile(file.sha256, bytes).catch(() => {});
  return bytes;
}

/**
 * Add up the progress of several downloads.
 * @param {number} total in bytes; progress never exceeds it
 * @param {(progress: Progress) => void} onProgress
 * @returns {() => (bytesSoFar: number) => void} returns the `onBytes` for one more file
 */
export function progressTracker(total, onProgress) {
  let loaded = 0;
  return () => {
    let counted = 0;
    return (bytesSoFar) => {
      if (bytesSoFar <= counted || loaded === total) return;
      loaded = Math.min(total, loaded + bytesSoFar - counted);
      counted = bytesSoFar;
      onProgress({ loaded, total });
    };
  };
}

/** @param {{bytes: number}[]} files */
export const totalBytes = (files) => files.reduce((sum, file) => sum + file.bytes, 0);

/**
 * Return a `fetchFile` that reports the combined progress of these files.
 * @param {SiteFile[]} files
 * @param {(progress: Progress) => void} onProgress
 * @returns {(file: SiteFile) => Promise<Uint8Array<ArrayBuffer>>}
 */
export function downloader(files, onProgress) {
  const trackFile = progressTracker(totalBytes(files), onProgress);
  return (file) => fetchFile(file, { onBytes: trackFile() });
}

/**
 * Process files a few at a time. After a failure no more are started, and it rejects once those in
 * progress have finished.
 * @template {{bytes: number}} File
 * @template T
 * @param {File[]} files
 * @param {(file: File) => Promise<T>} work
 * @returns {Promise<T[]>} in the files' order
 */
export async function mapConcurrently(files, work) {
  /** @type {T[]} */
  const results = [];
  /** @type {unknown[]} */
  const errors = [];
  /** @type {Map<Promise<unknown>, File>} */
  const running = new Map();
  for (const [index, file] of files.entries()) {
    while (
      running.size >= MAX_CONCURRENT ||
      totalBytes([...running.values()]) >= MAX_BYTES_IN_FLIGHT
    ) {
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
