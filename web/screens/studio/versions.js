/** Keeping a document's hotspots when it is indexed again, replaced, or met again in a pack. */

import { listed } from "../../strings/saving.js";
import { attachedFiles, editsOf, mediaIn } from "./project.js";
import { outdatedText, unplacedText } from "./wording.js";

/**
 * @import {Bench} from "./bench.js"
 * @import {Document, Hotspot, Project} from "./project.js"
 *
 * @typedef {Pick<Document, "part" | "first" | "name">} Held where a document's pages are
 * @typedef {Pick<Document, "part" | "first" | "pages" | "earlier" | "edits">} Revision
 */

export class Versions {
  #project;
  #bench;

  /**
   * @param {Project} project
   * @param {Bench} bench
   */
  constructor(project, bench) {
    this.#project = project;
    this.#bench = bench;
  }

  /**
   * Take a document's hotspots to its new version, or to the same file indexed again.
   * @param {Document} old
   * @param {Held & Pick<Document, "sha256">} next
   * @returns {Promise<{changes: Partial<Document>, advice: string}>} what to change in `next`, and
   *   what the author should look at, if anything
   */
  async carry(old, next) {
    // Pages that were only on offer stay so until there is a new version.
    const keeps = Boolean(old.keepsEarlier) || old.sha256 === next.sha256;
    const answer = await this.#revise("carried", old, next, keeps);
    const { revision, doubtful, unplaced, outdated } = answer;
    // A page may have been changed to withdraw what it said, so the author chooses again.
    const keepsEarlier = Boolean(old.keepsEarlier) && !outdated;
    const aside = [...(old.unplaced ?? []), ...unplaced];
    const advice = [
      doubtful.length && `Check the hotspots on these pages, which changed: ${listed(doubtful)}.`,
      unplaced.length && unplacedText(unplaced),
      outdated && outdatedText(revision?.earlier ?? []),
    ];
    return {
      changes: { edits: {}, earlier: [], ...revision, keepsEarlier, unplaced: aside },
      advice: advice.filter(Boolean).join(" "),
    };
  }

  /**
   * @param {Document} document
   * @param {Document} copy the same pages in another pack
   * @returns {Promise<Partial<Document>?>} what changes when it gains the copy's hotspots and
   *   earlier pages, if anything
   */
  async join(document, copy) {
    const [kept, brings] = [Boolean(document.keepsEarlier), Boolean(copy.earlier?.length)];
    // Pages that were only on offer must not be published along with the copy's.
    const { revision } = await this.#revise("joined", document, copy, kept || !brings);
    return revision && { ...revision, keepsEarlier: kept || brings };
  }

  /**
   * Have Python make a document's new part from its present one and another.
   * @param {"carried" | "joined"} target in paragraph_py/studio/versions.py
   * @param {Document} document
   * @param {Held} other
   * @param {boolean} keeps whether the document's earlier pages go into the new part
   * @returns {Promise<Record<string, any> & {revision: Revision?}>} Python's answer
   */
  async #revise(target, document, other, keeps) {
    const [bench, { name, first }] = [this.#bench, document];
    const edits = editsOf(document, first);
    const media = await attachedFiles(this.#project, [document]);
    const parts = [document, other].map(({ part }) => ({ id: part, name }));
    const { part, ...answer } = await bench.withFiles([...parts, ...media], ([from, to, ...at]) => {
      const files = Object.fromEntries(media.map(({ id }, i) => [id, at[i]]));
      const own = { path: from, first, edits, files, keeps };
      return bench.askLong(`versions:${target}`, own, to, other.first);
    });
    const revision = part ? await this.#store(new Blob([part]), name) : null;
    await this.#keepMedia(document, mediaIn(answer.unplaced ?? []));
    // The author may have gone on editing in the meantime.
    const isCurrent = JSON.stringify(edits) === JSON.stringify(editsOf(document, first));
    return isCurrent ? { ...answer, revision } : this.#revise(target, document, other, keeps);
  }

  /**
   * Store media files that may so far be only in a document's part.
   * @param {Document} document
   * @param {string[]} media
   */
  async #keepMedia({ part, name }, media) {
    const [bench, { storage }] = [this.#bench, this.#project];
    for (const src of media) {
      if (await storage.get(src)) continue;
      const read = (/** @type {string[]} */ [path]) => bench.ask("hotspots:media", path, src);
      await storage.put(new Blob([await bench.withFiles([{ id: part, name }], read)]), src);
    }
  }

  /**
   * @param {Blob} pack of one document
   * @param {string} name
   * @returns {Promise<Revision>}
   */
  async #store(pack, name) {
    const [bench, part] = [this.#bench, await this.#project.storage.put(pack)];
    return bench.withFiles([{ id: part, name }], async ([path]) => {
      const [{ pages, earlier }] = await bench.askLong("packs:contents", path);
      /** @type {{index: number, hotspots: Hotspot[]}[]} */
      const authored = await bench.askLong("hotspots:authored", path);
      const edits = Object.fromEntries(authored.map(({ index, hotspots }) => [index, hotspots]));
      return { part, first: 0, pages, earlier, edits };
    });
  }
}
