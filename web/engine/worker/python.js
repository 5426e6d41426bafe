/** In the worker: Python, with its engine and its registry of packs. */

import { Problem } from "../../problem.js";
import { startRuntime } from "../../runtime/start.js";
import { siteUrl } from "../../site.js";

/**
 * paragraph_py.browser.engine.Engine, as JavaScript sees it.
 * @typedef {object} PythonEngine
 * @property {(width: number, height: number, channels?: number) => PythonArray} frame
 * @property {(width: number, height: number, read: (halvings: number) => Uint8Array) => void}
 *   frame_on_demand
 * @property {(options: string) => string} find
 * @property {() => void} reset
 *
 * @typedef {{getBuffer(type: "u8"): PythonBuffer, destroy(): void}} PythonArray
 * @typedef {{toJs(): Uint8Array<ArrayBuffer>}} PythonBytes
 * @typedef {{data: Uint8Array, release(): void}} PythonBuffer
 */

/**
 * paragraph_py.browser.registry.PackRegistry. Its strings are JSON, for `parseAnswer`.
 * @typedef {object} PackRegistry
 * @property {(pack: string, plan: string) => void} reserve
 * @property {(pack: string, section: string, start: number, data: Uint8Array) => void} give
 * @property {(pack: string, name: string, standing: Standing) => string} open
 * @property {(pack: string) => void} remove
 * @property {(pack: string, index: number) => string} content
 * @property {(pack: string, index: number) => string} print
 * @property {(pack: string, index: number, typed: string) => string} find_text
 * @property {(pack: string, index: number, question: string, marks: string) => string} marks
 * @property {(pack: string, name: string, beginning: Uint8Array) => string} media_type
 * @property {(pack: string, file: Uint8Array, take: (glb: PythonBytes) => void) => string} model
 *
 * @typedef {"plain" | "preferred" | "alone"} Standing
 */

/** @type {import("../../runtime/start.js").Pyodide} */
export let python;
/** @type {PythonEngine} */
export let engine;
/** @type {PackRegistry} */
export let registry;

/**
 * @param {Manifest} manifest
 * @param {import("../../runtime/start.js").Download} download
 */
export async function startPython(manifest, download) {
  const { pyodide, delaunator } = await startRuntime(manifest, siteUrl("./"), download);
  python = pyodide;
  registry = python.pyimport("paragraph_py.browser.registry").PackRegistry();
  engine = python.pyimport("paragraph_py.browser.engine").Engine(registry, delaunator);
}

/**
 * Read an answer from paragraph_py/browser/answers.py.
 * @param {string} json
 * @returns {any} a value, or an Absence of loader.js
 */
export function parseAnswer(json) {
  const answer = JSON.parse(json);
  if (answer?.failure === "pack") throw new Problem("pack", answer.detail);
  return answer;
}

/**
 * Verify a pack's file.
 * @param {Blob} file
 * @param {string} name
 * @returns {import("../../packs/edition.js").Outline}
 */
export function outline(file, name) {
  const reader = new FileReaderSync();
  /** @type {(start: number, stop: number) => Uint8Array} */
  const read = (start, stop) => new Uint8Array(reader.readAsArrayBuffer(file.slice(start, stop)));
  const packFile = python.pyimport("paragraph_py.browser.pack_file");
  try {
    return parseAnswer(packFile.outline(name, file.size, read));
  } finally {
    packFile.destroy();
  }
}
