/** What the studio keeps on the device: records of the project and of its draft, and blobs by id. */

import { answer } from "../../marks/database.js";
import { newId } from "../../marks/store.js";
import { siteUrl } from "../../site.js";

/** Sites on one host, as on GitHub Pages, each have a studio of their own. */
const NAME = `paragraph-studio ${new URL(siteUrl("./")).pathname}`;
/** Later versions add stores, and never remove any. */
const VERSION = 1;
/** After a reload, the old page may take this long to let go of the studio. */
const HANDOVER_MS = 700;

/** Dispatches "trouble" when something could not be kept; it then lasts until the page closes. */
export class Storage extends EventTarget {
  /** @type {Promise<IDBDatabase> | null} */
  #opening = null;
  /** @type {Map<string, Blob>} those that the database refused */
  #unsaved = new Map();
  /** Whether a reload would find all of the work. */
  whole = true;

  /**
   * Become the only tab that has the studio, since two would overwrite each other's work.
   * @param {() => void} onWait called if another has it, until that one closes
   */
  async claim(onWait) {
    // Plain HTTP has no locks.
    if (!navigator.locks) return;
    const timer = setTimeout(onWait, HANDOVER_MS);
    await new Promise((resolve) => {
      navigator.locks.request(NAME, () => new Promise(() => resolve(null))).catch(resolve);
    });
    clearTimeout(timer);
  }

  /**
   * @param {"project" | "draft"} name
   * @returns {Promise<unknown>} what `save` was last given, if anything
   */
  load(name) {
    return this.#use("records", "readonly", (store) => store.get(name)).catch(() => this.#fail());
  }

  /**
   * @param {"project" | "draft"} name
   * @param {object | null} record
   */
  async save(name, record) {
    // The stored project must never name a blob that is not stored.
    if (this.#unsaved.size) return;
    const put = this.#use("records", "readwrite", (store) => store.put(record, name));
    await put.catch(() => this.#fail());
  }

  /**
   * @param {Blob} blob
   * @param {string} [id]
   * @returns {Promise<string>} its id
   */
  async put(blob, id = newId()) {
    await this.#use("blobs", "readwrite", (store) => store.put(blob, id)).catch(() => {
      this.#unsaved.set(id, blob);
      this.#fail();
    });
    return id;
  }

  /**
   * Keep what can be made again, if there is room.
   * @param {Blob} blob
   * @param {string} id
   */
  cache(blob, id) {
    this.#use("blobs", "readwrite", (store) => store.put(blob, id)).catch(() => {});
  }

  /**
   * @param {string} id
   * @returns {Promise<Blob | undefined>}
   */
  async get(id) {
    const stored = () => this.#use("blobs", "readonly", (store) => store.get(id));
    return this.#unsaved.get(id) ?? stored().catch(() => undefined);
  }

  /** @param {(id: string) => boolean} isWanted */
  async sweep(isWanted) {
    try {
      const ids = await this.#use("blobs", "readonly", (store) => store.getAllKeys());
      for (const id of ids.map(String).filter((each) => !isWanted(each))) {
        await this.#use("blobs", "readwrite", (store) => store.delete(id));
      }
    } catch {
      // The next visit sweeps again.
    }
  }

  #fail() {
    this.whole = false;
    this.dispatchEvent(new Event("trouble"));
  }

  async #connect() {
    const request = indexedDB.open(NAME, VERSION);
    request.onupgradeneeded = () => {
      for (const name of ["records", "blobs"]) request.result.createObjectStore(name);
    };
    const database = await answer(request);
    // Safari closes the connection in the background.
    database.onclose = () => (this.#opening = null);
    return database;
  }

  /**
   * @template T
   * @param {"records" | "blobs"} table
   * @param {IDBTransactionMode} mode
   * @param {(store: IDBObjectStore) => IDBRequest<T>} ask
   * @returns {Promise<T>} once the transaction is committed
   */
  async #use(table, mode, ask) {
    const transaction = (await (this.#opening ??= this.#connect())).transaction(table, mode);
    const request = ask(transaction.objectStore(table));
    // At once, to outrun a reload. For a blob, WebKit would then report a failed write as done.
    if (table === "records") transaction.commit();
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  }
}
