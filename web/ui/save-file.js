/** Downloads a file that was made on the device. */

/** Time for a browser to start a download before its URL is revoked. */
const REVOKE_AFTER_MS = 60_000;

/**
 * @param {Blob} blob
 * @param {string} name which the browser makes safe for its file system
 */
export function saveFile(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_AFTER_MS);
}
