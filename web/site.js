/** Where the site's files are, and its manifest. */

import { withTimeout } from "./awake-timer.js";
import { savedRecords } from "./storage/records.js";
import { Problem } from "./problem.js";

/**
 * @typedef {{url: string, bytes: number, sha256: string, copy?: string}} SiteFile a page has a
 *   `copy`, at a URL where no host will alter it
 * @typedef {{name: string, title: string, pages: number}} SiteDocument
 *
 * @typedef {object} SitePack
 * @property {string} name
 * @property {number} pages
 * @property {SiteDocument[]} documents the first few
 * @property {number} documentCount
 * @property {number} bytes of all that "Save offline" stores
 * @property {number} startBytes of those that a scan needs before its first frame
 * @property {boolean} [hasModels]
 * @property {number} [originalBytes] of those that are its documents' own files, if it has any
 * @property {SiteFile} edition lists the pack's files: see packs/edition.js
 *
 * @typedef {{image: string, label: string, width: number, height: number}} SamplePage
 * @typedef {{title: string, pdf: string, pages: SamplePage[], files: SiteFile[]}} Sample
 *
 * @typedef {object} ManifestFields
 * @property {string} version of `files`, taken together
 * @property {SiteFile[]} files the app and its runtimes
 * @property {import("./runtime/start.js").StudioPython} workshop the studio's runtime
 * @property {SitePack[]} packs
 * @property {string} [search] a search server's address, which may be relative to the site
 * @property {Record<string, string>} [settings] the publisher's: see paragraph_py/site/settings.py
 * @property {string} licences
 * @property {Sample | null} sample
 * @property {Manifest | null} [latest] only in a saved manifest: the host's, if it answered
 *
 * @typedef {import("./runtime/start.js").Python & ManifestFields} Manifest
 */

/** The manifest's `version` that goes with this code. It names the folder that the code is in. */
export const VERSION = codeUrl(".").split("/").at(-2) ?? "";
/** How the id begins of a pack that is a few pages from a search server. */
export const EXCERPT_ID_PREFIX = "search:";
/** With a saved copy to turn to, a weak signal may hold the start up no longer than this. */
const HOST_TIMEOUT_MS = 3000;
/** With no byte from the host for this long, the connection counts as lost. */
export const STALL_TIMEOUT_MS = 30_000;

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
 * @returns {string} the host of the site's search server, which a reader must be told of, or ""
 */
export function searchHost({ search }) {
  if (!search) return "";
  return new URL(siteUrl(search)).host;
}

/** @param {Response} response from a host that may answer for a missing file with its index */
export const isWebPage = (response) =>
  /^text\/html/i.test(response.headers.get("Content-Type") ?? "");

/** @param {Response} response for anything but a page. S3 answers 403 for a file that it lacks. */
export const isNotFound = (response) =>
  response.ok ? isWebPage(response) : [403, 404, 410].includes(response.status);

/**
 * Ask for a file again, since a browser does not say why a script or a picture failed to load.
 * @param {string} url
 * @returns {Promise<boolean>} false, too, if the host does not answer
 */
export async function isMissingOnHost(url) {
  const response = await withTimeout(HOST_TIMEOUT_MS, fetch(url, { cache: "reload" })).catch(
    () => null,
  );
  void response?.body?.cancel();
  return Boolean(response && isNotFound(response));
}

/** The manifest is the one data file whose name stays the same from one edition to the next. */
function requestManifest(timeoutMs = STALL_TIMEOUT_MS) {
  return withTimeout(timeoutMs, fetch(siteUrl("site.json"), { cache: "no-cache" })).catch(
    () => null,
  );
}

/** @returns {Promise<Manifest>} whatever its version */
export async function fetchHostManifest() {
  const response = await requestManifest();
  const manifest =
    response && (await withTimeout(STALL_TIMEOUT_MS, response.json()).catch(() => null));
  if (manifest?.version) return manifest;
  const isMissing = response && isNotFound(response);
  throw new Problem(isMissing ? "not-found" : "download", "site.json is missing or damaged");
}

/** @returns {Promise<Manifest | null>} the saved one, if it goes with this code */
export async function savedManifest() {
  const saved = (await savedRecords()).app?.manifest;
  return saved?.version === VERSION ? { ...saved, latest: null } : null;
}

/**
 * @param {number} [timeoutMs] how long a saved copy waits for the host
 * @returns {Promise<Manifest>} one that goes with this code: the host's, or else the saved one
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
  // A reload alone might take this, which names the old version's scripts, from the cache again.
  await fetch(siteUrl("paragraph.js"), { cache: "reload" }).catch(() => {});
  throw new Problem("outdated");
}

/**
 * Reject with an error or, if that is a failed download and the host is out of reach, with a
 * problem that says how to do without the host.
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
 * Reject with the reason why one of this version's scripts did not load: the host may be out of
 * reach, or have a new version in its place.
 * @param {string} script
 * @returns {Promise<never>}
 */
export async function throwMissingScript(script) {
  const code = (await isMissingOnHost(codeUrl(script))) ? "not-found" : "download";
  const missing = () => new Problem(code, `${script} did not load`);
  return rethrowAsOffline(await fetchManifest().then(missing, (error) => error), "not-saved");
}
