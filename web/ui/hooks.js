/** Showing what takes time to get, with Preact. */

import { useLayoutEffect, useState } from "preact/hooks";

/**
 * An effect that is ended by a signal.
 * @param {(signal: AbortSignal) => unknown} start
 * @param {unknown[]} keys it starts afresh when one of them changes
 */
export function useSignalEffect(start, keys) {
  useLayoutEffect(() => {
    const controller = new AbortController();
    start(controller.signal);
    return () => controller.abort();
  }, keys);
}

/**
 * @template T
 * @param {() => Promise<T>} read
 * @param {(listener: () => void) => () => void} [watch] says when to read again
 * @returns {T | null | undefined} undefined until it has been read, and null if it cannot be
 */
export function useLoaded(read, watch) {
  const [value, setValue] = useState(/** @type {T | null | undefined} */ (undefined));
  useLayoutEffect(() => {
    const load = () => read().then(setValue, () => setValue(null));
    load();
    return watch?.(load);
  }, []);
  return value;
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
