/**
 * The client of the documents' worker: a second Python, with PDFium, which makes packs and writes
 * PDFs. A file that crashes or hangs it fails one call, and the next call restarts it.
 */

import { WorkerClient } from "../worker/client.js";

/** The default timeout of a call: many times what a hard page takes on a slow phone. */
const TIMEOUT_MS = 60_000;
/** So many recent files stay mounted, so that Python need not open them again for each call. */
const MAX_MOUNTED_FILES = 4;

/** Bad input, with a message that names the file, the cause and the remedy. The worker goes on. */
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

/** A file in a call's arguments, at any depth. Python gets a path, and reads it in blocks. */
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

/**
 * Return a copy of a value in which each PythonFile has been replaced.
 * @type {(value: any, replace: (file: PythonFile) => unknown) => any}
 */
function mapFiles(value, replace) {
  if (value instanceof PythonFile) return replace(value);
  if (Array.isArray(value)) return value.map((item) => mapFiles(item, replace));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, mapFiles(v, replace)]));
}

export class DocumentWorker extends WorkerClient {
  script = "documents-worker.js";
  /** @type {Map<string, [path: string, blob: Blob]>} the least recently used first */
  #mounted = new Map();
  #folderCount = 0;

  /**
   * Call a Python function. Calls are answered in order. It rejects with an InputError for bad
   * input, and with a Problem for anything else.
   * @param {string} target "module:function", or "images:method" for worker/image-decoder.js
   * @param {unknown[]} values plain values; a Uint8Array becomes bytes, and bytes return as one
   * @param {number} [timeoutMs]
   * @returns {Promise<any>}
   */
  async run(target, values, timeoutMs = TIMEOUT_MS) {
    const answer = await this.enqueue(async () => {
      if (!this.isReady) await this.ready();
      return this.request("run", [target, ...(await this.#assignPaths(values))], { timeoutMs });
    });
    if ("refusal" in answer) throw new InputError(answer.refusal, answer.kind);
    return answer.value;
  }

  /**
   * Give each file in a call's arguments a path.
   * @param {unknown[]} values
   * @returns the values with a path for each file, and the blobs to mount, by path
   */
  async #assignPaths(values) {
    const blobs = new Map();
    mapFiles(values, (file) => blobs.set(file, null));
    for (const file of blobs.keys()) blobs.set(file, await file.blob());
    const withPaths = mapFiles(values, (file) => {
      const key = `${file.id} ${file.name}`;
      const newPath = `/files/${this.#folderCount++}/${file.name.replaceAll("/", "∕")}`;
      const entry = this.#mounted.get(key) ?? [newPath, blobs.get(file)];
      this.#mounted.delete(key);
      this.#mounted.set(key, entry);
      return entry[0];
    });
    const files = new Map(this.#mounted.values());
    for (const key of [...this.#mounted.keys()].slice(0, -MAX_MOUNTED_FILES)) {
      this.#mounted.delete(key);
    }
    return [withPaths, files];
  }
}
