/** What is done with the finished pack: trying it, and downloading it or a site. */

import { tryPack } from "./trial.js";
import { saveFile } from "../../ui/save-file.js";
import { siteZip } from "./publishing.js";

/** @import {Document} from "./project.js" */

/** Dispatches "change" when its `work` does. */
export class Finishing extends EventTarget {
  #project;
  #bench;
  #packer;
  #pictures;
  /** @type {{title: string, detail: string, share?: number} | null} */
  work = null;

  /**
   * @param {import("./project.js").Project} project
   * @param {import("./bench.js").Bench} bench
   * @param {import("./packing.js").Packer} packer
   * @param {import("./pictures.js").Pictures} pictures
   */
  constructor(project, bench, packer, pictures) {
    super();
    this.#project = project;
    this.#bench = bench;
    this.#packer = packer;
    this.#pictures = pictures;
  }

  /**
   * @param {Document} document
   * @param {number} index
   */
  tryOut(document = this.#project.state.documents[0], index = 0) {
    return this.#doing("Starting the scanner", async () => {
      const { documents } = this.#project.state;
      await tryPack(this.#packer.pack(), documents, this.#pictures, [document, index]);
    });
  }

  /** @returns {Promise<string>} what to tell of it */
  downloadPack() {
    return this.#doing("Making the pack", async () => {
      const name = `${this.#project.name}.pack`;
      saveFile(await this.#packer.pack(), name);
      return `Downloaded ${name}. Readers can add it in the app’s library.${this.#textWarning()}`;
    });
  }

  /** @returns {Promise<string>} what to tell of it */
  downloadSite() {
    const title = "Making the site";
    return this.#doing(title, async () => {
      const { name } = this.#project;
      const zip = await siteZip(this.#bench, await this.#packer.pack(), name, ({ loaded, total }) =>
        this.#show({ title, detail: "Collecting the app’s files…", share: loaded / total }),
      );
      saveFile(zip, `${name}-site.zip`);
      const next = "Unzip it, and upload all of it to any web host with HTTPS.";
      return `Downloaded ${name}-site.zip. ${next}${this.#textWarning()}`;
    });
  }

  #textWarning() {
    const { text, documents } = this.#project.state;
    const hasText = text && documents.some((each) => each.hasWords);
    return hasText ? " It holds the pages’ text, so publishing it publishes that." : "";
  }

  /**
   * @template T
   * @param {string} title
   * @param {() => Promise<T>} work
   */
  async #doing(title, work) {
    this.#show({ title, detail: "" });
    try {
      return await work();
    } finally {
      this.#show(null);
    }
  }

  /** @param {Finishing["work"]} work */
  #show(work) {
    this.work = work;
    this.dispatchEvent(new Event("change"));
  }
}
