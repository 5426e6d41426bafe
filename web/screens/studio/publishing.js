/** "Download site": this site's own files, with the studio's pack in place of its packs. */

import { fetchFile, inLanes, sizeOf, tally } from "../../packs/download.js";
import { importZipped } from "../../runtime/unpack.js";
import { fetchManifest } from "../../site.js";

/**
 * @param {import("./python.js").StudioWorker} python
 * @param {Blob} pack
 * @param {string} name the pack's
 * @param {(progress: import("../../engine/protocol.js").Progress) => void} onProgress
 * @returns {Promise<Blob>} a zip
 */
export async function siteZip(python, pack, name, onProgress) {
  const manifest = await fetchManifest();
  const path = python.place(pack, `${name}.pack`);
  const { packs, files } = await python
    .askLong("packs:site_files", path, name)
    .finally(() => python.release(path));

  const counter = tally(sizeOf(manifest.files), onProgress);
  const app = await inLanes(manifest.files, async (file) => ({
    name: file.url,
    input: new Blob([await fetchFile(file, { onBytes: counter() })]),
  }));
  // JSON leaves out what is undefined. This site's search server knows nothing of the new pack.
  const listing = { ...manifest, packs, sample: null, latest: undefined, search: undefined };
  const { downloadZip } = await importZipped(fetchFile(manifest.workshop.tools.zip));
  return downloadZip([
    ...app,
    ...Object.entries(files).map(([url, input]) => ({ name: url, input })),
    { name: "site.json", input: JSON.stringify(listing) },
  ]).blob();
}
