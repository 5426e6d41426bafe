/** "Download site": this site's own files, with the studio's pack in place of its packs. */

import { PythonFile } from "../../documents/client.js";
import { newId } from "../../marks/store.js";
import { fetchFile, inLanes, sizeOf, tally } from "../../packs/download.js";
import { importZipped } from "../../runtime/unpack.js";
import { fetchManifest } from "../../site.js";
import { python } from "./python.js";

/**
 * @param {Blob} pack
 * @param {string} name the pack's
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Blob>} a zip
 */
export async function siteZip(pack, name, onProgress) {
  const manifest = await fetchManifest();
  const path = new PythonFile(newId(), `${name}.pack`, () => pack);
  const { packs, files } = await python.askLong("packs:site_files", path, name);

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
