/** The documents' worker: starts Python with PDFium, and makes one call at a time. */

import { downloader } from "../../packs/download.js";
import { runtimeFiles, startRuntime } from "../../runtime/start.js";
import { rethrowAsOffline, fetchManifest, siteUrl } from "../../site.js";
import { heartbeat, serve } from "../../worker/serve.js";
import { InputError } from "../client.js";
import { Mounts, withoutFolders } from "./mounts.js";
import { Pictures } from "./image-decoder.js";

/** @typedef {{value: unknown} | {refusal: string, kind: string}} Answer */

/** Past this, a PDF that swells fails alone, before the device closes the whole tab. */
const MEMORY_BYTES = 1.75 * 2 ** 30;
const WASM_PAGE_BYTES = 2 ** 16;

/** @type {(target: string, values: unknown[]) => Answer} */
let call;
/** @type {Mounts} */
let mounts;
/** @type {Pictures} */
let pictures;

/** @param {WebAssembly.Memory} memory */
function limit(memory) {
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    if (memory.buffer.byteLength + pages * WASM_PAGE_BYTES > MEMORY_BYTES) throw new RangeError();
    return grow(pages);
  };
}

async function start() {
  const { workshop: studio } = await fetchManifest();
  const download = downloader(runtimeFiles(studio), heartbeat);
  const { pyodide } = await startRuntime(studio, siteUrl("./"), download);
  // Imported while the author is still choosing a file.
  pyodide.runPython("import paragraph_py.studio.inputs, paragraph_py.studio.hotspots");
  call = pyodide.pyimport("paragraph_py.studio.calls").call;
  const { _module: module } = /** @type {any} */ (pyodide);
  limit(module.memory);
  mounts = new Mounts(module);
  pictures = new Pictures(studio.tools);
}

/**
 * @param {string} target
 * @param {any[]} values
 * @param {Map<string, Blob>} files all that Python should see, by path
 * @returns {Promise<Answer>}
 */
async function run(target, values, files) {
  const [module, name] = target.split(":");
  if (module !== "pictures") {
    mounts.show(files);
    const answer = call(target, values);
    return "refusal" in answer ? { ...answer, refusal: withoutFolders(answer.refusal) } : answer;
  }
  const method = /** @type {"sizes" | "grey" | "colour"} */ (name);
  try {
    return { value: await pictures[method](values[0], values[1], values[2]) };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message, kind: error.kind };
    throw error;
  }
}

serve(
  { start: () => start().catch((error) => rethrowAsOffline(error, "tools-not-saved")), run },
  () => "crashed",
);
