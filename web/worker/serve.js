/** The worker's side of client.js. */

import { expose } from "comlink";
import { Problem } from "../problem.js";

/** @import {ProblemCode} from "../problem.js" */

const HEARTBEAT_MS = 3000;

/**
 * Answer the page's calls, the first of which is to `start`.
 * @param {Record<string, (...args: any[]) => unknown>} methods
 * @param {(method: string) => ProblemCode} failureCode names an unexpected failure of any other
 *   method. After "crashed", the page replaces the worker.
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
 * Show the page that the worker has not hung.
 * @param {Progress} [progress] of its start
 */
export function heartbeat(progress) {
  postMessage({ progress });
}

/**
 * Wait for the network, which may take longer than the page allows a silent worker.
 * @template T
 * @param {Promise<T>} promise
 */
export function withHeartbeat(promise) {
  const timer = setInterval(() => heartbeat(), HEARTBEAT_MS);
  return promise.finally(() => clearInterval(timer));
}
