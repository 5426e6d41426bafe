/** One HTTP request that can neither hang nor swell. All downloads are made with it. */

import { AwakeTimer } from "../awake-timer.js";

/**
 * @typedef {object} Limits
 * @property {number} stallTimeoutMs after which the host counts as gone
 * @property {number} [maxBytes]
 * @property {(soFar: number, response: Response) => void} [onBytes]
 */

/** @type {Map<AwakeTimer, string>} the origin of each transfer that is under way */
const watchdogs = new Map();

export class FetchError extends Error {
  /**
   * @param {"unreachable" | "silent" | "status" | "wrong"} code
   * @param {Response} [response] if the host began to answer
   */
  constructor(code, response) {
    const messages = {
      unreachable: "the host is out of reach",
      silent: "the host stopped answering",
      status: `the host answered ${response?.status}`,
      wrong: "the host sent something else",
    };
    super(messages[code]);
    this.code = code;
    this.response = response;
  }
}

/**
 * @template T
 * @param {string} url
 * @param {RequestInit & Limits} options
 * @param {(response: Response) => Promise<T>} read takes the body
 * @returns {Promise<T>} rejects with a TransferError, or with the reason of an aborted `signal`
 */
export async function guardedFetch(url, options, read) {
  const { stallTimeoutMs, maxBytes = Infinity, onBytes, signal, ...init } = options;
  const { origin } = new URL(url);
  const controller = new AbortController();
  const stop = () => controller.abort(signal?.reason);
  signal?.throwIfAborted();
  signal?.addEventListener("abort", stop);
  const watchdog = new AwakeTimer(stallTimeoutMs, () => controller.abort(new FetchError("silent")));
  watchdogs.set(watchdog, origin);
  try {
    const response = await fetch(url, { ...init, signal: controller.signal });
    if (!response.ok || !response.body) controller.abort(new FetchError("status", response));
    controller.signal.throwIfAborted();
    let bytes = 0;
    const counter = new TransformStream({
      transform(chunk, next) {
        // A file may wait long behind the others from its host, so their bytes count too.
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
    // This drops whatever `read` has left of the body.
    controller.abort();
    watchdog.stop();
    watchdogs.delete(watchdog);
    signal?.removeEventListener("abort", stop);
  }
}
