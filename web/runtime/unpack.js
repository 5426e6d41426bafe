/** Decompresses and imports the runtime's files, which the build has gzipped. */

/** A zip entry's local header: its signature, its length, and its fields' offsets. */
const ZIP_HEADER = { signature: 0x04034b50, bytes: 30, size: 18, nameLength: 26, extraLength: 28 };

/** @param {Promise<Uint8Array>} compressed */
export const gunzip = async (compressed) =>
  decompress(/** @type {Uint8Array<ArrayBuffer>} */ (await compressed), "gzip");

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {CompressionFormat} format
 * @returns {Promise<ArrayBuffer>}
 */
export function decompress(bytes, format) {
  const { readable, writable } = new DecompressionStream(format);
  // Write it in one chunk, where a Response's body would deliver many small ones.
  const writer = writable.getWriter();
  Promise.all([writer.write(bytes), writer.close()]).catch(() => {}); // the reader fails too
  return new Response(readable).arrayBuffer();
}

/**
 * Import a script from its verified bytes, whatever MIME type the host gave them.
 * @param {Promise<Uint8Array>} compressed
 * @param {(script: ArrayBuffer) => BlobPart} [adapt] may edit the script first
 * @returns {Promise<any>} The module.
 */
export async function importGzipped(compressed, adapt = (script) => script) {
  const source = new Blob([adapt(await gunzip(compressed))], { type: "text/javascript" });
  const url = URL.createObjectURL(source);
  try {
    return await import(url);
  } finally {
    URL.revokeObjectURL(url);
  }
}

/**
 * Yield the files of one of the build's uncompressed zips, without copying them. Python cannot do
 * this, because its libraries must be in place before it starts.
 * @param {ArrayBuffer} zip
 * @returns {Generator<[string, Uint8Array]>} names and contents
 */
export function* readStoredZip(zip) {
  const view = new DataView(zip);
  for (let at = 0; view.getUint32(at, true) === ZIP_HEADER.signature;) {
    const name = new Uint8Array(
      zip,
      at + ZIP_HEADER.bytes,
      view.getUint16(at + ZIP_HEADER.nameLength, true),
    );
    const start = name.byteOffset + name.length + view.getUint16(at + ZIP_HEADER.extraLength, true);
    const content = new Uint8Array(zip, start, view.getUint32(at + ZIP_HEADER.size, true));
    yield [new TextDecoder().decode(name), content];
    at = start + content.length;
  }
}
