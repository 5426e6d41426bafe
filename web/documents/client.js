/**
 * A second Python, with PDFium, for making packs and writing PDFs. It has a worker of its own,
 * so a file that crashes or hangs it fails one call, and the next call starts it afresh.
 */

import { WorkerClient } from "../worker/client.js";

/** Silence allowed for a call: many times a hard page on a slow phone. */
const TIMEOUT_MS = 60_000;
/** Files that keep their paths, so that Python need not open them afresh for each call. */
const KEPT_PATHS = 4;

/** Bad input, in one line that names the file, the cause and the remedy. The worker is sound. */
export class InputError extends Error {
  /**
   * @param {string} message
   * @param {string} [kind] the class of Python's error, such as "PasswordError"
   */
  constructor(message, kind = "") {
    super(message);
    this.name = "InputError";
    this.kind = kind;
  }
}

/** Anywhere in a call's arguments, it reaches Python as a path, and is never in memory whole. */
export class PythonFile {
  /**
   * @param {string} id the same only for the same content
   * @param {string} name what messages call it
   * @param {() => Blob | Promise<Blob>} blob
   */
  constructor(id, name, blob) {
    this.id = id;
    this.name = name;
    this.blob = blob;
  }
}

/** @type {(value: any, replace: (file: PythonFile) => unknown) => any} */
function mapFiles(value, replace) {
  if (value instanceof PythonFile) return replace(value);
  if (Array.isArray(value)) return value.map((item) => mapFiles(item, replace));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, mapFiles(v, replace)]));
}

export class DocumentWorker extends WorkerClient {
  script = "documents-worker.js";
  /** @type {Map<string, [path: string, blob: Blob]>} the least recently used first */
  #placed = new Map();
  #folders = 0;

  /**
   * Call a Python function. Calls are answered in order. It rejects with a InputError for bad input,
   * and with a Problem for anything else.
   * @param {string} target "module:function", or "pictures:method" of worker/pictures.js
   * @param {unknown[]} values plain values; a Uint8Array arrives as bytes, and so they return
   * @param {number} [timeoutMs]
   * @returns {Promise<any>}
   */
  async run(target, values, timeoutMs = TIMEOUT_MS) {
    const answer = await this.enqueue(async () => {
      if (!this.isReady) await this.ready();
      return this.request("run", [target, ...(await this.#place(values))], { timeoutMs });
    });
    if ("refusal" in answer) throw new InputError(answer.refusal, answer.kind);
    return answer.value;
  }

  /**
   * @param {unknown[]} values
   * @returns the values with a path for each file, and all that Python should see, by path
   */
  async #place(values) {
    const blobs = new Map();
    mapFiles(values, (file) => blobs.set(file, null));
    for (const file of blobs.keys()) blobs.set(file, await file.blob());
    const withPaths = mapFiles(values, (file) => {
      const key = `${file.id} ${file.name}`;
      const fresh = `/files/${this.#folders++}/${file.name.replaceAll("/", "∕")}`;
      const placed = this.#placed.get(key) ?? [fresh, blobs.get(file)];
      this.#placed.delete(key);
      this.#placed.set(key, placed);
      return placed[0];
    });
    const files = new Map(this.#placed.values());
    for (const key of [...this.#placed.keys()].slice(0, -KEPT_PATHS)) this.#placed.delete(key);
    return [withPaths, files];
  }
}
