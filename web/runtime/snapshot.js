/**
 * Stores a snapshot of Python's memory, with the engine imported, for the next visit. It is only an
 * optimisation: if anything is wrong with it, Python starts normally.
 */

const CACHE = "paragraph-snapshot";
/** Increase it when the content of a snapshot changes. */
const FORMAT = 2;
/** Much of the memory is zero, and blocks of this size that are all zero are left out. */
const BLOCK_BYTES = 4096;
/** With less free storage no snapshot is kept, so that it never displaces a pack or a note. */
const MIN_FREE_BYTES = 250 * 2 ** 20;

/**
 * @typedef {object} Snapshot
 * @property {Uint8Array<ArrayBuffer>} memory
 * @property {string} layout the addresses of the libraries, which its pointers depend on
 * @property {Promise<boolean>} [filled] resolves once `memory` has been read, with whether it is
 *   intact
 */

/**
 * @param {Uint8Array<ArrayBuffer>} compact
 * @param {Uint8Array} memory the memory that it was made from
 */
async function snapshotDigest(compact, memory) {
  return [memory.length, ...new Uint8Array(await crypto.subtle.digest("SHA-256", compact))].join();
}

/** @param {Uint8Array} memory */
function splitIntoBlocks(memory) {
  return Array.from({ length: Math.ceil(memory.length / BLOCK_BYTES) }, (_, i) =>
    memory.subarray(i * BLOCK_BYTES, (i + 1) * BLOCK_BYTES),
  );
}

/**
 * Return a flag byte for each block, followed by the blocks that are not all zero.
 * @param {Uint8Array} memory
 */
function dropBlankBlocks(memory) {
  const blocks = splitIntoBlocks(memory);
  const compact = new Uint8Array(blocks.length + memory.length);
  let end = blocks.length;
  blocks.forEach((block, i) => {
    let at = 0;
    while (at < block.length && !block[at]) at++;
    if (at === block.length) return;
    compact[i] = 1;
    compact.set(block, end);
    end += block.length;
  });
  return compact.subarray(0, end);
}

/**
 * Verify a stored snapshot and expand it. Returns false if it is damaged.
 * @param {Response} response
 * @param {Uint8Array} memory all zero, to be filled
 */
async function restoreMemory(response, memory) {
  const compact = new Uint8Array(await response.arrayBuffer());
  if (response.headers.get("Memory-Digest") !== (await snapshotDigest(compact, memory))) {
    return false;
  }
  const blocks = splitIntoBlocks(memory);
  let at = blocks.length;
  blocks.forEach((block, i) => compact[i] && block.set(compact.subarray(at, (at += block.length))));
  return true;
}

/** Stores a site's one snapshot. A new version of the runtime replaces it. */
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

  /**
   * Return the stored snapshot, if it is current. Its memory fills later, while Pyodide gets ready.
   * @returns {Promise<Snapshot | null>}
   */
  async load() {
    try {
      const response = await caches.match(this.#url, { cacheName: CACHE });
      if (response?.headers.get("Version") !== this.#version) return null;
      const memory = new Uint8Array(Number(response.headers.get("Memory-Bytes")));
      const filled = restoreMemory(response, memory).catch(() => false);
      return { memory, filled, layout: String(response.headers.get("Layout")) };
    } catch {
      // Some private windows have no Cache Storage.
      return null;
    }
  }

  /** @param {Snapshot} snapshot */
  async save({ memory, layout }) {
    try {
      const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
      if (quota - usage < MIN_FREE_BYTES) return;
      const compact = dropBlankBlocks(memory);
      const headers = {
        Version: this.#version,
        Layout: layout,
        "Memory-Bytes": String(memory.length),
        "Memory-Digest": await snapshotDigest(compact, memory),
      };
      await (await caches.open(CACHE)).put(this.#url, new Response(compact, { headers }));
    } catch {
      // The next visit starts without a snapshot, as this one did.
    }
  }
}
