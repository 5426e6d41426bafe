/** A workshop that works on the studio's stored files. */

import { DocumentWorker, Refusal } from "../../documents/client.js";

/** Silence allowed for work on a whole pack or a whole file, which grows with them. */
const LONG_PATIENCE_MS = 20 * 60_000;
/** Files that stay in place, so that Python need not open them afresh for each call. */
const PLACED = 4;

export class Bench extends DocumentWorker {
  #storage;
  /** @type {Map<string, string>} paths by blob, the least recently used first */
  #paths = new Map();
  #holders = 0;

  /**
   * @param {import("./storage.js").Storage} storage
   * @param {import("../../documents/client.js").Options} [options]
   */
  constructor(storage, options) {
    super(options);
    this.#storage = storage;
  }

  /** A further worker on the same files. */
  another() {
    return new Bench(this.#storage);
  }

  /**
   * @param {string} id
   * @param {string} name
   */
  async blob(id, name) {
    const blob = await this.#storage.get(id);
    if (blob) return blob;
    throw new Refusal(`${name}: the browser has lost its copy; remove it, and add it again.`);
  }

  /**
   * Show Python stored blobs for the length of some work.
   * @template T
   * @param {{id: string, name: string}[]} files `name` is what messages call each
   * @param {(paths: string[]) => Promise<T>} work
   */
  async withFiles(files, work) {
    this.#holders += 1;
    try {
      const paths = [];
      for (const { id, name } of files) {
        const path = this.#paths.get(id) ?? this.place(await this.blob(id, name), name);
        this.#paths.delete(id);
        this.#paths.set(id, path);
        paths.push(path);
      }
      return await work(paths);
    } finally {
      this.#holders -= 1;
      for (const [id, path] of this.#holders ? [] : [...this.#paths].slice(0, -PLACED)) {
        this.release(path);
        this.#paths.delete(id);
      }
    }
  }

  /**
   * @param {string} target "module:function" in paragraph_py.studio
   * @param {...unknown} values
   */
  ask(target, ...values) {
    return this.run(`paragraph_py.studio.${target}`, ...values);
  }

  /** @type {Bench["ask"]} for work that grows with a file or a pack */
  askLong(target, ...values) {
    return this.runWithin(LONG_PATIENCE_MS, `paragraph_py.studio.${target}`, ...values);
  }

  /**
   * @param {import("./project.js").Document} document
   * @param {number} index of one of its pages
   * @param {string} target a function that takes a pack's path and a page of it, and then `values`
   * @param {...unknown} values
   */
  askOfPage({ part, name, first }, index, target, ...values) {
    const asking = (/** @type {string[]} */ [path]) =>
      this.ask(target, path, first + index, ...values);
    return this.withFiles([{ id: part, name }], asking);
  }
}
