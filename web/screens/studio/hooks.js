/** What the studio's views share. */

import { useEffect, useState } from "preact/hooks";

/**
 * An effect that is ended by a signal.
 * @param {(signal: AbortSignal) => unknown} start
 * @param {unknown[]} keys it starts afresh when one of them changes
 */
export function useSignalEffect(start, keys) {
  useEffect(() => {
    const controller = new AbortController();
    start(controller.signal);
    return () => controller.abort();
  }, keys);
}

/**
 * @param {(signal: AbortSignal) => Promise<Blob | null | void>} load which never rejects
 * @param {unknown[]} keys it loads afresh when one of them changes
 * @returns {string} the blob's address for as long as it is shown, and nothing until then
 */
export function useBlobUrl(load, keys) {
  const [url, setUrl] = useState("");
  useSignalEffect(async (signal) => {
    setUrl("");
    const blob = await load(signal);
    if (!blob || signal.aborted) return;
    const made = URL.createObjectURL(blob);
    signal.onabort = () => URL.revokeObjectURL(made);
    setUrl(made);
  }, keys);
  return url;
}
