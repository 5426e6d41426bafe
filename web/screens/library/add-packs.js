/** Adding the reader's own packs to the library, from a file or from an address. */

import { engine } from "../../engine/client.js";
import { progressTracker, totalBytes } from "../../packs/download.js";
import { editionFromListing } from "../../packs/edition.js";
import { readPageRuns } from "../../packs/file-lists.js";
import { FetchError, guardedFetch } from "../../packs/guarded-fetch.js";
import { compareEditions, outdatedNotice } from "../../packs/outdated-pages.js";
import {
  removeUnusedFiles,
  requestPersistence,
  saveOffline,
  withStorageLock,
} from "../../packs/saving.js";
import { Problem } from "../../problem.js";
import { isWebPage } from "../../site.js";
import { readStored, sha256Of, storeFile } from "../../storage/files.js";
import { changeRecords, readRecords } from "../../storage/records.js";
import { t } from "../../strings/translate.js";

/**
 * @import {Listing, PackFileInfo} from "../../packs/edition.js"
 * @import {Job} from "../../packs/saving.js"
 */

/** An address that sends nothing for this long is given up on. */
const STALL_TIMEOUT_MS = 15_000;

/**
 * Store a blob by its hash, unless it is there already, and return its description.
 * @param {Blob} blob
 */
async function storePiece(blob) {
  const content = await blob.arrayBuffer();
  const file = { url: "", bytes: blob.size, sha256: await sha256Of(content) };
  if (!(await readStored(file))) await storeFile(file.sha256, content);
  return file;
}

/**
 * Find the added packs of which a new one is a later edition. Unrelated packs often share a name,
 * so they must share pages too, and the reader is asked before any page is given up.
 * @param {SitePack} pack
 * @param {Listing["printed"]} printed the new pack's
 * @returns {Promise<string[]>} their keys
 */
async function findReplacedPacks(pack, printed) {
  const keys = [];
  for (const { key, pack: old, added } of (await readRecords()).packs) {
    if (!added || old.name !== pack.name) continue;
    const pages = compareEditions(await readPageRuns(old), printed);
    if (pages && !pages.kept.length) continue;
    const notice = old.edition.sha256 === pack.edition.sha256 ? "" : outdatedNotice([pages]);
    const question = t("library.confirmReplacement", { name: old.name, notice });
    if (!notice || confirm(question)) keys.push(key);
  }
  return keys;
}

/**
 * Verify a pack and copy it into the library. It replaces an earlier edition of itself.
 * @param {Manifest} manifest
 * @param {File} file
 * @param {Job} job
 * @param {string | null} [from] its URL
 */
async function addPackFile(manifest, file, { onProgress, signal }, from = null) {
  /** @type {PackFileInfo} */
  const { summary, listing } = await engine.call("inspectPackFile", file, file.name);
  const track = progressTracker(file.size, onProgress);
  await withStorageLock(async () => {
    try {
      // Each piece is stored, and then listed by its hash in place of its offset.
      for (const piece of [listing.table, listing.later].flatMap(Object.values).flat()) {
        signal.throwIfAborted();
        const offset = piece.pop();
        const { sha256, bytes } = await storePiece(file.slice(offset, offset + piece[1]));
        piece[0] = sha256;
        track()(bytes);
      }
      const text = new Blob([JSON.stringify(listing)]).stream();
      const deflated = new Response(text.pipeThrough(new CompressionStream("deflate")));
      const edition = await storePiece(await deflated.blob());
      const name = file.name.replace(/\.pack$/i, "");
      const startBytes = totalBytes([
        edition,
        ...[...editionFromListing(listing).table.values()].flat(),
      ]);
      const pack = { name, ...summary, bytes: file.size, startBytes, edition };
      const key = `added/${name}/${edition.sha256}`;
      const replaced = (await findReplacedPacks(pack, listing.printed)).filter(
        (each) => each !== key,
      );
      await changeRecords([{ key, pack, added: { from, time: Date.now() } }], replaced);
    } finally {
      await removeUnusedFiles(manifest);
    }
  }, signal);
}

/**
 * Add each valid pack, and save the app too, without which no pack would open offline.
 * @param {Manifest} manifest
 * @param {File[]} files
 * @param {Job & {onFailure(error: unknown): void}} job
 * @param {string | null} [from] their URL
 * @returns {Promise<boolean>} whether any was added
 */
export async function addPackFiles(manifest, files, job, from = null) {
  requestPersistence();
  await engine.ready(job.onProgress);
  let anyAdded = false;
  for (const file of files) {
    job.signal.throwIfAborted();
    await addPackFile(manifest, file, job, from).then(
      () => (anyAdded = true),
      (error) => {
        // An error about a pack's content names its file already.
        const { code, detail } = Problem.from(error, "request");
        job.onFailure(code === "pack" ? error : new Problem(code, `${file.name} ${detail}`));
      },
    );
  }
  if (anyAdded && !(await readRecords()).app) await saveOffline(manifest, {}, job);
  return anyAdded;
}

/**
 * Download a pack, and add it.
 * @param {Manifest} manifest
 * @param {string} address of a pack's file
 * @param {Parameters<typeof addPackFiles>[2]} job
 * @returns {Promise<boolean>} whether it was added
 */
export async function addPackFromUrl(manifest, address, job) {
  const url = new URL(address);
  /** @type {(loaded: number, response: Response) => void} */
  const onBytes = (loaded, { headers }) =>
    job.onProgress({ loaded, total: Math.max(loaded, Number(headers.get("Content-Length"))) });
  const init = /** @type {const} */ ({ cache: "no-cache", referrerPolicy: "no-referrer" });
  const options = { ...init, stallTimeoutMs: STALL_TIMEOUT_MS, onBytes, signal: job.signal };
  const read = async (/** @type {Response} */ body) => (isWebPage(body) ? null : body.blob());
  const blob = await guardedFetch(url.href, options, read).catch((error) => {
    if (!(error instanceof FetchError)) throw error;
    // A browser does not let a page tell these two apart.
    const orElse = error.code === "unreachable" ? ", or lets no other site read the file" : "";
    throw new Problem("address", `${url.host}: ${error.message}${orElse}`);
  });
  if (!blob) throw new Problem("address", "it gives a web page");
  return addPackFiles(manifest, [new File([blob], fileName(url))], job, url.href);
}

/** @param {URL} url */
function fileName(url) {
  const name = url.pathname.split("/").findLast(Boolean) ?? url.host;
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}
