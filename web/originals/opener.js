/** Opens pages of originals, and keeps the current PDF open from one page to the next. */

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
   * Open a page, and resolve once it has been drawn.
   * @param {{run: Document, page: number}} place
   * @param {Manifest} manifest
   * @param {AbortSignal} signal aborted when another page is wanted
   * @returns {Promise<PageView>}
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
 * Tell a view which page of a pack it shows, so that its words, hotspots and marks appear. This
 * starts the engine if need be.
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
