/** The workshop's worker: starts Python with PDFium, and makes one call at a time. */

import { downloader } from "../../packs/download.js";
import { Problem } from "../../problem.js";
import { runtimeFiles, startRuntime } from "../../runtime/start.js";
import { fetchManifest, siteUrl } from "../../site.js";
import { Refusal } from "../client.js";
import { Mounts, withoutFolders } from "./mounts.js";
import { Pictures } from "./pictures.js";

/** @import {Reply, Request} from "../client.js" */

/** Past this, a PDF that swells fails alone, before the device closes the whole tab. */
const MEMORY_BYTES = 1.75 * 2 ** 30;
const WASM_PAGE_BYTES = 2 ** 16;

/**
 * @type {(target: string, values: unknown[]) => {value: unknown} | {refusal: string, kind: string}}
 */
let call;
/** @type {Mounts} */
let mounts;
/** @type {Pictures} */
let pictures;

/** @param {Reply} message */
function reply(message) {
  postMessage(message);
}

/** @param {WebAssembly.Memory} memory */
function limit(memory) {
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    if (memory.buffer.byteLength + pages * WASM_PAGE_BYTES > MEMORY_BYTES) throw new RangeError();
    return grow(pages);
  };
}

async function start() {
  const { workshop } = await fetchManifest();
  const download = downloader(runtimeFiles(workshop), (progress) =>
    reply({ type: "progress", progress }),
  );
  const { pyodide } = await startRuntime(workshop, siteUrl("./"), download);
  // Imported while the author is still choosing a file.
  pyodide.runPython("import paragraph_py.studio.inputs, paragraph_py.studio.hotspots");
  call = pyodide.pyimport("paragraph_py.studio.calls").call;
  const { _module: module } = /** @type {any} */ (pyodide);
  limit(module.memory);
  mounts = new Mounts(module);
  pictures = new Pictures(workshop.tools);
}

/** @param {Request & {type: "run"}} request */
async function run({ target, values, files }) {
  const [module, name] = target.split(":");
  if (module === "pictures") {
    const [file, index, size] = /** @type {any[]} */ (values);
    return pictures[/** @type {"sizes" | "grey" | "colour"} */ (name)](file, index, size);
  }
  mounts.show(files);
  const answer = call(target, values);
  if ("refusal" in answer) throw new Refusal(answer.refusal, answer.kind);
  return answer.value;
}

addEventListener("message", async (/** @type {MessageEvent<Request>} */ { data: request }) => {
  try {
    reply({ type: "done", value: await (request.type === "start" ? start() : run(request)) });
  } catch (error) {
    if (error instanceof Refusal) {
      return reply({ type: "refused", message: withoutFolders(error.message), kind: error.kind });
    }
    const { code, detail } = Problem.from(error, request.type === "start" ? "start" : "crashed");
    reply({ type: "failed", code, detail });
  }
});
