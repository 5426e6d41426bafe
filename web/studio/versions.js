/** Keeping a document's hotspots when it is indexed again, or a new version takes its place. */

import { listed } from "../library/wording.js";
import { editsOf } from "./project.js";

/**
 * @import {Bench} from "./bench.js"
 * @import {Document} from "./project.js"
 */

/**
 * A document that came in a pack has hotspots and media there that indexing its file would not
 * give. Make them its own edits.
 * @param {Bench} bench
 * @param {import("./storage.js").Storage} storage
 * @param {Document} document about to leave its part
 */
export function keepHotspots(bench, storage, document) {
  const { part, name, first, pages } = document;
  return bench.withFiles([{ id: part, name }], async ([path]) => {
    const { edits, media } = await bench.askLong("hotspots:authored", path, first, pages.length);
    for (const src of media) {
      await storage.put(new Blob([await bench.ask("hotspots:media", path, src)]), src);
    }
    for (const { index, hotspots } of edits) document.edits[index] ??= hotspots;
  });
}

/**
 * @param {Bench} bench
 * @param {Document} old
 * @param {Document} next which gets its edits
 * @returns {Promise<string>} what the author should look at, if anything
 */
export async function carryHotspots(bench, old, next) {
  const parts = [old, next].map(({ part, name }) => ({ id: part, name }));
  const { edits, doubtful, lost } = await bench.withFiles(parts, ([from, to]) =>
    bench.askLong("hotspots:carried", from, old.first, editsOf(old, old.first), to),
  );
  for (const { index, hotspots } of edits) next.edits[index] = hotspots;
  return [
    doubtful.length ? `Check the hotspots on these pages, which changed: ${listed(doubtful)}.` : "",
    lost.length ? `These have no place now, and Undo brings them back: ${listed(lost)}.` : "",
  ]
    .join(" ")
    .trim();
}
