/**
 * A second Python, with PDFium, for making packs and writing PDFs. It has a worker of its own,
 * so a file that crashes or hangs it fails one call, and the next call starts it afresh.
 */

import { WorkerClient } from "../worker/client.js";

/** @typedef {{onProgress?: (progress: import("../worker/client.js").Progress) => void}} Options */

/** Silence allowed for a call: many times a hard page on a slow phone. */
const TIMEOUT_MS = 60_000;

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

export class DocumentWorker {
  #worker = new WorkerClient("documents-worker.js");
  /** @type {Map<string, Blob>} by path */
  #files = new Map();
  #placed = 0;
  #onProgress;

  /** @param {Options} [options] `onProgress` follows the download */
  constructor({ onProgress } = {}) {
    this.#onProgress = onProgress;
  }

  /** Whether the worker has started, and has not ended since. */
  get isReady() {
    return this.#worker.isReady;
  }

  /** Start the worker unless it is running, and wait until it can answer. */
  ready() {
    return this.#worker.ready((progress) => progress.total && this.#onProgress?.(progress));
  }

  /**
   * Call a Python function. Calls are answered in order. It rejects with a Refusal for bad input,
   * and with a Problem for anything else.
   * @param {string} target "module:function", or "pictures:method" of worker/pictures.js
   * @param {...unknown} values plain values; a Uint8Array arrives as bytes, and so they return
   * @returns {Promise<any>}
   */
  run(target, ...values) {
    return this.runWithin(TIMEOUT_MS, target, ...values);
  }

  /**
   * As `run`, for a call that may take longer, or must not take as long.
   * @param {number} timeoutMs
   * @param {string} target
   * @param {...unknown} values
   * @returns {Promise<any>}
   */
  async runWithin(timeoutMs, target, ...values) {
    const files = new Map(this.#files);
    const answer = await this.#worker.inTurn(async () => {
      if (!this.isReady) await this.ready();
      return this.#worker.call("run", [target, values, files], { timeoutMs });
    });
    if ("refusal" in answer) throw new Refusal(answer.refusal, answer.kind);
    return answer.value;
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
    this.#worker.close();
  }
}
