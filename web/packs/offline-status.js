/** Compares what the site offers with what is saved on the device. */

import { listStored, readStored } from "../storage/files.js";
import { savedRecords, sitePackKey } from "../storage/records.js";
import { fetchFile, totalBytes } from "./download.js";
import { appFiles, packFiles, readPageRuns, studioFiles } from "./file-lists.js";
import { compareEditions } from "./outdated-pages.js";

/**
 * @typedef {"online" | "saved" | "outdated" | "damaged"} SaveState "online" is not saved, and
 *   "outdated" is saved in an older version.
 *
 * @typedef {object} SaveStatus
 * @property {SaveState} state
 * @property {number} bytes its full size
 * @property {number} missingBytes what saving it would download
 *
 * @typedef {object} PackIdentity
 * @property {string} key
 * @property {SitePack} pack the site's edition, or the saved one if the site has none
 * @property {boolean} onSite
 * @property {PackRecord} [record]
 *
 * @typedef {object} Update
 * @property {import("./outdated-pages.js").Comparison | null} [update] set if the site's edition
 *   differs from the saved one: which saved pages it still has
 *
 * @typedef {SaveStatus & PackIdentity & Update} PackSaveStatus
 * @typedef {{manifest: Manifest, app: SaveStatus, studio: SaveStatus, packs: PackSaveStatus[]}}
 *   OfflineStatus
 */

/**
 * Return the state of the app, the studio and each pack.
 * @param {Manifest} running the manifest of the running version
 * @returns {Promise<OfflineStatus>}
 */
export async function readOfflineStatus(running) {
  const manifest = running.latest ?? running;
  const { app: saved, packs: records } = await savedRecords();
  const stored = await listStored();
  /** @param {SiteFile[]} files */
  const countMissing = (files) => totalBytes(files.filter(({ sha256 }) => !stored.has(sha256)));
  /** @type {(savedFiles: SiteFile[] | undefined, isCurrent: boolean) => SaveState} */
  const stateOf = (savedFiles, isCurrent) => {
    if (!savedFiles) return "online";
    if (countMissing(savedFiles)) return "damaged";
    return isCurrent ? "saved" : "outdated";
  };
  /** @type {(files: SiteFile[], state: SaveState) => SaveStatus} */
  const statusOf = (files, state) => ({
    state,
    bytes: totalBytes(files),
    missingBytes: countMissing(files),
  });

  /**
   * @param {PackIdentity} identity
   * @returns {Promise<PackSaveStatus>}
   */
  async function packStatus(identity) {
    const { pack, record } = identity;
    const savedFiles = record && (await packFiles(record.pack));
    const isCurrent = record?.pack.edition.sha256 === pack.edition.sha256;
    // A listing is downloaded only for a new edition, where it shows how little has changed.
    const readListing = record ? (/** @type {SiteFile} */ file) => fetchFile(file) : readStored;
    const files =
      savedFiles && isCurrent
        ? savedFiles
        : await packFiles(pack, readListing).catch(() => [pack.edition]);
    const missingBytes = files.length > 1 ? countMissing(files) : pack.bytes;
    const status = {
      ...identity,
      state: stateOf(savedFiles, isCurrent),
      bytes: pack.bytes,
      missingBytes,
    };
    if (!record || isCurrent) return status;
    const [before, after] = await Promise.all([
      readPageRuns(record.pack),
      readPageRuns(pack, readListing),
    ]);
    return { ...status, update: compareEditions(before, after) };
  }

  const sitePacks = manifest.packs.map((pack) => {
    const key = sitePackKey(pack);
    return { key, pack, onSite: true, record: records.find((record) => record.key === key) };
  });
  const otherPacks = records
    .filter((record) => !sitePacks.some(({ key }) => key === record.key))
    .map((record) => ({ key: record.key, pack: record.pack, onSite: false, record }));
  const [app, studio] = [appFiles(manifest), studioFiles(manifest)];
  const savedFiles = saved && appFiles(saved.manifest);
  const isCurrent = saved?.manifest.version === manifest.version && !countMissing(app);
  return {
    manifest,
    app: statusOf(app, saved?.abandoned ? "damaged" : stateOf(savedFiles, isCurrent)),
    studio: statusOf(studio, saved && !countMissing(studio) ? "saved" : "online"),
    packs: await Promise.all([...sitePacks, ...otherPacks].map(packStatus)),
  };
}
