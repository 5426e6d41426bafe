/** Where the site's files are, and its manifest. */

import { within } from "./awake-timer.js";
import { savedRecords } from "./storage/records.js";
import { Problem } from "./problem.js";

/**
 * @typedef {import("./runtime/start.js").SiteFile & {copy?: string}} SiteFile a page has a `copy`, at a
 *   URL where no host will alter it
 * @typedef {{name: string, title: string, pages: number}} SiteDocument
 *
 * @typedef {object} SitePack
 * @property {string} name
 * @property {number} pages
 * @property {SiteDocument[]} documents the first few
 * @property {number} documentCount
 * @property {number} bytes of all that "Save offline" stores
 * @property {number} startBytes of those that a scan needs before its first frame
 * @property {SiteFile} edition lists the pack's files: see packs/edition.js
 *
 * @typedef {{image: string, label: string, width: number, height: number}} SamplePage
 * @typedef {{title: string, pdf: string, pages: SamplePage[], files: SiteFile[]}} Sample
 *
 * @typedef {object} Contents
 * @property {string} version of `files`, taken together
 * @property {SiteFile[]} files the app and its runtimes
 * @property {SitePack[]} packs
 * @property {string} [search] a search server's address, which may be relative to the site
 * @property {string} licences
 * @property {Sample | null} sample
 * @property {Manifest | null} [latest] only in a saved manifest: the host's, if it answered
 *
 * @typedef {import("./runtime/start.js").Manifest & Contents} Manifest
 */

/** The manifest's `version` that goes with this code. It names the folder that the code is in. */
export const VERSION = codeUrl(".").split("/").at(-2) ?? "";
/** How the id begins of a pack that is a few pages from a search server. */
export const EXCERPT = "search:";
/** With a saved copy to turn to, a weak signal may hold the start up no longer than this. */
const HOST_TIMEOUT_MS = 3000;

/**
 * Resolve against this module and not the page, which may be anyone's.
 * @param {string} path
 */
export function siteUrl(path) {
  return new URL(path, codeUrl("../..")).href;
}

/** @param {string} name of one of this version's bundles or style sheets */
export function codeUrl(name) {
  return new URL(name, import.meta.url).href;
}

/**
 * @param {Manifest} manifest
 * @returns {string} what a reader must know of a site that has a search server, or ""
 */
export function searchNotice({ search }) {
  if (!search) return "";
  return `To find a page, the positions of its words are sent to ${new URL(siteUrl(search)).host}.`;
}

/** @param {Response} response from a host that may answer for a missing file with its index */
export const isWebPage = (response) =>
  /^text\/html/i.test(response.headers.get("Content-Type") ?? "");

/** @returns {Promise<Manifest>} whatever its version */
export async function fetchLatest() {
  // The one data file whose name stays the same from one edition to the next.
  const response = await fetch(siteUrl("site.json"), { cache: "no-cache" }).catch(() => null);
  const manifest = await response?.json().catch(() => null);
  if (manifest?.version) return manifest;
  if (response?.ok && isWebPage(response)) throw new Problem("not-found", "site.json");
  throw new Problem("download", "site.json is missing or damaged");
}

/** @returns {Promise<Manifest | null>} the saved one, if it goes with this code */
export async function savedManifest() {
  const saved = (await savedRecords()).app?.manifest;
  return saved?.version === VERSION ? { ...saved, latest: null } : null;
}

/** @returns {Promise<Manifest>} one that goes with this code: the host's, or else the saved one */
export async function fetchManifest() {
  const asked = fetchLatest();
  const answer = asked.catch(() => null);
  const saved = await savedManifest();
  if (saved) {
    const latest = await within(HOST_TIMEOUT_MS, answer);
    return latest?.version === VERSION ? latest : { ...saved, latest };
  }
  const latest = await asked;
  if (latest.version === VERSION) return latest;
  // A reload alone might take this, which names the old version's scripts, from the cache again.
  await fetch(siteUrl("paragraph.js"), { cache: "reload" }).catch(() => {});
  throw new Problem("outdated");
}

/**
 * Reject with the reason why one of this version's scripts did not load: the host may have a new
 * version in its place. Use it as in `import("./later.js").catch(explainMissingCode)`.
 * @param {unknown} what a script's name, or the error of its import
 * @returns {Promise<never>}
 */
export async function explainMissingCode(what) {
  await fetchManifest();
  throw new Problem("download", what instanceof Error ? what.message : `${what} is missing`);
}
