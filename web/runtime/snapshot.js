/**
 * Python's memory as it is once the engine has been imported, kept for the next visit.
 * It is only ever a short cut: whatever is wrong with it, Python starts the long way.
 */

const CACHE = "paragraph-snapshot";
/** Change it when a snapshot comes to hold something else. */
const FORMAT = 1;
/** Free storage below which none is kept, so that it never takes the room of a pack or a note. */
const SPARE_BYTES = 250 * 2 ** 20;

/**
 * @typedef {object} Snapshot
 * @property {Uint8Array<ArrayBuffer>} memory
 * @property {string} layout where the libraries lay that its pointers lead into
 */

/** @param {Uint8Array<ArrayBuffer>} bytes */
async function digestOf(bytes) {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).join();
}

/** The one snapshot of a site. A new version of the runtime replaces it. */
export class SnapshotStore {
  #url;
  #version;

  /**
   * @param {string | URL} baseUrl the site's address
   * @param {{sha256: string}[]} files all that went into Python
   */
  constructor(baseUrl, files) {
    this.#url = new URL("snapshot", baseUrl);
    this.#version = [FORMAT, ...files.map((file) => file.sha256)].join();
  }

  /** @returns {Promise<Snapshot | null>} */
  async load() {
    try {
      const response = await caches.match(this.#url, { cacheName: CACHE });
      if (response?.headers.get("Version") !== this.#version) return null;
      const memory = new Uint8Array(await response.arrayBuffer());
      if (response.headers.get("Memory-Digest") !== (await digestOf(memory))) return null;
      return { memory, layout: String(response.headers.get("Layout")) };
    } catch {
      // Some private windows have no Cache Storage.
      return null;
    }
  }

  /** @param {Snapshot} snapshot */
  async save({ memory, layout }) {
    try {
      const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
      if (quota - usage < SPARE_BYTES) return;
      const digest = await digestOf(memory);
      const headers = { Version: this.#version, Layout: layout, "Memory-Digest": digest };
      await (await caches.open(CACHE)).put(this.#url, new Response(memory, { headers }));
    } catch {
      // The next visit starts the long way, as this one did.
    }
  }
}
