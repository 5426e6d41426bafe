/** Mounts blobs as read-only files for Python, so that a large PDF is never wholly in memory. */

/** Each read of a Blob is a round trip to the browser, and PDFium reads a few KB at a time. */
const BLOCK_BYTES = 2 ** 19;
/** Enough for a page's content, its fonts and the cross-reference table. */
const CACHED_BLOCKS = 32;

/**
 * Remove the mount folders from the paths in a message, leaving the files' names.
 * @param {string} message
 */
export function stripMountFolders(message) {
  return message.replace(/\/files\/\d+\//g, "");
}

/**
 * Return Emscripten's `read` operation for a blob, with a cache of recent blocks.
 * @param {Blob} blob
 */
function createBlockReader(blob) {
  /** @type {Map<number, Uint8Array>} the least recently used first */
  const blocks = new Map();
  const reader = new FileReaderSync();
  /** @param {number} start */
  function blockAt(start) {
    const read = () => reader.readAsArrayBuffer(blob.slice(start, start + BLOCK_BYTES));
    const block = blocks.get(start) ?? new Uint8Array(read());
    blocks.delete(start);
    blocks.set(start, block);
    if (blocks.size > CACHED_BLOCKS) blocks.delete([...blocks.keys()][0]);
    return block;
  }
  /** @type {(stream: unknown, to: Int8Array, offset: number, n: number, at: number) => number} */
  return (_, target, offset, length, position) => {
    const end = Math.min(position + length, blob.size);
    let at = position;
    while (at < end) {
      const start = at - (at % BLOCK_BYTES);
      const piece = blockAt(start).subarray(at - start, end - start);
      target.set(piece, offset + at - position);
      at += piece.length;
    }
    return at - position;
  };
}

/** @param {string} path */
const folderOf = (path) => path.slice(0, path.lastIndexOf("/"));

export class Mounts {
  #module;
  /** @type {Set<string>} */
  #paths = new Set();

  /** @param {any} module Emscripten's */
  constructor(module) {
    this.#module = module;
  }

  /**
   * Mount exactly these files, and unmount any others.
   * @param {Map<string, Blob>} files by path; each is in a folder of its own
   */
  setFiles(files) {
    for (const path of this.#paths) if (!files.has(path)) this.#module.FS.unmount(folderOf(path));
    for (const [path, blob] of files) if (!this.#paths.has(path)) this.#mount(path, blob);
    this.#paths = new Set(files.keys());
  }

  /**
   * @param {string} path
   * @param {Blob} blob
   */
  #mount(path, blob) {
    const [module, folder] = [this.#module, folderOf(path)];
    const blobs = [{ name: path.slice(folder.length + 1), data: blob }];
    module.FS.mkdirTree(folder);
    module.FS.mount(module.FS.filesystems.WORKERFS, { blobs }, folder);
    const { node } = module.FS.lookupPath(path);
    const read = createBlockReader(blob);
    /** @type {(stream: unknown, length: number, position: number) => unknown} copies the bytes */
    const mmap = (stream, length, position) => {
      const ptr = module.mmapAlloc(length) >>> 0;
      if (!ptr) throw new module.FS.ErrnoError(module.ERRNO_CODES.ENOMEM);
      read(stream, module.HEAP8, ptr, length, position);
      return { ptr, allocated: true };
    };
    node.stream_ops = { ...node.stream_ops, read, mmap };
  }
}
