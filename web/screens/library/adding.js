/** Packs that the reader brings: from a file, or from an address. */

import { tally } from "../../packs/download.js";
import { engine } from "../../engine/engine.js";
import { Problem } from "../../problem.js";
import { isWebPage } from "../../site.js";
import { listingOf } from "../../packs/edition.js";
import { readStored, sha256Of, store } from "../../storage/files.js";
import { comparePrinted, outdatedNotice } from "../../packs/printed.js";
import { changeRecords, readRecords } from "../../storage/records.js";
import { askToPersist, exclusively, sweep } from "../../packs/saving.js";
import { printedIn } from "../../packs/survey.js";

/** @import {Manifest, SitePack} from "../../site.js" */
/** @import {Outline} from "../../packs/edition.js" */
/** @import {Job} from "../../packs/saving.js" */

/** @param {Blob} blob */
async function keep(blob) {
  const content = await blob.arrayBuffer();
  const file = { url: "", bytes: blob.size, sha256: await sha256Of(content) };
  if (!(await readStored(file))) await store(file.sha256, content);
  return file;
}

/**
 * Find the added packs of which a new one is a later edition. Unrelated packs often share a name,
 * so they must share pages too, and the reader is asked before any page is given up.
 * @param {SitePack} pack
 * @param {Outline["printed"]} printed its own
 * @returns {Promise<string[]>} their keys
 */
async function replacedBy(pack, printed) {
  const keys = [];
  for (const { key, pack: old, added } of (await readRecords()).packs) {
    if (!added || old.name !== pack.name) continue;
    const pages = comparePrinted(await printedIn(old), printed);
    if (pages && !pages.kept.length) continue;
    const notice = old.edition.sha256 === pack.edition.sha256 ? "" : outdatedNotice([pages]);
    const question = `Replace the “${old.name}” that you added before? ${notice} Cancel keeps both.`;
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
export async function addFile(manifest, file, { onProgress, signal }, from = null) {
  askToPersist();
  await engine.ready(onProgress);
  /** @type {Outline} */
  const outline = await engine.call("outline", file, file.name);
  const counter = tally(file.size, onProgress);
  await exclusively(async () => {
    try {
      const listing = await listingOf(outline, file, async (piece) => {
        signal.throwIfAborted();
        const { sha256, bytes } = await keep(piece);
        counter()(bytes);
        return sha256;
      });
      const text = new Blob([JSON.stringify(listing)]).stream();
      const deflated = new Response(text.pipeThrough(new CompressionStream("deflate")));
      const edition = await keep(await deflated.blob());
      const name = file.name.replace(/\.pack$/i, "");
      const table = Object.values(listing.table).flat();
      const startBytes = table.reduce((sum, [, bytes]) => sum + bytes, edition.bytes);
      const pack = { name, ...outline.summary, bytes: file.size, startBytes, edition };
      const key = `added/${name}/${edition.sha256}`;
      const replaced = (await replacedBy(pack, outline.printed)).filter((each) => each !== key);
      await changeRecords([{ key, pack, added: { from, time: Date.now() } }], replaced);
    } finally {
      await sweep(manifest);
    }
  }, signal);
}

/**
 * @param {Manifest} manifest
 * @param {string} address of a pack's file
 * @param {Job} job
 */
export async function addUrl(manifest, address, job) {
  const { onProgress, signal } = job;
  const url = new URL(address);
  /** @param {string} cause */
  const failure = (cause) => (signal.aborted ? signal.reason : new Problem("download", cause));
  const options = /** @type {const} */ ({ cache: "no-cache", referrerPolicy: "no-referrer" });
  const response = await fetch(url, { ...options, signal }).catch(() => {
    throw failure(`${url.host} is out of reach, or lets no other site read the file`);
  });
  if (!response.ok || !response.body) throw failure(`${url.host} answered ${response.status}`);
  if (isWebPage(response)) throw new Problem("pack", "that address gives a web page, not a pack");

  const total = Number(response.headers.get("Content-Length"));
  let loaded = 0;
  const counting = new TransformStream({
    transform(chunk, controller) {
      loaded += chunk.length;
      onProgress({ loaded, total: Math.max(loaded, total) });
      controller.enqueue(chunk);
    },
  });
  const blob = await new Response(response.body.pipeThrough(counting)).blob().catch(() => {
    throw failure(`the connection to ${url.host} was lost`);
  });
  await addFile(manifest, new File([blob], fileName(url)), job, url.href);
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
