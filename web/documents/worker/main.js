/** The documents' worker: starts Python with PDFium, and makes one call at a time. */

import { downloader } from "../../packs/download.js";
import { runtimeFiles, startRuntime } from "../../runtime/start.js";
import { fetchManifest, rethrowAsOffline, siteUrl } from "../../site.js";
import { heartbeat, serve } from "../../worker/serve.js";
import { InputError } from "../client.js";
import { ImageDecoder } from "./image-decoder.js";
import { Mounts, stripMountFolders } from "./mounts.js";

/** @typedef {{value: unknown} | {refusal: string, kind: string}} Answer */

/**
 * The limit on Python's memory, so that a huge PDF fails before the device closes the whole tab.
 */
const MAX_MEMORY_BYTES = 1.75 * 2 ** 30;
const WASM_PAGE_BYTES = 2 ** 16;

/** @type {(target: string, values: unknown[]) => Answer} */
let callPython;
/** @type {Mounts} */
let mounts;
/** @type {ImageDecoder} */
let imageDecoder;

/**
 * Make a memory refuse to grow beyond the limit.
 * @param {WebAssembly.Memory} memory
 */
function limitMemory(memory) {
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    if (memory.buffer.byteLength + pages * WASM_PAGE_BYTES > MAX_MEMORY_BYTES) {
      throw new RangeError();
    }
    return grow(pages);
  };
}

async function start() {
  const { workshop: studio } = await fetchManifest();
  const download = downloader(runtimeFiles(studio), heartbeat);
  const { pyodide } = await startRuntime(studio, siteUrl("./"), download);
  // Imported while the publisher is still choosing a file.
  pyodide.runPython("import paragraph_py.studio.inputs, paragraph_py.studio.hotspots");
  callPython = pyodide.pyimport("paragraph_py.studio.calls").call;
  const { _module: module } = /** @type {any} */ (pyodide);
  limitMemory(module.memory);
  mounts = new Mounts(module);
  imageDecoder = new ImageDecoder(studio.tools);
}

/**
 * Call a Python function, or a method of the image decoder.
 * @param {string} target
 * @param {any[]} values
 * @param {Map<string, Blob>} files the files to mount, by path
 * @returns {Promise<Answer>}
 */
async function run(target, values, files) {
  const [module, name] = target.split(":");
  if (module !== "images") {
    mounts.setFiles(files);
    const answer = callPython(target, values);
    return "refusal" in answer ? { ...answer, refusal: stripMountFolders(answer.refusal) } : answer;
  }
  const method = /** @type {"pageSizes" | "decodeGrey" | "decodeColour"} */ (name);
  try {
    return { value: await imageDecoder[method](values[0], values[1], values[2]) };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message, kind: error.kind };
    throw error;
  }
}

serve(
  { start: () => start().catch((error) => rethrowAsOffline(error, "tools-not-saved")), run },
  () => "crashed",
);
