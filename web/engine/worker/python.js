/** Starts Python in the worker, and holds its `Engine` and its `PackRegistry`. */

import { Problem } from "../../problem.js";
import { startRuntime } from "../../runtime/start.js";
import { siteUrl } from "../../site.js";

/**
 * paragraph_py.browser.engine.Engine, as JavaScript sees it.
 * @typedef {object} PythonEngine
 * @property {(width: number, height: number) => PythonArray} frame_buffer
 * @property {(width: number, height: number, read: (level: number) => Uint8Array) => void}
 *   set_lazy_frame
 * @property {(options: string) => string} find
 * @property {() => void} reset
 *
 * @typedef {{getBuffer(type: "u8"): PythonBuffer, destroy(): void}} PythonArray
 * @typedef {{toJs(): Uint8Array<ArrayBuffer>}} PythonBytes
 * @typedef {{data: Uint8Array, release(): void}} PythonBuffer
 */

/**
 * paragraph_py.browser.registry.PackRegistry. The strings returned are JSON, for `parseReply`.
 * @typedef {object} PackRegistry
 * @property {(pack: string, plan: string) => void} allocate
 * @property {(pack: string, section: string, start: number, data: Uint8Array) => void} add_bytes
 * @property {(pack: string, name: string, priority: PackPriority) => string} open
 * @property {(pack: string) => void} remove
 * @property {(pack: string, index: number) => string} page_content
 * @property {(pack: string, index: number) => string} page_info
 * @property {(pack: string, index: number, query: string) => string} find_text
 * @property {(pack: string, index: number, method: string, marks: string) => string} query_marks
 * @property {(pack: string, name: string, header: Uint8Array) => string} media_type
 * @property {(pack: string, file: Uint8Array, receive: (glb: PythonBytes) => void) => string}
 *   sanitise_model
 *
 * @typedef {"plain" | "preferred" | "alone"} PackPriority
 */

/** @type {import("../../runtime/start.js").Pyodide} */
export let pyodide;
/** @type {PythonEngine} */
export let pythonEngine;
/** @type {PackRegistry} */
export let registry;

/**
 * Start Pyodide, and create the registry and the engine in it.
 *
 * @param {Manifest} manifest
 * @param {import("../../runtime/start.js").Download} download
 */
export async function startPython(manifest, download) {
  const runtime = await startRuntime(manifest, siteUrl("./"), download);
  pyodide = runtime.pyodide;
  registry = pyodide.pyimport("paragraph_py.browser.registry").PackRegistry();
  pythonEngine = pyodide
    .pyimport("paragraph_py.browser.engine")
    .Engine(registry, runtime.delaunator);
}

/**
 * Parse the JSON from a `returns_json` function in Python. Throws if it reports a damaged pack.
 * @param {string} json
 * @returns {any} the value, or a `MissingBytes` of pack-loader.js
 */
export function parseReply(json) {
  const reply = JSON.parse(json);
  if (reply?.failure === "pack") throw new Problem("pack", reply.detail);
  return reply;
}

/**
 * Verify a pack file, and return its summary and listing.
 * @param {Blob} file
 * @param {string} name
 * @returns {import("../../packs/edition.js").PackFileInfo}
 */
export function inspectPackFile(file, name) {
  const reader = new FileReaderSync();
  /** @type {(start: number, stop: number) => Uint8Array} */
  const read = (start, stop) => new Uint8Array(reader.readAsArrayBuffer(file.slice(start, stop)));
  const packFile = pyodide.pyimport("paragraph_py.browser.pack_file");
  try {
    return parseReply(packFile.inspect_pack_file(name, file.size, read));
  } finally {
    packFile.destroy();
  }
}
