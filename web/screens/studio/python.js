/** Calls to paragraph_py.studio, whose arguments may include the studio's stored files. */

import { DocumentWorker, InputError, PythonFile } from "../../documents/client.js";
import { loadingText } from "../../strings/pages.js";
import { documentMedia } from "./state/project.js";
import { state, storage, update, waitForState } from "./state/store.js";

/** @import {Document} from "./state/project.js" */

/** The timeout for work on a whole pack or file, whose time grows with its size. */
const LONG_TIMEOUT_MS = 20 * 60_000;

/**
 * Return a stored blob as an argument for Python, which receives its path.
 * @param {string} id
 * @param {string} name what messages call it
 */
export const storedFile = (id, name) =>
  new PythonFile(id, name, async () => {
    const blob = await storage.get(id);
    if (blob) return blob;
    throw new InputError(`${name}: the browser has lost its copy; remove it, and add it again.`);
  });

/**
 * Return the pack that holds a document's pages, as an argument for Python.
 * @param {Pick<Document, "part" | "name">} document
 */
export const partFile = ({ part, name }) => storedFile(part, name);

/**
 * Return the stored media files of some documents' edits, by name. Any other media came in a pack,
 * and are in the document's part.
 * @param {Document[]} documents
 */
export async function attachedFiles(documents) {
  const { media } = state.project;
  /** @type {Record<string, PythonFile>} */
  const files = {};
  for (const id of new Set(documents.flatMap(documentMedia))) {
    if (id in media || (await storage.get(id))) files[id] = storedFile(id, media[id] ?? id);
  }
  return files;
}

/**
 * Return a stored image in the form that documents/worker/image-decoder.js takes.
 * @param {string} name
 * @param {import("./state/project.js").Source} source
 */
export async function imageFile(name, { id, kind }) {
  return { id, name, kind, blob: await storedFile(id, name).blob() };
}

export class StudioWorker extends DocumentWorker {
  /**
   * Call a function of paragraph_py.studio.
   * @param {string} target "module:function" in paragraph_py.studio
   * @param {...unknown} values
   */
  invoke(target, ...values) {
    return this.run(`paragraph_py.studio.${target}`, values);
  }

  /**
   * Call a function whose time grows with the size of a file or a pack.
   * @type {StudioWorker["invoke"]}
   */
  invokeLong(target, ...values) {
    return this.run(`paragraph_py.studio.${target}`, values, LONG_TIMEOUT_MS);
  }
}

export const python = new StudioWorker();
/** @param {Progress} progress */
python.onProgress = (progress) => update({ loading: loadingText(progress), startError: null });

export const retryStart = () => void update({ startError: null });

/**
 * Wait until Python has started, however many tries that takes. Waiting files must not fail for
 * want of a network, since a photo that was taken in the studio has no other copy.
 * @param {AbortSignal} [signal]
 */
export async function waitForPython(signal) {
  while (!python.isReady) {
    try {
      await python.ready();
      update({ loading: "", startError: null });
    } catch (/** @type {any} */ error) {
      if (error.code !== "closed") update({ loading: "Not started.", startError: error });
    }
    await waitForState(() => !state.startError || signal?.aborted);
    signal?.throwIfAborted();
  }
}

/**
 * Call a Python function about one page of a document.
 * @param {Document} document
 * @param {number} index of one of its pages
 * @param {string} target a function that takes a pack's path and a page of it, and then `values`
 * @param {...unknown} values
 */
export const invokeForPage = (document, index, target, ...values) =>
  python.invoke(target, partFile(document), document.first + index, ...values);

/**
 * Return a media file from storage, or else from the document's part.
 * @param {Document} document
 * @param {string} src the name of a media file that was attached, or is in the document's part
 */
export async function readMedia(document, src) {
  const attached = await storage.get(src);
  return (
    attached ?? new Blob([await python.invoke("hotspots:read_media_file", partFile(document), src)])
  );
}
