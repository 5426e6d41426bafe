/** Opens the pages of originals, one after another, and keeps the PDF in use open. */

import { engine } from "../engine/client.js";
import { Problem } from "../problem.js";
import { rethrowAsOffline } from "../site.js";
import { originalFile, PDF } from "./documents.js";
import { Pdf } from "./pdf.js";
import { openPicture } from "./picture.js";
import { PageView } from "./view.js";

/** @import {Document} from "./documents.js" */

export class PageOpener {
  #scanner;
  #askPassword;
  /** @type {{sha256: string, pdf: Pdf}?} */
  #current = null;

  /**
   * @param {Scanner} scanner
   * @param {import("./pdf.js").AskPassword} askPassword
   */
  constructor(scanner, askPassword) {
    this.#scanner = scanner;
    this.#askPassword = askPassword;
  }

  /**
   * @param {{run: Document, page: number}} place
   * @param {Manifest} manifest
   * @param {AbortSignal} signal aborted when another page is wanted
   * @returns {Promise<PageView>} once the page is drawn
   */
  async open({ run, page }, manifest, signal) {
    const file = originalFile(run, page);
    if (this.#current?.sha256 !== run.sha256) this.#closePdf();
    let view;
    try {
      if (file.type === PDF) {
        const { tools } = manifest.workshop;
        this.#current ??= { sha256: run.sha256, pdf: new Pdf(file, tools, this.#askPassword) };
      }
      const drawable = await (this.#current?.pdf.page(page) ?? openPicture(file));
      view = new PageView(drawable, this.#scanner);
      signal.throwIfAborted();
      await view.open();
      return view;
    } catch (error) {
      view?.close();
      signal.throwIfAborted();
      this.#closePdf();
      return rethrowAsOffline(Problem.from(error, "original"), "not-saved");
    }
  }

  #closePdf() {
    this.#current?.pdf.close();
    this.#current = null;
  }
}

/**
 * Start Python, if need be, for a page's words, hotspots and marks.
 * @param {PageView} view
 * @param {{run: Document, page: number}} place
 */
export async function identifyPage(view, { run, page }) {
  if (run.pack === null) return;
  const key = { pack: run.pack, index: run.index + page - run.first };
  await engine.ready();
  const unit = originalFile(run, page).type === PDF ? "pt" : "px";
  view.identify({ ...key, ...(await engine.call("pageInfo", key)), unit });
}
