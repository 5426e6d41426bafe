/** Keeping a document's hotspots when it is indexed again, replaced, or met again in a pack. */

import { listed } from "../library/wording.js";
import { editsOf } from "./project.js";

/**
 * @import {Bench} from "./bench.js"
 * @import {Document, Hotspot} from "./project.js"
 * @import {Storage} from "./storage.js"
 */

/** @param {Document} document */
const partOf = ({ part, name }) => ({ id: part, name });

/** @param {{index: number, hotspots: Hotspot[]}[]} edits as Python gives them */
const byIndex = (edits) => Object.fromEntries(edits.map((each) => [each.index, each.hotspots]));

/**
 * @param {Bench} bench
 * @param {Storage} storage
 * @param {string} path of a pack
 * @param {string[]} media of that pack, which the studio then holds without it
 */
async function keepMedia(bench, storage, path, media) {
  for (const src of media) {
    await storage.put(new Blob([await bench.ask("hotspots:media", path, src)]), src);
  }
}

/**
 * The author may go on editing while Python works, and the work is then done again.
 * @template T
 * @param {Document} document
 * @param {(edits: ReturnType<typeof editsOf>) => Promise<T>} work
 */
async function withLatestEdits(document, work) {
  for (;;) {
    const edits = editsOf(document, document.first);
    const result = await work(edits);
    if (JSON.stringify(edits) === JSON.stringify(editsOf(document, document.first))) return result;
  }
}

/**
 * A document that came in a pack has hotspots and media there that indexing its file would not
 * give. Make them its own edits.
 * @param {Bench} bench
 * @param {Storage} storage
 * @param {Document} document about to leave its part
 */
export function keepHotspots(bench, storage, document) {
  const { first, pages } = document;
  return bench.withFiles([partOf(document)], async ([path]) => {
    const { edits, media } = await bench.askLong("hotspots:authored", path, first, pages.length);
    await keepMedia(bench, storage, path, media);
    document.edits = { ...byIndex(edits), ...document.edits };
  });
}

/**
 * @param {Bench} bench
 * @param {Storage} storage
 * @param {Document} document
 * @param {Document} copy the same pages in another pack
 * @returns {Promise<Document["edits"]>} the pages that change when they gain the copy's hotspots
 */
export function joinHotspots(bench, storage, document, copy) {
  return bench.withFiles([document, copy].map(partOf), ([own, other]) =>
    withLatestEdits(document, async (before) => {
      const places = [own, document.first, before, other, copy.first];
      const { edits, media } = await bench.askLong("hotspots:joined", ...places);
      if (edits.length) await keepMedia(bench, storage, other, media);
      return byIndex(edits);
    }),
  );
}

/**
 * @param {Bench} bench
 * @param {Document} old
 * @param {Document} next which gets its edits
 * @returns {Promise<string>} what the author should look at, if anything
 */
export async function carryHotspots(bench, old, next) {
  const { edits, doubtful, lost } = await bench.withFiles([old, next].map(partOf), ([from, to]) =>
    withLatestEdits(old, (own) => bench.askLong("hotspots:carried", from, old.first, own, to)),
  );
  next.edits = byIndex(edits);
  return [
    doubtful.length ? `Check the hotspots on these pages, which changed: ${listed(doubtful)}.` : "",
    lost.length ? `These have no place now, and Undo brings them back: ${listed(lost)}.` : "",
  ]
    .join(" ")
    .trim();
}
