/** In the worker: the few small packs from a search server that are open. */

import { EXCERPT } from "../../../site.js";
import { openFile, remove } from "../pack-loader.js";

/** @import {Answer, Excerpt, SearchClient} from "./search-client.js" */

/** Each is searched in every frame that has no page. This is two spreads, for glancing back. */
const MOST_KEPT = 4;
/** Of one answer, which has one for each of the server's packs that has a candidate. */
const MOST_FETCHED = 3;

export class Excerpts {
  /** When an answer's excerpts are all open: one may hold another's look-alike. */
  settled = Promise.resolve();
  /** @type {Map<string, Excerpt>} by id, the longest unused first */
  #held = new Map();
  /** @type {string[]} of the pages last matched, which the reader may still be using */
  #inUse = [];
  #client;
  #vet;

  /**
   * @param {SearchClient} client
   * @param {(file: Uint8Array) => void} vet throws for a file that is no excerpt
   */
  constructor(client, vet) {
    this.#client = client;
    this.#vet = vet;
  }

  /** @param {string[]} ids the packs of a frame's matches */
  use(ids) {
    this.#inUse = ids;
    for (const id of ids) this.#renew(id);
  }

  /** The view has gone, and a partial excerpt may lack the next page but hold its look-alike. */
  dropPartial() {
    for (const [id, { partial }] of this.#held) if (partial) this.#drop(id);
  }

  /**
   * Open what an answer names.
   * @param {Answer} answer
   * @param {() => boolean} isWanted whether there is still no page
   * @returns {Promise<boolean>} whether any of it is new
   */
  async take({ excerpts, editions }, isWanted) {
    if (!isWanted()) return false;
    const lacking = excerpts.slice(0, MOST_FETCHED).filter((excerpt) => !this.#holds(excerpt));
    const files = await Promise.all(lacking.map((excerpt) => this.#client.excerpt(excerpt)));
    if (!isWanted()) return false;
    const opening = this.#open(lacking, files, editions);
    this.settled = opening.catch(() => {});
    await opening;
    return lacking.length > 0;
  }

  /**
   * @param {Excerpt[]} excerpts
   * @param {Blob[]} files
   * @param {string[]} editions those that the server now has
   */
  async #open(excerpts, files, editions) {
    for (const [id, { edition }] of this.#held) {
      if (!editions.includes(edition)) this.#drop(id);
    }
    for (const [place, excerpt] of excerpts.entries()) {
      const id = `${EXCERPT}${excerpt.edition}/${excerpt.pages.join()}`;
      this.#vet(new Uint8Array(await files[place].arrayBuffer()));
      await openFile(id, files[place], "plain", (name) => this.#client.media(name));
      this.#held.set(id, excerpt);
      if (this.#held.size <= MOST_KEPT) continue;
      const older = [...this.#held.keys()].slice(0, -1 - place);
      this.#drop(older.find((each) => !this.#inUse.includes(each)) ?? older[0]);
    }
  }

  /** @param {Excerpt} excerpt */
  #holds({ edition, pages }) {
    return [...this.#held.values()].some(
      (held) => held.edition === edition && pages.every((page) => held.pages.includes(page)),
    );
  }

  /** @param {string} id */
  #renew(id) {
    const excerpt = this.#held.get(id);
    if (excerpt && this.#held.delete(id)) this.#held.set(id, excerpt);
  }

  /** @param {string} id */
  #drop(id) {
    this.#held.delete(id);
    remove(id);
  }
}
