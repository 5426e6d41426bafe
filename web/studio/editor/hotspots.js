/** Hotspots and their media, on their way between the editor, Python and the storage. */

import { Refusal } from "../workshop.js";

/** @import {Document, Hotspot} from "../project.js" */

export class Hotspots {
  #project;
  #bench;

  /**
   * @param {import("../project.js").Project} project
   * @param {import("../bench.js").Bench} bench
   */
  constructor(project, bench) {
    this.#project = project;
    this.#bench = bench;
  }

  /**
   * @param {Document} document
   * @param {number} index
   * @returns {Promise<Hotspot[]>} those that the page had before any edit
   */
  async original(document, index) {
    if (!document.pages[index].hotspots) return [];
    return this.#bench.askOfPage(document, index, "hotspots:on_page");
  }

  /**
   * Have Python check a hotspot, and store the media files that are new to it.
   * @param {Document} document
   * @param {number} index
   * @param {Omit<Hotspot, "actions"> & {actions: import("./form.js").Typed[]}} typed
   * @returns {Promise<Hotspot>} as a pack would hold it
   */
  async checked(document, index, typed) {
    const [bench, { storage, state }] = [this.#bench, this.#project];
    /** @type {Record<string, string>} paths, by the names that messages show */
    const paths = {};
    const actions = typed.actions.map(({ file, ...action }) => {
      if (action.src === "" && !file) throw new Refusal(`Choose a file for the ${action.kind}.`);
      if (!file) return action;
      let src = file.name;
      while (Object.hasOwn(paths, src)) src += " ";
      paths[src] = bench.place(file, file.name);
      return { ...action, src };
    });
    try {
      /** @type {Hotspot} */
      const hotspot = await bench.askOfPage(
        document,
        index,
        "hotspots:checked",
        { ...typed, actions },
        paths,
      );
      for (const [i, { file }] of typed.actions.entries()) {
        if (file) state.media[await storage.put(file, hotspot.actions[i].src)] = file.name;
      }
      return hotspot;
    } finally {
      for (const path of Object.values(paths)) bench.release(path);
    }
  }

  /**
   * @param {Document} document
   * @param {string} src
   */
  media({ part, name }, src) {
    const [bench, { storage, state }] = [this.#bench, this.#project];
    const fromPack = () =>
      bench.withFiles(
        [{ id: part, name }],
        async ([path]) => new Blob([await bench.ask("hotspots:media", path, src)]),
      );
    return {
      name: state.media[src] ?? "",
      blob: storage.get(src).then((own) => own ?? fromPack()),
    };
  }
}
