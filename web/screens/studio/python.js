/** Calls to paragraph_py.studio, whose arguments may name the studio's stored files. */

import { DocumentWorker, Refusal } from "../../documents/client.js";
import { loadingText } from "../../strings/pages.js";
import { mediaOf } from "./project.js";
import { state, storage, until, update } from "./state.js";

/** @import {Document} from "./project.js" */

/** Silence allowed for work on a whole pack or a whole file, which grows with them. */
const LONG_TIMEOUT_MS = 20 * 60_000;
/** Files that keep their paths, so that Python need not open them afresh for each call. */
const KEPT_PATHS = 4;

/** Anywhere in a call's arguments, it reaches Python as a path. */
export class StoredFile {
  /**
   * @param {string} id
   * @param {string} name what messages call it
   */
  constructor(id, name) {
    this.id = id;
    this.name = name;
  }

  async blob() {
    const blob = await storage.get(this.id);
    if (blob) return blob;
    throw new Refusal(`${this.name}: the browser has lost its copy; remove it, and add it again.`);
  }
}

/** @param {Pick<Document, "part" | "name">} document */
export const partOf = ({ part, name }) => new StoredFile(part, name);

/**
 * The media files of some documents' edits, by name. Any other came in a pack, and is in its part.
 * @param {Document[]} documents
 */
export async function attachedFiles(documents) {
  const { media } = state.project;
  /** @type {Record<string, StoredFile>} */
  const files = {};
  for (const id of new Set(documents.flatMap(mediaOf))) {
    if (id in media || (await storage.get(id))) files[id] = new StoredFile(id, media[id] ?? id);
  }
  return files;
}

/** @type {(value: any, replace: (file: StoredFile) => unknown) => any} */
function mapFiles(value, replace) {
  if (value instanceof StoredFile) return replace(value);
  if (Array.isArray(value)) return value.map((item) => mapFiles(item, replace));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, mapFiles(v, replace)]));
}

export class StudioWorker extends DocumentWorker {
  /** @type {Map<string, string>} by a file's id and name, the least recently used first */
  #paths = new Map();

  /**
   * @param {string} target "module:function" in paragraph_py.studio
   * @param {...unknown} values
   */
  ask(target, ...values) {
    return this.#withPaths(values, (args) => this.run(`paragraph_py.studio.${target}`, ...args));
  }

  /** @type {StudioWorker["ask"]} for work that grows with a file or a pack */
  askLong(target, ...values) {
    return this.#withPaths(values, (args) =>
      this.runWithin(LONG_TIMEOUT_MS, `paragraph_py.studio.${target}`, ...args),
    );
  }

  /** @type {(values: unknown[], call: (args: unknown[]) => Promise<any>) => Promise<any>} */
  async #withPaths(values, call) {
    const blobs = new Map();
    mapFiles(values, (file) => blobs.set(file, null));
    for (const file of blobs.keys()) blobs.set(file, await file.blob());
    const args = mapFiles(values, (file) => {
      const key = `${file.id} ${file.name}`;
      const path = this.#paths.get(key) ?? this.place(blobs.get(file), file.name);
      this.#paths.delete(key);
      this.#paths.set(key, path);
      return path;
    });
    const answer = call(args);
    for (const [key, path] of [...this.#paths].slice(0, -KEPT_PATHS)) {
      this.release(path);
      this.#paths.delete(key);
    }
    return answer;
  }
}

export const python = new StudioWorker({
  onProgress: (progress) => update({ loading: loadingText(progress), startFailure: null }),
});

export const startAgain = () => void update({ startFailure: null });

/**
 * Wait until Python has started, however many tries that takes. A lost network is no file's fault,
 * and a photo that was taken in the studio has no other copy.
 * @param {AbortSignal} [signal]
 */
export async function started(signal) {
  while (!python.isReady) {
    try {
      await python.ready();
      update({ loading: "", startFailure: null });
    } catch (/** @type {any} */ error) {
      if (error.code !== "closed") update({ loading: "Not started.", startFailure: error });
    }
    await until(() => !state.startFailure || signal?.aborted);
    signal?.throwIfAborted();
  }
}

/**
 * @param {Document} document
 * @param {number} index of one of its pages
 * @param {string} target a function that takes a pack's path and a page of it, and then `values`
 * @param {...unknown} values
 */
export const askOfPage = (document, index, target, ...values) =>
  python.ask(target, partOf(document), document.first + index, ...values);

/**
 * @param {Document} document
 * @param {string} src the name of a media file that was attached, or is in the document's part
 */
export async function mediaBlob(document, src) {
  const attached = await storage.get(src);
  return attached ?? new Blob([await python.ask("hotspots:media", partOf(document), src)]);
}
