/** What the site offers, what the device holds, and what lies between the two. */

import { fetchFile, sizeOf } from "./download.js";
import { runtimeFiles } from "../runtime/start.js";
import { piecesOf, readEdition } from "./edition.js";
import { listStored, readStored } from "../storage/files.js";
import { comparePrinted } from "./outdated-pages.js";
import { keyOf, savedRecords } from "../storage/records.js";

/**
 * @typedef {"online" | "saved" | "outdated" | "damaged"} State
 *
 * @typedef {object} Holding
 * @property {State} state
 * @property {number} bytes when whole
 * @property {number} lacking the bytes that saving it would download
 *
 * @typedef {object} PackFacts
 * @property {string} key
 * @property {SitePack} pack the site's edition, or the saved one if the site has none
 * @property {boolean} onSite
 * @property {PackRecord} [record]
 *
 * @typedef {object} Update
 * @property {import("./outdated-pages.js").Comparison | null} [update] what saving the site's edition
 *   would do to the saved one's pages, if those editions differ
 *
 * @typedef {Holding & PackFacts & Update} PackHolding
 * @typedef {{manifest: Manifest, app: Holding, studio: Holding, packs: PackHolding[]}} Survey
 */

/** @param {SiteFile[]} files */
export const distinct = (files) => [...new Map(files.map((f) => [f.sha256, f])).values()];

/**
 * The files that only the studio and PDF export need.
 * @param {Manifest} manifest
 */
export function studioFiles(manifest) {
  const { workshop: studio } = manifest;
  const scanning = new Set(runtimeFiles(manifest).map(({ url }) => url));
  const all = [...runtimeFiles(studio), ...Object.values(studio.tools)];
  return distinct(all.filter(({ url }) => !scanning.has(url)));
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
  return distinct(all.filter(({ url }) => !optional.has(url) && !url.endsWith(".d.ts")));
}

/**
 * @param {SitePack} pack
 * @param {(file: SiteFile) => Promise<Uint8Array<ArrayBuffer> | null>} [get] gets its listing
 * @returns {Promise<SiteFile[]>} the listing alone, if it cannot be had
 */
export async function packFiles({ edition }, get = readStored) {
  const listing = await get(edition);
  return listing ? distinct([edition, ...piecesOf(await readEdition(listing))]) : [edition];
}

/**
 * @param {SitePack} pack
 * @param {(file: SiteFile) => Promise<Uint8Array<ArrayBuffer> | null>} [get] gets its listing
 */
export async function printedIn({ edition }, get = readStored) {
  const listing = await get(edition).catch(() => null);
  return listing ? (await readEdition(listing)).printed : undefined;
}

/**
 * @param {Manifest} running the manifest that this page goes with
 * @returns {Promise<Survey>}
 */
export async function survey(running) {
  const manifest = running.latest ?? running;
  const { app: saved, packs: records } = await savedRecords();
  const stored = await listStored();
  /** @param {SiteFile[]} files */
  const lack = (files) => sizeOf(files.filter(({ sha256 }) => !stored.has(sha256)));
  /** @type {(had: SiteFile[] | undefined, same: boolean) => State} */
  const stateOf = (had, same) => {
    if (!had) return "online";
    if (lack(had)) return "damaged";
    return same ? "saved" : "outdated";
  };
  /** @type {(files: SiteFile[], state: State) => Holding} */
  const holding = (files, state) => ({ state, bytes: sizeOf(files), lacking: lack(files) });

  /**
   * @param {PackFacts} facts
   * @returns {Promise<PackHolding>}
   */
  async function packHolding(facts) {
    const { pack, record } = facts;
    const had = record && (await packFiles(record.pack));
    const same = record?.pack.edition.sha256 === pack.edition.sha256;
    // Only a new edition's listing is worth a download here: it tells how little has changed.
    const get = record ? (/** @type {SiteFile} */ file) => fetchFile(file) : readStored;
    const files = had && same ? had : await packFiles(pack, get).catch(() => [pack.edition]);
    const lacking = files.length > 1 ? lack(files) : pack.bytes;
    const found = { ...facts, state: stateOf(had, same), bytes: pack.bytes, lacking };
    if (!record || same) return found;
    const [before, after] = await Promise.all([printedIn(record.pack), printedIn(pack, get)]);
    return { ...found, update: comparePrinted(before, after) };
  }

  const ofSite = manifest.packs.map((pack) => {
    const key = keyOf(pack);
    return { key, pack, onSite: true, record: records.find((record) => record.key === key) };
  });
  const others = records
    .filter((record) => !ofSite.some(({ key }) => key === record.key))
    .map((record) => ({ key: record.key, pack: record.pack, onSite: false, record }));
  const [app, studio] = [appFiles(manifest), studioFiles(manifest)];
  const had = saved && appFiles(saved.manifest);
  const same = saved?.manifest.version === manifest.version && !lack(app);
  return {
    manifest,
    app: holding(app, saved?.abandoned ? "damaged" : stateOf(had, same)),
    studio: holding(studio, saved && !lack(studio) ? "saved" : "online"),
    packs: await Promise.all([...ofSite, ...others].map(packHolding)),
  };
}
