/** Draws a PDF's pages with pdf.js, which is fetched when the first PDF is opened. */

import { fetchFile } from "../packs/download.js";
import { Problem } from "../problem.js";
import { gunzip, importGzipped, readStoredZip } from "../runtime/unpack.js";
import { BLOCK_BYTES, blockReader } from "./block-reader.js";
import { MAX_PIECE_BYTES } from "./documents.js";

/**
 * @import {OriginalFile} from "./documents.js"
 * @import {Drawable} from "./view.js"
 * @typedef {import("../runtime/start.js").StudioPython["tools"]} Tools
 * @typedef {(wasWrong: boolean) => Promise<string>} AskPassword
 */

/** @type {Promise<typeof import("pdfjs-dist")> | undefined} */
let pdfjsLoading;

/** @param {Tools} tools */
async function loadPdfjs(tools) {
  const [pdfjs, worker] = await Promise.all([
    importGzipped(fetchFile(tools.pdfjs)),
    gunzip(fetchFile(tools["pdfjs-worker"])),
  ]);
  const script = new Blob([worker], { type: "text/javascript" });
  pdfjs.GlobalWorkerOptions.workerSrc = URL.createObjectURL(script);
  return pdfjs;
}

/**
 * Return the class through which pdf.js fetches the character maps and decoders that some PDFs
 * need.
 * @param {Tools} tools
 * @param {(error: unknown) => void} fail
 */
function dataFactory(tools, fail) {
  /** @type {Map<SiteFile, Promise<Map<string, Uint8Array>>>} */
  const zips = new Map();
  return class {
    /** @param {{kind: string, filename: string}} request */
    async fetch({ kind, filename }) {
      const zip = tools[kind === "cMapUrl" ? "pdfjs-cmaps" : "pdfjs-decoders"];
      const files = zips.get(zip) ?? gunzip(fetchFile(zip)).then((z) => new Map(readStoredZip(z)));
      zips.set(zip, files);
      // Otherwise pdf.js would draw the page without some of its words or images.
      files.catch(fail);
      const content = (await files).get(filename);
      if (!content) throw new Error(`pdf.js has no ${filename}`);
      return content.slice();
    }
  };
}

export class Pdf {
  /** @type {import("pdfjs-dist").PDFDocumentLoadingTask | undefined} */
  #task;
  /** @type {(error: unknown) => void} */
  #fail = () => {};
  /**
   * Rejects if a download fails. pdf.js cannot be told of that, and would wait for ever.
   * @type {Promise<never>}
   */
  #failure = new Promise((_, reject) => (this.#fail = reject));
  #isClosed = false;
  #opening;

  /**
   * @param {OriginalFile} file
   * @param {Tools} tools
   * @param {AskPassword} askPassword
   */
  constructor(file, tools, askPassword) {
    this.#opening = this.#rejectOnFailure(this.#open(file, tools, askPassword));
  }

  /**
   * Open a page. After a rejection, this PDF cannot be used again.
   * @param {number} number from 1
   * @returns {Promise<Drawable>}
   */
  async page(number) {
    const page = await this.#rejectOnFailure((await this.#opening).getPage(number));
    const { width, height } = page.getViewport({ scale: 1 });
    return {
      size: [width, height],
      draw: async (canvas, scale, [offsetX, offsetY], signal) => {
        const viewport = page.getViewport({ scale, offsetX, offsetY });
        const task = page.render({ canvas, viewport });
        signal.addEventListener("abort", () => task.cancel());
        await this.#rejectOnFailure(task.promise);
      },
      close: () => void page.cleanup(),
    };
  }

  close() {
    this.#isClosed = true;
    this.#fail(new Problem("closed"));
    this.#task?.destroy().catch(() => {});
  }

  /**
   * @template T
   * @param {Promise<T>} work
   */
  #rejectOnFailure(work) {
    return Promise.race([this.#failure, work]);
  }

  /**
   * @param {OriginalFile} file
   * @param {Tools} tools
   * @param {AskPassword} askPassword
   */
  async #open(file, tools, askPassword) {
    pdfjsLoading ??= loadPdfjs(tools);
    pdfjsLoading.catch(() => (pdfjsLoading = undefined));
    const reading = file.size > MAX_PIECE_BYTES ? blockReader(file) : file.read(0, file.size);
    const [pdfjs, content] = await Promise.all([pdfjsLoading, reading]);
    if (this.#isClosed) throw new Problem("closed");
    /** @param {OriginalFile["read"]} read */
    const rangeOptions = (read) => {
      const range = new pdfjs.PDFDataRangeTransport(file.size, null);
      range.requestDataRange = (start, stop) =>
        void read(start, stop)
          .then((bytes) => range.onDataRange(start, bytes))
          .catch(this.#fail);
      return { range, rangeChunkSize: BLOCK_BYTES, disableAutoFetch: true, disableStream: true };
    };
    this.#task = pdfjs.getDocument({
      ...(content instanceof Uint8Array ? { data: content } : rangeOptions(content)),
      BinaryDataFactory: dataFactory(tools, this.#fail),
      verbosity: pdfjs.VerbosityLevel.ERRORS,
    });
    /** @type {(answer: (password: string) => void, reason: number) => void} */
    this.#task.onPassword = (answer, reason) =>
      void askPassword(reason === pdfjs.PasswordResponses.INCORRECT_PASSWORD).then(answer);
    return this.#task.promise;
  }
}
