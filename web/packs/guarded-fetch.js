/** `fetch` with a stall timeout and a size limit. All downloads use it. */

import { AwakeTimer } from "../awake-timer.js";

/**
 * @typedef {object} Limits
 * @property {number} stallTimeoutMs fail if the host sends nothing for this long
 * @property {number} [maxBytes]
 * @property {(bytesSoFar: number, response: Response) => void} [onBytes]
 */

/** @type {Map<AwakeTimer, string>} The origin of each request in progress. */
const watchdogs = new Map();

export class FetchError extends Error {
  /**
   * @param {"unreachable" | "stalled" | "status" | "wrong"} code
   * @param {Response} [response] if the host began to answer
   */
  constructor(code, response) {
    const messages = {
      unreachable: "the host is out of reach",
      stalled: "the host stopped answering",
      status: `the host answered ${response?.status}`,
      wrong: "the host sent something else",
    };
    super(messages[code]);
    this.code = code;
    this.response = response;
  }
}

/**
 * Fetch a URL within limits. Rejects with a FetchError, or with the reason of an aborted `signal`.
 * @template T
 * @param {string} url
 * @param {RequestInit & Limits} options
 * @param {(response: Response) => Promise<T>} read consumes the body
 * @returns {Promise<T>}
 */
export async function guardedFetch(url, options, read) {
  const { stallTimeoutMs, maxBytes = Infinity, onBytes, signal, ...init } = options;
  const { origin } = new URL(url);
  const controller = new AbortController();
  const stop = () => controller.abort(signal?.reason);
  signal?.throwIfAborted();
  signal?.addEventListener("abort", stop);
  const watchdog = new AwakeTimer(stallTimeoutMs, () =>
    controller.abort(new FetchError("stalled")),
  );
  watchdogs.set(watchdog, origin);
  try {
    const response = await fetch(url, { ...init, signal: controller.signal });
    if (!response.ok || !response.body) controller.abort(new FetchError("status", response));
    controller.signal.throwIfAborted();
    let bytes = 0;
    const counter = new TransformStream({
      transform(chunk, next) {
        // A request may be queued behind others to its host, so their bytes restart its timer too.
        for (const [each, from] of watchdogs) if (from === origin) each.restart();
        bytes += chunk.length;
        if (bytes > maxBytes) controller.abort(new FetchError("wrong", response));
        controller.signal.throwIfAborted();
        onBytes?.(bytes, response);
        next.enqueue(chunk);
      },
    });
    const body = response.body?.pipeThrough(counter);
    return await read(new Response(body, { headers: response.headers }));
  } catch {
    throw controller.signal.reason ?? new FetchError("unreachable");
  } finally {
    // This discards any of the body that `read` has left.
    controller.abort();
    watchdog.stop();
    watchdogs.delete(watchdog);
    signal?.removeEventListener("abort", stop);
  }
}
