/** Which of a site's files the app, the studio and each pack consist of. */

import { runtimeFiles } from "../runtime/start.js";
import { readStored } from "../storage/files.js";
import { allPieces, readEdition } from "./edition.js";

/**
 * Return files without those whose content repeats.
 * @param {SiteFile[]} files
 */
export const distinctFiles = (files) => [...new Map(files.map((f) => [f.sha256, f])).values()];

/**
 * Return the files that only the studio and PDF export need.
 * @param {Manifest} manifest
 */
export function studioFiles(manifest) {
  const { workshop: studio } = manifest;
  const scannerUrls = new Set(runtimeFiles(manifest).map(({ url }) => url));
  const all = [...runtimeFiles(studio), ...Object.values(studio.tools)];
  return distinctFiles(all.filter(({ url }) => !scannerUrls.has(url)));
}

/**
 * Return the files that only a site with originals needs: page.html, its script and style, and
 * pdf.js.
 * @param {Manifest} manifest
 */
const viewerFiles = ({ files }) =>
  files.filter(({ url }) => /^(page\.html|code\/\w+\/original\.\w+|runtime\/pdfjs.*)$/.test(url));

/**
 * Return the files that a reader needs offline, apart from the packs.
 * @param {Manifest} manifest
 */
export function appFiles(manifest) {
  const optional = new Set(studioFiles(manifest).map(({ url }) => url));
  // three.js counts as one of the studio's files, but a reader needs it if a pack has a model.
  if (manifest.packs.some((pack) => pack.hasModels)) {
    optional.delete(manifest.workshop.tools.models.url);
  }
  const hasOriginals = manifest.packs.some((pack) => pack.originalBytes);
  for (const { url } of viewerFiles(manifest)) optional[hasOriginals ? "delete" : "add"](url);
  const all = [...manifest.files, ...(manifest.sample?.files ?? [])];
  return distinctFiles(all.filter(({ url }) => !optional.has(url) && !url.endsWith(".d.ts")));
}

/**
 * Return a pack's listing and its pieces, or only the listing if that cannot be read.
 * @param {SitePack} pack
 * @param {(file: SiteFile) => Promise<Uint8Array<ArrayBuffer> | null>} [readListing]
 * @returns {Promise<SiteFile[]>}
 */
export async function packFiles({ edition }, readListing = readStored) {
  const listing = await readListing(edition);
  return listing ? distinctFiles([edition, ...allPieces(await readEdition(listing))]) : [edition];
}

/**
 * Return the page digests in a pack's listing, if that can be read and has them.
 * @param {SitePack} pack
 * @param {(file: SiteFile) => Promise<Uint8Array<ArrayBuffer> | null>} [readListing]
 */
export async function readPageRuns({ edition }, readListing = readStored) {
  const listing = await readListing(edition).catch(() => null);
  return listing ? (await readEdition(listing)).printed : undefined;
}
