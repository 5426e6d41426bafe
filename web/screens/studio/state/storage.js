/** What the studio keeps on the device: records of the project and of its draft, and blobs by id. */

import { newId } from "../../../marks/store.js";
import { siteUrl } from "../../../site.js";
import { Database } from "../../../storage/database.js";

/** Sites on one host, as on GitHub Pages, each have a studio of their own. */
const NAME = `paragraph-studio ${new URL(siteUrl("./")).pathname}`;
/** After a reload, the old page may take this long to let go of the studio. */
const HANDOVER_MS = 700;

/** Dispatches "trouble" when something could not be kept; it then lasts until the page closes. */
export class Storage extends EventTarget {
  #database = new Database(NAME, (made) => {
    for (const name of ["records", "blobs"]) made.createObjectStore(name);
  });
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
      const putting = store.put(record, name);
      // At once, to outrun a reload. For a blob, WebKit would then report a failed write as done.
      store.transaction.commit();
      return putting;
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
   * Keep what can be made again, if there is room.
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

  /** @param {(id: string) => boolean} isWanted */
  async sweep(isWanted) {
    try {
      const ids = await this.#database.read("blobs", (store) => store.getAllKeys());
      for (const id of ids.map(String).filter((each) => !isWanted(each))) {
        await this.#database.write("blobs", (store) => store.delete(id));
      }
    } catch {
      // The next visit sweeps again.
    }
  }

  #fail() {
    this.whole = false;
    this.dispatchEvent(new Event("trouble"));
  }
}
