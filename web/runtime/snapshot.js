/**
 * Python's memory as it is once the engine has been imported, kept for the next visit.
 * It is only ever a short cut: whatever is wrong with it, Python starts the long way.
 */

const CACHE = "paragraph-snapshot";
/** Change it when a snapshot comes to hold something else. */
const FORMAT = 2;
/** Much of the memory is blank, and blank blocks of this size are left out. */
const BLOCK_BYTES = 4096;
/** Free storage below which none is kept, so that it never takes the room of a pack or a note. */
const MIN_FREE_BYTES = 250 * 2 ** 20;

/**
 * @typedef {object} Snapshot
 * @property {Uint8Array<ArrayBuffer>} memory
 * @property {string} layout where the libraries lay that its pointers lead into
 * @property {Promise<boolean>} [filled] whether `memory` has been read in, and is sound
 */

/**
 * @param {Uint8Array<ArrayBuffer>} packed
 * @param {Uint8Array} memory that it holds
 */
async function snapshotDigest(packed, memory) {
  return [memory.length, ...new Uint8Array(await crypto.subtle.digest("SHA-256", packed))].join();
}

/** @param {Uint8Array} memory */
function splitIntoBlocks(memory) {
  return Array.from({ length: Math.ceil(memory.length / BLOCK_BYTES) }, (_, i) =>
    memory.subarray(i * BLOCK_BYTES, (i + 1) * BLOCK_BYTES),
  );
}

/**
 * @param {Uint8Array} memory
 * @returns a byte for each block that says whether it is kept, and then those that are
 */
function dropBlankBlocks(memory) {
  const blocks = splitIntoBlocks(memory);
  const packed = new Uint8Array(blocks.length + memory.length);
  let end = blocks.length;
  blocks.forEach((block, i) => {
    let at = 0;
    while (at < block.length && !block[at]) at++;
    if (at === block.length) return;
    packed[i] = 1;
    packed.set(block, end);
    end += block.length;
  });
  return packed.subarray(0, end);
}

/**
 * @param {Response} response
 * @param {Uint8Array} memory blank, to be filled
 */
async function restoreMemory(response, memory) {
  const packed = new Uint8Array(await response.arrayBuffer());
  if (response.headers.get("Memory-Digest") !== (await snapshotDigest(packed, memory)))
    return false;
  const blocks = splitIntoBlocks(memory);
  let at = blocks.length;
  blocks.forEach((block, i) => packed[i] && block.set(packed.subarray(at, (at += block.length))));
  return true;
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

  /** @returns {Promise<Snapshot | null>} before it is filled, so that Pyodide can get ready */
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
      const packed = dropBlankBlocks(memory);
      const headers = {
        Version: this.#version,
        Layout: layout,
        "Memory-Bytes": String(memory.length),
        "Memory-Digest": await snapshotDigest(packed, memory),
      };
      await (await caches.open(CACHE)).put(this.#url, new Response(packed, { headers }));
    } catch {
      // The next visit starts the long way, as this one did.
    }
  }
}
