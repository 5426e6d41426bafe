/**
 * A second Python, with PDFium, for making packs and writing PDFs. It has a worker of its own,
 * so a file that crashes or hangs it fails one call, and the next call starts it afresh.
 */

import { Problem } from "../problem.js";
import { codeUrl } from "../site.js";

/**
 * @import {Progress} from "../engine/protocol.js"
 *
 * @typedef {{type: "start"}
 *   | {type: "run", target: string, values: unknown[], files: Map<string, Blob>}} Request
 * @typedef {{type: "progress", progress: Progress}
 *   | {type: "done", value?: unknown}
 *   | {type: "refused", message: string, kind: string}
 *   | {type: "failed", code: import("../problem.js").ProblemCode, detail: string}} Reply
 * @typedef {{onProgress?: (progress: Progress) => void}} Options
 */

/** Silence allowed while starting. On plain HTTP progress comes only once a file. */
const START_PATIENCE_MS = 120_000;
/** Silence allowed for a call: many times a hard page on a slow phone. */
const PATIENCE_MS = 60_000;

/** Bad input, in one line that names the file, the cause and the remedy. The worker is sound. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {string} [kind] the class of Python's error, such as "PasswordError"
   */
  constructor(message, kind = "") {
    super(message);
    this.name = "Refusal";
    this.kind = kind;
  }
}

export class Workshop {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Promise<unknown>} settles when every call so far has been answered */
  #queue = Promise.resolve();
  /** @type {((why: Error) => void) | null} fails the request that the worker has */
  #abandon = null;
  /** @type {Map<string, Blob>} */
  #files = new Map();
  #placed = 0;
  #closings = 0;
  /** Whether the worker has started, and has not ended since. */
  isReady = false;
  #onProgress;

  /** @param {Options} [options] `onProgress` follows the download */
  constructor({ onProgress } = {}) {
    this.#onProgress = onProgress;
  }

  /** Start the worker unless it is running, and wait until it can answer. */
  ready() {
    return this.#inTurn(async () => {});
  }

  /**
   * Call a Python function. Calls are answered in order. It rejects with a Refusal for bad input,
   * and with a Problem for anything else.
   * @param {string} target "module:function", or "pictures:method" of worker/pictures.js
   * @param {...unknown} values plain values; a Uint8Array arrives as bytes, and so they return
   * @returns {Promise<any>}
   */
  run(target, ...values) {
    return this.runWithin(PATIENCE_MS, target, ...values);
  }

  /**
   * As `run`, for a call that may take longer, or must not take as long.
   * @param {number} patienceMs
   * @param {string} target
   * @param {...unknown} values
   * @returns {Promise<any>}
   */
  runWithin(patienceMs, target, ...values) {
    const files = new Map(this.#files);
    return this.#inTurn(() => this.#ask({ type: "run", target, values, files }, patienceMs));
  }

  /**
   * Let Python read a file without holding it in memory. Messages show only its name.
   * @param {Blob} blob
   * @param {string} name
   * @returns {string} a path, good for calls that are made before `release`
   */
  place(blob, name) {
    const path = `/files/${this.#placed++}/${name.replaceAll("/", "∕")}`;
    this.#files.set(path, blob);
    return path;
  }

  /** @param {string} path */
  release(path) {
    this.#files.delete(path);
  }

  /** Free the worker's memory and reject what is waiting. A later call starts it again. */
  close() {
    this.#closings += 1;
    this.#end(new Problem("closed"));
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  #inTurn(work) {
    const closings = this.#closings;
    const turn = this.#queue.then(async () => {
      if (closings !== this.#closings) throw new Problem("closed");
      if (!this.#worker) await this.#start();
      return work();
    });
    this.#queue = turn.then(
      () => {},
      () => {},
    );
    return turn;
  }

  async #start() {
    this.#worker = new Worker(codeUrl("documents-worker.js"), { type: "module" });
    this.#worker.onerror = (event) => {
      event.preventDefault();
      // A script that never arrived gives a bare event.
      const missing = new Problem("download", "the studio’s scripts are missing or damaged");
      this.#end(event.message ? new Problem("crashed", event.message) : missing);
    };
    await this.#ask({ type: "start" }, START_PATIENCE_MS);
    this.isReady = true;
  }

  /**
   * @param {Request} request
   * @param {number} patienceMs a worker that hangs, or is killed for its memory, sends no event
   */
  async #ask(request, patienceMs) {
    const worker = /** @type {Worker} */ (this.#worker);
    const hang = () => this.#end(new Problem("crashed", `no answer in ${patienceMs / 1000} s`));
    let watchdog = setTimeout(hang, patienceMs);
    try {
      return await new Promise((resolve, reject) => {
        this.#abandon = reject;
        worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data: reply }) => {
          if (reply.type === "done") resolve(reply.value);
          else if (reply.type === "refused") reject(new Refusal(reply.message, reply.kind));
          else if (reply.type === "failed") this.#end(new Problem(reply.code, reply.detail));
          else {
            clearTimeout(watchdog);
            watchdog = setTimeout(hang, patienceMs);
            this.#onProgress?.(reply.progress);
          }
        };
        worker.postMessage(request);
      });
    } finally {
      clearTimeout(watchdog);
    }
  }

  /** @param {Problem} fate */
  #end(fate) {
    this.#worker?.terminate();
    this.#worker = null;
    this.isReady = false;
    this.#abandon?.(fate);
  }
}
