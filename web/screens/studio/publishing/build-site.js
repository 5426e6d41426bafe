/**
 * Build the zip of "Download site". Python makes its files, and the runtimes are copied from this
 * site.
 */

import { PythonFile } from "../../../documents/client.js";
import { newId } from "../../../marks/store.js";
import {
  fetchFile,
  mapConcurrently,
  progressTracker,
  totalBytes,
} from "../../../packs/download.js";
import { importGzipped } from "../../../runtime/unpack.js";
import { fetchManifest } from "../../../site.js";
import { python } from "../python.js";
import { packName } from "../state/project.js";
import { collectOriginals } from "./originals.js";
import { settingsForPython } from "./site-settings.js";

/**
 * @param {import("../state/project.js").Project} project
 * @param {Blob} pack
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Blob>} a zip
 */
export async function buildSiteZip(project, pack, onProgress) {
  const ownManifest = await fetchManifest();
  const { tools } = ownManifest.workshop;
  const name = packName(project);
  const path = new PythonFile(newId(), `${name}.pack`, () => pack);
  const [originals, template] = [await collectOriginals(project), await fetchFile(tools.template)];
  const values = [path, name, settingsForPython(project), originals, ownManifest, template];
  /** @type {{files: Record<string, Uint8Array>, manifest: Manifest}} */
  const { files, manifest } = await python.invokeLong("site:build_site", ...values);

  const runtimes = manifest.files.filter(({ url }) => !(url in files));
  const track = progressTracker(totalBytes(runtimes), onProgress);
  const fetched = await mapConcurrently(runtimes, async (file) => ({
    name: file.url,
    input: new Blob([await fetchFile(file, { onBytes: track() })]),
  }));
  const { downloadZip } = await importGzipped(fetchFile(tools.zip));
  const generated = Object.entries(files).map(([url, input]) => ({ name: url, input }));
  return downloadZip([...fetched, ...generated]).blob();
}
