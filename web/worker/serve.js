/** The worker's side of client.js. */

import { expose } from "comlink";
import { Problem } from "../problem.js";

/** @import {ProblemCode} from "../problem.js" */

const HEARTBEAT_MS = 3000;

/**
 * Expose methods to the page's `WorkerClient`, which calls `start` before any other.
 * @param {Record<string, (...args: any[]) => unknown>} methods
 * @param {(method: string) => ProblemCode} failureCode gives the code for an unexpected error in
 *   any method but `start`. After "crashed", the page replaces the worker.
 */
export function serve(methods, failureCode) {
  expose(async (/** @type {string} */ name, /** @type {unknown[]} */ ...args) => {
    try {
      return await methods[name](...args);
    } catch (error) {
      const { code, detail } = Problem.from(error, name === "start" ? "start" : failureCode(name));
      throw { code, detail };
    }
  });
  addEventListener("messageerror", () => reportError(new Error("a call could not be read")));
}

/**
 * Tell the page that the worker has not hung, which restarts its watchdogs.
 * @param {Progress} [progress] of the downloads at start
 */
export function heartbeat(progress) {
  postMessage({ progress });
}

/**
 * Send heartbeats until a promise settles. A download may take longer than the watchdog allows.
 * @template T
 * @param {Promise<T>} promise
 */
export function withHeartbeat(promise) {
  const timer = setInterval(() => heartbeat(), HEARTBEAT_MS);
  return promise.finally(() => clearInterval(timer));
}
