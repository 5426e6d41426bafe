/** In the worker: starts Python and gives it the site's packs. */

import { runtimeFiles, startRuntime } from "../runtime.js";
import { fetchManifest, siteUrl } from "../site.js";
import { downloader } from "./download.js";

/** @import {Progress, PythonEngine} from "./protocol.js" */

/**
 * What the page may ask for with `engine.call(name, ...args)`.
 * @type {Record<string, (...args: any[]) => unknown>}
 */
export const calls = {};

/**
 * Run a call into Python that may need more of a pack.
 * @template T
 * @param {() => T} call
 * @returns {Promise<T>}
 */
export async function withData(call) {
  return call();
}

/**
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<PythonEngine>}
 */
export async function start(onProgress) {
  const manifest = await fetchManifest();
  const files = [...runtimeFiles(manifest), ...manifest.packs.flatMap((pack) => pack.parts)];
  const download = downloader(files, onProgress);
  const [{ pyodide, delaunator }, packs] = await Promise.all([
    startRuntime(manifest, siteUrl("./"), download),
    Promise.all(manifest.packs.map((pack) => Promise.all(pack.parts.map(download)))),
  ]);
  const paths = packs.map((parts, index) => {
    const path = `/tmp/${index}.pack`;
    const file = pyodide.FS.open(path, "w");
    for (const part of parts) pyodide.FS.write(file, part, 0, part.length);
    pyodide.FS.close(file);
    return path;
  });
  return pyodide.pyimport("paragraph_py.browser.engine").Engine(pyodide.toPy(paths), delaunator);
}
