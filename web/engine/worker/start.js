/** Starts the worker: downloads and starts Python, while the packs download beside it. */

import { fetchFile, progressTracker, totalBytes } from "../../packs/download.js";
import { libraryPacks } from "../../packs/sources.js";
import { Problem } from "../../problem.js";
import { runtimeFiles } from "../../runtime/start.js";
import { fetchManifest, savedManifest, searchHost, siteUrl } from "../../site.js";
import { savedRecords, watchRecords } from "../../storage/records.js";
import { heartbeat } from "../../worker/serve.js";
import * as openPacks from "./open-packs.js";
import { startPython } from "./python.js";
import { RemoteSearch } from "./remote/remote-search.js";

/** @type {RemoteSearch | undefined} Set if the site has a search server. */
export let remoteSearch;
/** That server's host name, or "". */
export let searchServerHost = "";
/** @type {SiteFile} The script that draws 3D models. */
export let modelViewerFile;

/** Start Python and open the packs. Resolves once a frame can be searched. */
export async function start() {
  // This rejects if the page has stayed open over an update, and its version has left the host.
  const fetching = fetchManifest();
  fetching.catch(() => {});
  // A saved copy can start before the host has answered.
  const [saved, records] = await Promise.all([savedManifest(), savedRecords()]);
  const initial = saved ?? (await fetching);
  modelViewerFile = initial.workshop.tools.models;

  const packs = libraryPacks(initial.packs, records.packs);
  const packBytes = packs.reduce((sum, { pack }) => sum + pack.startBytes, 0);
  const trackFile = progressTracker(totalBytes(runtimeFiles(initial)) + packBytes, heartbeat);
  const pythonStarted = startPython(initial, (file) =>
    fetchFile(file, { onBytes: trackFile() }).catch((error) => {
      throw saved ? new Problem("evicted", file.url) : error;
    }),
  );
  openPacks.startLoadingPacks(initial, { pythonStarted, trackFile });
  await pythonStarted;

  const manifest = await fetching;
  watchRecords(() => openPacks.syncPacks());
  addEventListener("online", () => openPacks.syncWithHostInBackground());
  const isOffline = manifest.latest === null;
  if (isOffline) {
    // Even with none of the site's packs, a saved app can try the studio's or add a reader's own.
    openPacks.syncWithHostInBackground();
    await openPacks.localPacksSettled;
  } else {
    await openPacks.syncPacks(manifest);
    await openPacks.waitUntilScannable();
  }
  if (manifest.search) remoteSearch = new RemoteSearch(siteUrl(manifest.search));
  searchServerHost = searchHost(manifest);
}
