/** Hotspots and their media, on their way between the editor, Python and the storage. */

import { newId } from "../../../marks/store.js";
import { Refusal } from "../../../documents/client.js";

/**
 * @import {Document, Draft, Hotspot} from "../project.js"
 * @typedef {Omit<Hotspot, "actions"> & {actions: import("./form.js").Typed[]}} TypedHotspot
 */

export class Hotspots {
  #project;
  #bench;
  /** @type {WeakMap<File, string>} the ids of the files that a draft has stored */
  #stored = new WeakMap();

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
   * Store a hotspot as it is typed so far. A chosen file is stored once, and not at each key.
   * @param {Pick<Draft, "document" | "index" | "place">} where
   * @param {TypedHotspot} typed
   */
  keepDraft(where, typed) {
    const files = typed.actions.map(({ file }) => {
      if (!file) return null;
      const id = this.#stored.get(file) ?? newId();
      if (!this.#stored.has(file)) void this.#project.storage.put(file, id);
      this.#stored.set(file, id);
      return { id, name: file.name };
    });
    const actions = typed.actions.map((action) => ({ ...action, file: undefined }));
    this.#project.keepDraft({ ...where, hotspot: { ...typed, actions }, files });
  }

  /**
   * @param {Draft} draft
   * @returns {Promise<TypedHotspot>} as `keepDraft` was given it
   */
  async readDraft({ hotspot, files }) {
    const actions = hotspot.actions.map(async (action, i) => {
      const chosen = files[i];
      const blob = chosen && (await this.#project.storage.get(chosen.id));
      return blob ? { ...action, file: new File([blob], chosen.name) } : action;
    });
    return { ...hotspot, actions: await Promise.all(actions) };
  }

  /**
   * Have Python check a hotspot, and store the media files that are new to it.
   * @param {Document} document
   * @param {number} index
   * @param {TypedHotspot} typed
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
