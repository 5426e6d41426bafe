/** The worker: starts Python, loads the packs, and hands it one picture at a time. */

import { Problem } from "../problem.js";
import { runtimeFiles, startRuntime } from "../runtime.js";
import { fetchManifest, siteUrl } from "../site.js";
import { downloader } from "./download.js";
import { copyPixels, reducedSize, sizeOf } from "./pixels.js";

/** @import {Match, Picture, Reply, Request, Result} from "./protocol.js" */

/**
 * paragraph_py.browser.engine.Engine, as JavaScript sees it.
 * @typedef {object} PythonEngine
 * @property {(width: number, height: number) => PythonArray} frame
 * @property {(live: boolean) => string} find
 *
 * @typedef {{getBuffer(type: "u8"): PythonBuffer, destroy(): void}} PythonArray
 * @typedef {{data: Uint8Array, release(): void}} PythonBuffer
 */

/** @type {PythonEngine} */
let python;

/** @param {Reply} message */
function reply(message) {
  postMessage(message);
}

async function start() {
  const manifest = await fetchManifest();
  const files = [...runtimeFiles(manifest), ...manifest.packs.flatMap((pack) => pack.parts)];
  const download = downloader(files, (progress) => reply({ type: "progress", progress }));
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
  python = pyodide.pyimport("paragraph_py.browser.engine").Engine(pyodide.toPy(paths), delaunator);
}

/**
 * @param {Match} match in the reduced frame's pixels
 * @param {number} x the picture's pixels for each of the frame's, across
 * @param {number} y the same, down
 * @returns {Match} in the picture's pixels
 */
function enlarged(match, x, y) {
  const rowScales = [x, y, 1];
  return {
    ...match,
    homography: match.homography.map((row, i) => row.map((value) => value * rowScales[i])),
    outline: match.outline.map((point) => [point[0] * x, point[1] * y]),
  };
}

/**
 * @param {Picture} picture
 * @param {boolean} live
 * @returns {Promise<Result>}
 */
async function find(picture, live) {
  const original = sizeOf(picture);
  const size = reducedSize(original);
  // Taken afresh for each picture: a view of WebAssembly's memory dies when the memory grows.
  const array = python.frame(size.width, size.height);
  const buffer = array.getBuffer("u8");
  try {
    await copyPixels(picture, size, buffer.data);
  } catch (error) {
    throw Problem.from(error, "photo");
  } finally {
    buffer.release();
    array.destroy();
    picture.close();
  }
  /** @type {Result} */
  const result = JSON.parse(python.find(live));
  const [x, y] = [original.width / size.width, original.height / size.height];
  return { ...result, matches: result.matches.map((match) => enlarged(match, x, y)) };
}

addEventListener("message", async (/** @type {MessageEvent<Request>} */ { data: request }) => {
  try {
    if (request.type === "start") {
      await start();
      reply({ type: "done" });
    } else {
      reply({ type: "done", result: await find(request.picture, request.live) });
    }
  } catch (error) {
    const { code, detail } = Problem.from(error, request.type === "start" ? "start" : "crashed");
    reply({ type: "failed", code, detail });
  }
});

addEventListener("messageerror", () => {
  reply({ type: "failed", code: "photo", detail: "it could not be passed to the worker" });
});
