/** From the project to its pack, and to `check`'s verdicts on it. */

import { attachedFiles, editsOf } from "./project.js";

/**
 * @import {Bench} from "./bench.js"
 * @import {Project, State} from "./project.js"
 */

/** @param {State} state */
function recipeOf({ documents, text }) {
  const places = documents.map((each) => [each.part, each.first, each.name, each.keepsEarlier]);
  return JSON.stringify([text, places]);
}

export class Packer {
  #project;
  #bench;
  /** The recipe for which verdicts were last asked. */
  #asked = "";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {Project} project
   * @param {Bench} bench
   */
  constructor(project, bench) {
    this.#project = project;
    this.#bench = bench;
  }

  /** The verdicts on today's documents, or null until `judge` has given them. */
  get verdicts() {
    const { state } = this.#project;
    return state.whole?.recipe === recipeOf(state) ? (state.whole.verdicts ?? null) : null;
  }

  /** Have today's documents judged, unless that is done, is under way or has failed. */
  async judge() {
    const recipe = recipeOf(this.#project.state);
    if (this.verdicts || recipe === this.#asked) return;
    this.#asked = recipe;
    await this.#withWhole(async (whole, path) => {
      whole.verdicts ??= await this.#bench.askLong("packs:verdicts", path);
      this.#asked = "";
      this.#project.changed();
    }).catch((error) => {
      // Cancel ends the worker, and the last document may have gone in the meantime.
      if (error.code !== "closed" && this.#project.state.documents.length) throw error;
      this.#asked = "";
    });
  }

  /** @returns {Promise<Blob>} the pack, with the hotspots as they are now */
  pack() {
    return this.#withWhole(async (_, path, documents) => {
      const bench = this.#bench;
      let first = 0;
      const edits = documents.flatMap((document) => {
        first += document.pages.length;
        return editsOf(document, first - document.pages.length);
      });
      const files = await attachedFiles(this.#project, documents);
      return bench.withFiles(files, async (paths) => {
        const byName = Object.fromEntries(files.map(({ id }, i) => [id, paths[i]]));
        const bytes = await bench.askLong("hotspots:with_edits", path, edits, byName);
        return new Blob([bytes], { type: "application/octet-stream" });
      });
    });
  }

  /**
   * @template T
   * @param {(whole: NonNullable<State["whole"]>, path: string, documents: State["documents"])
   *   => Promise<T>} work given the parts joined, and the documents as they were then
   */
  #withWhole(work) {
    const turn = this.#queue.then(async () => {
      const { state } = this.#project;
      const [documents, recipe] = [state.documents.map((each) => ({ ...each })), recipeOf(state)];
      if (state.whole?.recipe !== recipe) {
        state.whole = { recipe, id: await this.#join(documents, state.text) };
        this.#project.changed();
      }
      const { whole } = state;
      const file = { id: whole.id, name: `${this.#project.name}.pack` };
      return this.#bench.withFiles([file], ([path]) => work(whole, path, documents));
    });
    this.#queue = turn.catch(() => {});
    return turn;
  }

  /**
   * @param {State["documents"]} documents
   * @param {boolean} text
   * @returns {Promise<string>} the id of their pack
   */
  async #join(documents, text) {
    const parts = documents.map(({ part, name }) => ({ id: part, name }));
    const bytes = await this.#bench.withFiles(parts, (paths) => {
      const places = documents.map(({ name, first, keepsEarlier = false }, i) => {
        return { name, first, keeps: keepsEarlier, path: paths[i] };
      });
      return this.#bench.askLong("packs:combine", places, text);
    });
    return bytes ? this.#project.storage.put(new Blob([bytes])) : documents[0].part;
  }
}
