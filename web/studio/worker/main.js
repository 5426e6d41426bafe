/** The workshop's worker: starts Python with PDFium, and makes one call at a time. */

import { downloader } from "../../engine/download.js";
import { Problem } from "../../problem.js";
import { runtimeFiles, startRuntime } from "../../runtime.js";
import { fetchManifest, siteUrl } from "../../site.js";
import { Mounts, withoutFolders } from "./mounts.js";

/** @import {Reply, Request} from "../workshop.js" */

/**
 * @type {(target: string, values: unknown[]) => {value: unknown} | {refusal: string, kind: string}}
 */
let call;
/** @type {Mounts} */
let mounts;

/** @param {Reply} message */
function reply(message) {
  postMessage(message);
}

/** @returns {Promise<Reply>} */
async function start() {
  const { workshop } = await fetchManifest();
  const download = downloader(runtimeFiles(workshop), (progress) =>
    reply({ type: "progress", progress }),
  );
  const { pyodide } = await startRuntime(workshop, siteUrl("./"), download);
  call = pyodide.pyimport("paragraph_py.studio.calls").call;
  mounts = new Mounts(pyodide.FS);
  return { type: "done" };
}

/**
 * @param {Request & {type: "run"}} request
 * @returns {Reply}
 */
function run({ target, values, files }) {
  mounts.show(files);
  const answer = call(target, values);
  if (!("refusal" in answer)) return { type: "done", value: answer.value };
  return { type: "refused", message: withoutFolders(answer.refusal), kind: answer.kind };
}

addEventListener("message", async (/** @type {MessageEvent<Request>} */ { data: request }) => {
  try {
    reply(request.type === "start" ? await start() : run(request));
  } catch (error) {
    const { code, detail } = Problem.from(error, request.type === "start" ? "start" : "crashed");
    reply({ type: "failed", code, detail });
  }
});
