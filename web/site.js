/** The site's URLs, and its manifest, site.json. */

import { withTimeout } from "./awake-timer.js";
import { Problem } from "./problem.js";
import { savedRecords } from "./storage/records.js";

/**
 * @typedef {{url: string, bytes: number, sha256: string, copy?: string}} SiteFile An HTML file also
 *   has a `copy`, at a URL where no host will alter it.
 * @typedef {{name: string, title: string, pages: number}} SiteDocument
 *
 * @typedef {object} SitePack
 * @property {string} name
 * @property {number} pages
 * @property {SiteDocument[]} documents only the first few
 * @property {number} documentCount
 * @property {number} bytes that "Save offline" stores
 * @property {number} startBytes that a scan downloads before its first frame
 * @property {boolean} [hasModels]
 * @property {number} [originalBytes] of its published originals, if it has any
 * @property {SiteFile} edition the listing of the pack's files: see packs/edition.js
 *
 * @typedef {{image: string, label: string, width: number, height: number}} SamplePage
 * @typedef {{title: string, pdf: string, pages: SamplePage[], files: SiteFile[]}} Sample
 *
 * @typedef {object} ManifestFields
 * @property {string} version a hash of all the `files`
 * @property {SiteFile[]} files the app and its runtimes
 * @property {import("./runtime/start.js").StudioPython} workshop the studio's runtime
 * @property {SitePack[]} packs
 * @property {string} [search] a search server's address, which may be relative to the site
 * @property {Record<string, string>} [settings] the publisher's: see paragraph_py/site/settings.py
 * @property {string} licences
 * @property {Sample | null} sample
 * @property {Manifest | null} [latest] set only on a saved manifest: the host's current one, or
 *   null if the host did not answer
 *
 * @typedef {import("./runtime/start.js").Python & ManifestFields} Manifest
 */

/**
 * The app version that this code belongs to, which is the name of the folder that it is served
 * from.
 */
export const VERSION = codeUrl(".").split("/").at(-2) ?? "";
/** Starts the id of an excerpt: a pack of a few pages from a search server. */
export const EXCERPT_ID_PREFIX = "search:";
/** How long a start waits for the host if there is a saved copy to fall back on. */
const HOST_TIMEOUT_MS = 3000;
/** With no byte from the host for this long, the connection counts as lost. */
export const STALL_TIMEOUT_MS = 30_000;

/**
 * Return the URL of one of the site's files. It is resolved against this script and not against the
 * page, which may be on another site.
 * @param {string} path
 */
export function siteUrl(path) {
  return new URL(path, codeUrl("../..")).href;
}

/**
 * Return the URL of one of this version's scripts or style sheets.
 * @param {string} name
 */
export function codeUrl(name) {
  return new URL(name, import.meta.url).href;
}

/**
 * Return the host name of the site's search server, which readers must be told, or "".
 * @param {Manifest} manifest
 * @returns {string}
 */
export function searchHost({ search }) {
  if (!search) return "";
  return new URL(siteUrl(search)).host;
}

/**
 * Whether a response is HTML. Some hosts answer for a missing file with their index page.
 * @param {Response} response
 */
export const isWebPage = (response) =>
  /^text\/html/i.test(response.headers.get("Content-Type") ?? "");

/**
 * Whether a response for a file other than HTML means that it is missing. S3 says so with 403.
 * @param {Response} response
 */
export const isNotFound = (response) =>
  response.ok ? isWebPage(response) : [403, 404, 410].includes(response.status);

/**
 * Check whether the host lacks a file, since a browser does not say why a script or an image failed
 * to load.
 * @param {string} url
 * @returns {Promise<boolean>} false if the host does not answer
 */
export async function isMissingOnHost(url) {
  const response = await withTimeout(HOST_TIMEOUT_MS, fetch(url, { cache: "reload" })).catch(
    () => null,
  );
  void response?.body?.cancel();
  return Boolean(response && isNotFound(response));
}

/**
 * Request site.json past the cache: it is the only data file that keeps its URL between editions.
 */
function requestManifest(timeoutMs = STALL_TIMEOUT_MS) {
  return withTimeout(timeoutMs, fetch(siteUrl("site.json"), { cache: "no-cache" })).catch(
    () => null,
  );
}

/**
 * Fetch the host's current manifest, whichever app version it describes.
 * @returns {Promise<Manifest>}
 */
export async function fetchHostManifest() {
  const response = await requestManifest();
  const manifest =
    response && (await withTimeout(STALL_TIMEOUT_MS, response.json()).catch(() => null));
  if (manifest?.version) return manifest;
  const isMissing = response && isNotFound(response);
  throw new Problem(isMissing ? "not-found" : "download", "site.json is missing or damaged");
}

/**
 * Return the manifest that was saved for offline use, if it is of this code's version.
 * @returns {Promise<Manifest | null>}
 */
export async function savedManifest() {
  const saved = (await savedRecords()).app?.manifest;
  return saved?.version === VERSION ? { ...saved, latest: null } : null;
}

/**
 * Return a manifest of this code's version: the host's, or else the saved one. Rejects as
 * "outdated" if there is neither.
 * @param {number} [timeoutMs] how long a saved copy waits for the host
 * @returns {Promise<Manifest>}
 */
export async function fetchManifest(timeoutMs = HOST_TIMEOUT_MS) {
  const request = fetchHostManifest();
  const answer = request.catch(() => null);
  const saved = await savedManifest();
  if (saved) {
    const latest = await withTimeout(timeoutMs, answer);
    return latest?.version === VERSION ? latest : { ...saved, latest };
  }
  const latest = await request;
  if (latest.version === VERSION) return latest;
  // Refresh the cached paragraph.js, or a reload might load the old version's scripts again.
  await fetch(siteUrl("paragraph.js"), { cache: "reload" }).catch(() => {});
  throw new Problem("outdated");
}

/**
 * Rethrow an error. If it is a failed download and the host is unreachable, throw a problem with
 * this code instead, whose remedy says how to work offline.
 * @param {unknown} error
 * @param {"not-saved" | "tools-not-saved"} code
 * @returns {Promise<never>}
 */
export async function rethrowAsOffline(error, code) {
  const isDownload = error instanceof Problem && error.code === "download";
  if (isDownload && !(await requestManifest(HOST_TIMEOUT_MS))) throw new Problem(code);
  throw error;
}

/**
 * Throw the reason why one of this version's scripts did not load: the host may be unreachable, or
 * may have replaced the version.
 * @param {string} script
 * @returns {Promise<never>}
 */
export async function throwMissingScript(script) {
  const code = (await isMissingOnHost(codeUrl(script))) ? "not-found" : "download";
  const missing = () => new Problem(code, `${script} did not load`);
  return rethrowAsOffline(await fetchManifest().then(missing, (error) => error), "not-saved");
}
