/** The studio's IndexedDB: the project and the unsaved form as records, and blobs by id. */

import { newId } from "../../../marks/store.js";
import { siteUrl } from "../../../site.js";
import { Database } from "../../../storage/database.js";

/** Sites on one host, as on GitHub Pages, each have a studio of their own. */
const DATABASE_NAME = `paragraph-studio ${new URL(siteUrl("./")).pathname}`;
/** After a reload, the old page may take this long to release the lock. */
const HANDOVER_MS = 700;

/** Dispatches "failure" when something cannot be stored. It is then kept in memory. */
export class StudioStorage extends EventTarget {
  #database = new Database(DATABASE_NAME, (database) => {
    for (const name of ["records", "blobs"]) database.createObjectStore(name);
  });
  /** @type {Map<string, Blob>} the blobs that the database refused */
  #unsaved = new Map();
  /** Whether a reload would find all of the work. */
  isComplete = true;

  /**
   * Wait until this is the only tab with the studio, since two would overwrite each other's work.
   * @param {() => void} onWait called if another tab has it
   */
  async acquireLock(onWait) {
    // Plain HTTP has no locks.
    if (!navigator.locks) return;
    const timer = setTimeout(onWait, HANDOVER_MS);
    await new Promise((resolve) => {
      navigator.locks.request(DATABASE_NAME, () => new Promise(() => resolve(null))).catch(resolve);
    });
    clearTimeout(timer);
  }

  /**
   * @param {"project" | "draft"} name
   * @returns {Promise<unknown>} what `save` was last given, if anything
   */
  load(name) {
    return this.#database.read("records", (store) => store.get(name)).catch(() => this.#fail());
  }

  /**
   * @param {"project" | "draft"} name
   * @param {object | null} record
   */
  async save(name, record) {
    // The stored project must never name a blob that is not stored.
    if (this.#unsaved.size) return;
    const put = this.#database.write("records", (store) => {
      const request = store.put(record, name);
      // Commit at once, in case of a reload. Blobs are not committed early, because WebKit would
      // then report a failed write as done.
      store.transaction.commit();
      return request;
    });
    await put.catch(() => this.#fail());
  }

  /**
   * @param {Blob} blob
   * @param {string} [id]
   * @returns {Promise<string>} its id
   */
  async put(blob, id = newId()) {
    await this.#database
      .write("blobs", (store) => store.put(blob, id))
      .catch(() => {
        this.#unsaved.set(id, blob);
        this.#fail();
      });
    return id;
  }

  /**
   * Store a blob that can be made again, if there is room.
   * @param {Blob} blob
   * @param {string} id
   */
  cache(blob, id) {
    this.#database.write("blobs", (store) => store.put(blob, id)).catch(() => {});
  }

  /**
   * @param {string} id
   * @returns {Promise<Blob | undefined>}
   */
  async get(id) {
    const stored = () => this.#database.read("blobs", (store) => store.get(id));
    return this.#unsaved.get(id) ?? stored().catch(() => undefined);
  }

  /**
   * Delete the blobs that are no longer needed.
   * @param {(id: string) => boolean} isNeeded
   */
  async deleteUnused(isNeeded) {
    try {
      const ids = await this.#database.read("blobs", (store) => store.getAllKeys());
      for (const id of ids.map(String).filter((each) => !isNeeded(each))) {
        await this.#database.write("blobs", (store) => store.delete(id));
      }
    } catch {
      // The next visit tries again.
    }
  }

  #fail() {
    this.isComplete = false;
    this.dispatchEvent(new Event("failure"));
  }
}
