/** "Download site": Python puts it together, and this site gives it its runtimes. */

import { PythonFile } from "../../../documents/client.js";
import { newId } from "../../../marks/store.js";
import { fetchFile, mapConcurrently, progressTracker, totalBytes } from "../../../packs/download.js";
import { importGzipped } from "../../../runtime/unpack.js";
import { fetchManifest } from "../../../site.js";
import { originalsOf } from "./originals.js";
import { packName } from "../state/project.js";
import { python } from "../python.js";
import { settingsOf } from "./site-settings.js";

/**
 * @param {import("../state/project.js").Project} project
 * @param {Blob} pack
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Blob>} a zip
 */
export async function siteZip(project, pack, onProgress) {
  const own = await fetchManifest();
  const { tools } = own.workshop;
  const name = packName(project);
  const path = new PythonFile(newId(), `${name}.pack`, () => pack);
  const [originals, template] = [await originalsOf(project), await fetchFile(tools.template)];
  const values = [path, name, settingsOf(project), originals, own, template];
  /** @type {{files: Record<string, Uint8Array>, manifest: Manifest}} */
  const { files, manifest } = await python.askLong("site:build_site", ...values);

  const runtimes = manifest.files.filter(({ url }) => !(url in files));
  const counter = progressTracker(totalBytes(runtimes), onProgress);
  const fetched = await mapConcurrently(runtimes, async (file) => ({
    name: file.url,
    input: new Blob([await fetchFile(file, { onBytes: counter() })]),
  }));
  const { downloadZip } = await importGzipped(fetchFile(tools.zip));
  const made = Object.entries(files).map(([url, input]) => ({ name: url, input }));
  return downloadZip([...fetched, ...made]).blob();
}
