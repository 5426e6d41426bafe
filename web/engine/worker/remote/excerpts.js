/** Keeps a search server's most recently used excerpts open, as small packs. */

import { EXCERPT_ID_PREFIX } from "../../../site.js";
import { openFile, remove } from "../pack-loader.js";

/** @import {SearchResponse, Excerpt, SearchClient} from "./search-client.js" */

/** Each is searched in every frame that has no match. This is two spreads, for turning back. */
const MAX_OPEN = 4;
/** A response names one excerpt for each of the server's packs that has a candidate. */
const MAX_FETCHED_PER_RESPONSE = 3;

export class ExcerptCache {
  /** Resolves when all of a response's excerpts are open. One may hold another's near-duplicate. */
  opened = Promise.resolve();
  /** @type {Map<string, Excerpt>} By id, the least recently used first. */
  #excerpts = new Map();
  /** @type {string[]} The ids of those last matched, which the reader may still be using. */
  #inUse = [];
  #client;
  #check;

  /**
   * @param {SearchClient} client
   * @param {(file: Uint8Array) => void} check throws unless the file is a valid excerpt
   */
  constructor(client, check) {
    this.#client = client;
    this.#check = check;
  }

  /**
   * Record the ids of the packs that a frame's matches came from.
   * @param {string[]} ids
   */
  markUsed(ids) {
    this.#inUse = ids;
    for (const id of ids) this.#moveToEnd(id);
  }

  /**
   * Close the partial excerpts once their page is out of view. Such an excerpt may lack the next
   * page but hold its near-duplicate.
   */
  dropPartial() {
    for (const [id, { partial }] of this.#excerpts) if (partial) this.#drop(id);
  }

  /**
   * Download and open the excerpts that a response names.
   * @param {SearchResponse} response
   * @param {() => boolean} isStillNeeded whether there is still no match
   * @returns {Promise<boolean>} whether any was new
   */
  async download({ excerpts, editions }, isStillNeeded) {
    if (!isStillNeeded()) return false;
    const missing = excerpts
      .slice(0, MAX_FETCHED_PER_RESPONSE)
      .filter((excerpt) => !this.#contains(excerpt));
    const files = await Promise.all(missing.map((excerpt) => this.#client.fetchExcerpt(excerpt)));
    if (!isStillNeeded()) return false;
    const opening = this.#open(missing, files, editions);
    this.opened = opening.catch(() => {});
    await opening;
    return missing.length > 0;
  }

  /**
   * @param {Excerpt[]} excerpts
   * @param {Blob[]} files
   * @param {string[]} editions those that the server now has; others' excerpts are closed
   */
  async #open(excerpts, files, editions) {
    for (const [id, { edition }] of this.#excerpts) {
      if (!editions.includes(edition)) this.#drop(id);
    }
    for (const [index, excerpt] of excerpts.entries()) {
      const id = `${EXCERPT_ID_PREFIX}${excerpt.edition}/${excerpt.pages.join()}`;
      this.#check(new Uint8Array(await files[index].arrayBuffer()));
      await openFile(id, files[index], "plain", (name) => this.#client.fetchMedia(name));
      this.#excerpts.set(id, excerpt);
      if (this.#excerpts.size <= MAX_OPEN) continue;
      const older = [...this.#excerpts.keys()].slice(0, -1 - index);
      this.#drop(older.find((each) => !this.#inUse.includes(each)) ?? older[0]);
    }
  }

  /** @param {Excerpt} excerpt */
  #contains({ edition, pages }) {
    return [...this.#excerpts.values()].some(
      (open) => open.edition === edition && pages.every((page) => open.pages.includes(page)),
    );
  }

  /** @param {string} id */
  #moveToEnd(id) {
    const excerpt = this.#excerpts.get(id);
    if (excerpt && this.#excerpts.delete(id)) this.#excerpts.set(id, excerpt);
  }

  /** @param {string} id */
  #drop(id) {
    this.#excerpts.delete(id);
    remove(id);
  }
}
