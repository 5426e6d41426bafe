/** Which of a site's files the app, the studio and each pack consist of. */

import { runtimeFiles } from "../runtime/start.js";
import { readStored } from "../storage/files.js";
import { allPieces, readEdition } from "./edition.js";

/** @param {SiteFile[]} files */
export const distinctFiles = (files) => [...new Map(files.map((f) => [f.sha256, f])).values()];

/**
 * The files that only the studio and PDF export need.
 * @param {Manifest} manifest
 */
export function studioFiles(manifest) {
  const { workshop: studio } = manifest;
  const scanning = new Set(runtimeFiles(manifest).map(({ url }) => url));
  const all = [...runtimeFiles(studio), ...Object.values(studio.tools)];
  return distinctFiles(all.filter(({ url }) => !scanning.has(url)));
}

/**
 * The files that only a site with originals needs: page.html, its script and style, and pdf.js.
 * @param {Manifest} manifest
 */
const viewerFiles = ({ files }) =>
  files.filter(({ url }) => /^(page\.html|code\/\w+\/original\.\w+|runtime\/pdfjs.*)$/.test(url));

/** @param {Manifest} manifest */
export function appFiles(manifest) {
  const optional = new Set(studioFiles(manifest).map(({ url }) => url));
  // three.js is one of the studio's files, and a reader's too where a pack has a model.
  if (manifest.packs.some((pack) => pack.hasModels)) {
    optional.delete(manifest.workshop.tools.models.url);
  }
  const hasOriginals = manifest.packs.some((pack) => pack.originalBytes);
  for (const { url } of viewerFiles(manifest)) optional[hasOriginals ? "delete" : "add"](url);
  const all = [...manifest.files, ...(manifest.sample?.files ?? [])];
  return distinctFiles(all.filter(({ url }) => !optional.has(url) && !url.endsWith(".d.ts")));
}

/**
 * @param {SitePack} pack
 * @param {(file: SiteFile) => Promise<Uint8Array<ArrayBuffer> | null>} [get] gets its listing
 * @returns {Promise<SiteFile[]>} the listing alone, if it cannot be had
 */
export async function packFiles({ edition }, get = readStored) {
  const listing = await get(edition);
  return listing ? distinctFiles([edition, ...allPieces(await readEdition(listing))]) : [edition];
}

/**
 * @param {SitePack} pack
 * @param {(file: SiteFile) => Promise<Uint8Array<ArrayBuffer> | null>} [get] gets its listing
 */
export async function readPageRuns({ edition }, get = readStored) {
  const listing = await get(edition).catch(() => null);
  return listing ? (await readEdition(listing)).printed : undefined;
}
