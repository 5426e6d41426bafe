/** The site's files on the device, in Cache Storage under their SHA-256. sw.js reads them too. */

import { notifyStorageChanged, STORAGE_NAME } from "./records.js";

/** @param {string} sha256 */
const storedUrl = (sha256) => new URL(`../../stored/${sha256}`, import.meta.url).href;

/** Opened for each use, since an old handle would keep writing to a cache that has been evicted. */
const openCache = async () => caches.open(STORAGE_NAME);

/** @param {BufferSource} bytes */
export async function sha256Of(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Read and verify a file. A damaged one is removed, so that it counts as missing.
 * @param {SiteFile} file
 * @returns {Promise<Uint8Array<ArrayBuffer> | null>} null if it is missing, or there is no storage
 */
export async function readStored({ sha256 }) {
  const match = async () => caches.match(storedUrl(sha256), { cacheName: STORAGE_NAME });
  const response = await match().catch(() => null);
  if (!response) return null;
  const bytes = await response.arrayBuffer().catch(() => null);
  if (bytes && (await sha256Of(bytes)) === sha256) return new Uint8Array(bytes);
  await removeStored([sha256]).then(notifyStorageChanged, () => {});
  return null;
}

/**
 * @param {string} sha256
 * @param {BodyInit} content It is copied before this returns.
 */
export async function storeFile(sha256, content) {
  const response = new Response(content);
  await (await openCache()).put(storedUrl(sha256), response);
}

/** @returns {Promise<Set<string>>} hashes */
export async function listStored() {
  const requests = await openCache()
    .then((cache) => cache.keys())
    .catch(() => []);
  return new Set(requests.map(({ url }) => url.slice(url.lastIndexOf("/") + 1)));
}

/** @param {string[]} hashes */
export async function removeStored(hashes) {
  const cache = await openCache();
  await Promise.all(hashes.map((sha256) => cache.delete(storedUrl(sha256))));
}
