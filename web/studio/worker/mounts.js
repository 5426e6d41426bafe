/** Blobs as read-only files for Python, so that a large PDF is never in memory whole. */

/** Each read of a Blob is a round trip to the browser, and PDFium reads a few KB at a time. */
const BLOCK_BYTES = 2 ** 19;
/** Enough for a page's content, its fonts and the cross-reference table. */
const KEPT_BLOCKS = 32;

/** @param {string} message which may hold paths from `Workshop.place` */
export function withoutFolders(message) {
  return message.replace(/\/files\/\d+\//g, "");
}

/**
 * @param {Blob} blob
 * @returns Emscripten's `read` for one file
 */
function blockReader(blob) {
  /** @type {Map<number, Uint8Array>} the least recently used first */
  const blocks = new Map();
  /** @param {number} start */
  function blockAt(start) {
    const block =
      blocks.get(start) ??
      new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(start, start + BLOCK_BYTES)));
    blocks.delete(start);
    blocks.set(start, block);
    if (blocks.size > KEPT_BLOCKS) blocks.delete([...blocks.keys()][0]);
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

export class Mounts {
  #files;
  /** @type {Set<string>} */
  #paths = new Set();

  /** @param {any} files Emscripten's FS */
  constructor(files) {
    this.#files = files;
  }

  /** @param {Map<string, Blob>} wanted all that Python should see, each in a folder of its own */
  show(wanted) {
    const files = this.#files;
    const folderOf = (/** @type {string} */ path) => path.slice(0, path.lastIndexOf("/"));
    for (const path of this.#paths) {
      if (wanted.has(path)) continue;
      files.unmount(folderOf(path));
      this.#paths.delete(path);
    }
    for (const [path, data] of wanted) {
      if (this.#paths.has(path)) continue;
      const folder = folderOf(path);
      const name = path.slice(folder.length + 1);
      files.mkdirTree(folder);
      files.mount(files.filesystems.WORKERFS, { blobs: [{ name, data }] }, folder);
      const { node } = files.lookupPath(path);
      // MEMFS maps a file by copying from `contents`; this copies from the Blob in the same way.
      /** @type {(stream: unknown, length: number, position: number) => unknown} */
      const mmap = (_, length, position) => {
        const bytes = new FileReaderSync().readAsArrayBuffer(data.slice(position, position + length));
        const copy = { node: { mode: node.mode, contents: new Uint8Array(bytes) } };
        return files.filesystems.MEMFS.stream_ops.mmap(copy, length, 0, 0, 0);
      };
      node.stream_ops = { ...node.stream_ops, read: blockReader(data), mmap };
      this.#paths.add(path);
    }
  }
}
