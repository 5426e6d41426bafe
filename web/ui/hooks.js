/** Preact hooks for values that load asynchronously. */

import { useLayoutEffect, useState } from "preact/hooks";

/**
 * Run an effect, and abort its signal when the keys change or the component is removed.
 * @param {(signal: AbortSignal) => unknown} start
 * @param {unknown[]} keys
 */
export function useSignalEffect(start, keys) {
  useLayoutEffect(() => {
    const controller = new AbortController();
    start(controller.signal);
    return () => controller.abort();
  }, keys);
}

/**
 * Load a value once, and again whenever `watch` calls its listener.
 * @template T
 * @param {() => Promise<T>} read
 * @param {(listener: () => void) => () => void} [watch] returns a function that unsubscribes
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
 * Load a blob, and return an object URL that is revoked when it is no longer shown.
 * @param {(signal: AbortSignal) => Promise<Blob | null | void>} load must not reject
 * @param {unknown[]} keys it loads again when one of them changes
 * @returns {string} "" until the blob has loaded
 */
export function useBlobUrl(load, keys) {
  const [url, setUrl] = useState("");
  useSignalEffect(async (signal) => {
    setUrl("");
    const blob = await load(signal);
    if (!blob || signal.aborted) return;
    const objectUrl = URL.createObjectURL(blob);
    signal.onabort = () => URL.revokeObjectURL(objectUrl);
    setUrl(objectUrl);
  }, keys);
  return url;
}
