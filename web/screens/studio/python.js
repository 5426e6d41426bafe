/** Calls to paragraph_py.studio, whose arguments may name the studio's stored files. */

import { DocumentWorker, PythonFile, InputError } from "../../documents/client.js";
import { loadingText } from "../../strings/pages.js";
import { mediaOf } from "./state/project.js";
import { state, storage, until, update } from "./state/store.js";

/** @import {Document} from "./state/project.js" */

/** Silence allowed for work on a whole pack or a whole file, which grows with them. */
const LONG_TIMEOUT_MS = 20 * 60_000;

/**
 * @param {string} id
 * @param {string} name what messages call it
 */
export const storedFile = (id, name) =>
  new PythonFile(id, name, async () => {
    const blob = await storage.get(id);
    if (blob) return blob;
    throw new InputError(`${name}: the browser has lost its copy; remove it, and add it again.`);
  });

/** @param {Pick<Document, "part" | "name">} document */
export const partOf = ({ part, name }) => storedFile(part, name);

/**
 * The media files of some documents' edits, by name. Any other came in a pack, and is in its part.
 * @param {Document[]} documents
 */
export async function attachedFiles(documents) {
  const { media } = state.project;
  /** @type {Record<string, PythonFile>} */
  const files = {};
  for (const id of new Set(documents.flatMap(mediaOf))) {
    if (id in media || (await storage.get(id))) files[id] = storedFile(id, media[id] ?? id);
  }
  return files;
}

export class StudioWorker extends DocumentWorker {
  /**
   * @param {string} target "module:function" in paragraph_py.studio
   * @param {...unknown} values
   */
  ask(target, ...values) {
    return this.run(`paragraph_py.studio.${target}`, values);
  }

  /** @type {StudioWorker["ask"]} for work that grows with a file or a pack */
  askLong(target, ...values) {
    return this.run(`paragraph_py.studio.${target}`, values, LONG_TIMEOUT_MS);
  }
}

export const python = new StudioWorker();
/** @param {Progress} progress */
python.onProgress = (progress) => update({ loading: loadingText(progress), startFailure: null });

export const startAgain = () => void update({ startFailure: null });

/**
 * Wait until Python has started, however many tries that takes. A lost network is no file's fault,
 * and a photo that was taken in the studio has no other copy.
 * @param {AbortSignal} [signal]
 */
export async function started(signal) {
  while (!python.isReady) {
    try {
      await python.ready();
      update({ loading: "", startFailure: null });
    } catch (/** @type {any} */ error) {
      if (error.code !== "closed") update({ loading: "Not started.", startFailure: error });
    }
    await until(() => !state.startFailure || signal?.aborted);
    signal?.throwIfAborted();
  }
}

/**
 * @param {Document} document
 * @param {number} index of one of its pages
 * @param {string} target a function that takes a pack's path and a page of it, and then `values`
 * @param {...unknown} values
 */
export const askOfPage = (document, index, target, ...values) =>
  python.ask(target, partOf(document), document.first + index, ...values);

/**
 * @param {Document} document
 * @param {string} src the name of a media file that was attached, or is in the document's part
 */
export async function mediaBlob(document, src) {
  const attached = await storage.get(src);
  return attached ?? new Blob([await python.ask("hotspots:read_media_file", partOf(document), src)]);
}
