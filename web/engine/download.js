/** Fetch a site's files and prove that they are the ones in its manifest. */

import { Problem } from "../problem.js";
import { siteUrl } from "../site.js";

/** @import {SiteFile} from "../site.js" */

/** @param {string} hex */
function hexToBase64(hex) {
  return btoa(hex.replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16))));
}

/**
 * @param {SiteFile} file
 * @param {RequestCache} cache
 * @param {(bytes: number) => void} onBytes
 */
async function fetchVerified(file, cache, onBytes) {
  const expected = hexToBase64(file.sha256);
  // Plain HTTP has no crypto.subtle. `integrity` checks the same hash there, but it holds the
  // body back until the end, which would hide the progress everywhere else.
  const integrity = isSecureContext ? "" : `sha256-${expected}`;
  const response = await fetch(siteUrl(file.url), { cache, integrity });
  if (!response.ok || !response.body) throw new Error(`the host answered ${response.status}`);

  const bytes = new Uint8Array(file.bytes);
  const reader = response.body.getReader();
  const mismatch = new Error("the host sent something else");
  let filled = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    if (filled + chunk.value.length > bytes.length) {
      await reader.cancel();
      throw mismatch;
    }
    bytes.set(chunk.value, filled);
    filled += chunk.value.length;
    onBytes(filled);
  }
  if (filled < bytes.length) throw mismatch;
  if (isSecureContext) {
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
    if (btoa(String.fromCharCode(...digest)) !== expected) throw mismatch;
  }
  return bytes;
}

/**
 * @param {SiteFile[]} files all that will be asked for
 * @param {(progress: import("./protocol.js").Progress) => void} onProgress
 * @returns {(file: SiteFile) => Promise<Uint8Array<ArrayBuffer>>}
 */
export function downloader(files, onProgress) {
  const total = files.reduce((sum, file) => sum + file.bytes, 0);
  let loaded = 0;
  return async (file) => {
    let counted = 0;
    /** @param {number} bytes */
    const onBytes = (bytes) => {
      if (bytes <= counted) return;
      loaded += bytes - counted;
      counted = bytes;
      onProgress({ loaded, total });
    };
    try {
      // The second try goes past the cache, which may be holding a wrong answer for good.
      return await fetchVerified(file, "default", onBytes).catch(() =>
        fetchVerified(file, "reload", onBytes),
      );
    } catch (error) {
      throw new Problem("download", `${file.url}: ${/** @type {Error} */ (error).message}`);
    }
  };
}
