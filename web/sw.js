/**
 * The service worker. Until the site is saved, it only keeps pages and scripts fresh. Afterwards it
 * serves the version that packs/saving.js recorded, and verifies each file. It has no version of
 * its own, so replacing it changes nothing that a page sees.
 */

import { offlinePage } from "./packs/offline-page.js";
import { readStored, sha256Of, storeFile } from "./storage/files.js";
import { changeRecords, savedRecords, watchRecords } from "./storage/records.js";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** A page's URL ends with this to get the message about a damaged copy. */
const DAMAGED_QUERY = "?saved-copy-damaged";
/** The app's own pages. The publisher may keep others beside them. */
const APP_PAGES = /^(index|library|licences|notes|page|pen|selftest|studio)(\.html)?$/;
const CODE_DESTINATIONS = new Set(["script", "worker", "style"]);
const ASSET_DESTINATIONS = new Set(["image", "manifest"]);
/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  bin: "application/octet-stream",
  css: "text/css; charset=utf-8",
  html: "text/html; charset=utf-8",
  jpg: "image/jpeg",
  js: "text/javascript; charset=utf-8",
  pdf: "application/pdf",
  png: "image/png",
  svg: "image/svg+xml",
  webmanifest: "application/manifest+json",
};

/** @typedef {import("./storage/records.js").AppRecord} Saved */

/**
 * The saved app's record. It is read again for each page load, and after each change.
 * @type {Promise<Saved | undefined> | null}
 */
let savedApp = null;
watchRecords(() => (savedApp = null));

/**
 * Return a saved file, downloading it again if it is missing. Rejects if the host is unreachable.
 * @param {SiteFile} file
 * @returns {Promise<BufferSource | undefined>} undefined if the host no longer has it
 */
async function readOrRepair(file) {
  const stored = await readStored(file);
  if (stored) return stored;
  const response = await fetch(scope + (file.copy ?? file.url), { cache: "reload" });
  if (response.status >= 500) throw new Error("the host is down");
  const fresh = await response.arrayBuffer();
  if ((await sha256Of(fresh)) !== file.sha256) return undefined;
  await storeFile(file.sha256, fresh).catch(() => {});
  return fresh;
}

/**
 * Pass a request on to the host. If one of the app's pages fails, show the offline page.
 *
 * @param {Request} request
 * @param {string} name
 * @param {Saved | undefined} saved
 */
async function fetchFromHost(request, name, saved) {
  // The browser's cache could mix the pages and scripts of two versions.
  const mustBeFresh = request.mode === "navigate" || CODE_DESTINATIONS.has(request.destination);
  return fetch(request, mustBeFresh ? { cache: "no-cache" } : undefined).catch(() =>
    request.mode === "navigate" && APP_PAGES.test(name)
      ? offlinePage(scope, saved ? "damaged" : "unsaved")
      : Response.error(),
  );
}

/**
 * Reload the page that requested a script or style sheet which cannot be served.
 * @param {FetchEvent} event
 * @param {string} query
 */
async function reloadClient({ request, clientId }, query) {
  const client = await worker.clients.get(clientId);
  if (client?.type !== "window" || !CODE_DESTINATIONS.has(request.destination)) return;
  const page = /** @type {WindowClient} */ (client);
  await page.navigate(page.url.split(/[?#]/)[0] + query).catch(() => {});
}

/** @type {Set<string>} the ids of workers that pages outside the site have started */
const foreignWorkers = new Set();

/**
 * Whether a request is for, or from, a worker that a page outside the site started. A page
 * elsewhere on this host that embeds the scanner runs the host's version. Its worker falls within
 * this scope anyway, and must not get the saved version.
 * @param {FetchEvent} event
 */
async function isForeignWorker({ request, clientId, resultingClientId }) {
  if (
    request.destination === "worker" &&
    resultingClientId &&
    !request.referrer.startsWith(scope)
  ) {
    const starter = await worker.clients.get(clientId);
    if (!starter?.url.startsWith(scope)) foreignWorkers.add(resultingClientId);
  }
  return foreignWorkers.has(resultingClientId || clientId);
}

/**
 * Serve a request from the saved copy if there is one, or else from the host.
 * @param {FetchEvent} event
 * @param {string} name relative to the site
 */
async function respond(event, name) {
  const { request } = event;
  const isPage = request.mode === "navigate";
  if (isPage && request.url.endsWith(DAMAGED_QUERY)) return offlinePage(scope, "damaged");
  if (isPage) savedApp = null;
  const saved = await (savedApp ??= savedRecords().then(({ app }) => app));
  if (!saved || saved.abandoned || (await isForeignWorker(event))) {
    return fetchFromHost(request, name, saved);
  }
  const { files, sample, packs } = saved.manifest;
  // A copy without originals has no viewer, and the host's may be of another version by now.
  const lacksViewer = /^page(\.html)?$/.test(name) && !packs.some((pack) => pack.originalBytes);
  // Some hosts drop ".html" from an address.
  const file = [...files, ...(sample?.files ?? [])].find(
    ({ url }) => url === name || (isPage && url === `${name}.html`),
  );
  if (!file || lacksViewer) return fetchFromHost(request, name, saved);

  const body = await readOrRepair(file).catch(() => null);
  if (body) {
    const type =
      CONTENT_TYPES[file.url.slice(file.url.lastIndexOf(".") + 1)] ?? "application/octet-stream";
    return new Response(body, { headers: { "Content-Type": type } });
  }
  const hostAnswered = body === undefined;
  // This version can no longer be repaired, so from now on all files come from the host.
  if (hostAnswered) {
    await changeRecords([{ ...saved, abandoned: true }]).catch(() => {});
    savedApp = null;
  }
  if (isPage) {
    return hostAnswered ? fetchFromHost(request, name, saved) : offlinePage(scope, "damaged");
  }
  event.waitUntil(reloadClient(event, hostAnswered ? "" : DAMAGED_QUERY));
  return Response.error();
}

// A new worker waits until the site's tabs have closed, and the old one serves any version. With
// `skipWaiting`, Chromium can lose a request during the change, such as the reload after an update.
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const { method, url, destination, mode } = event.request;
  // Scripts fetch their data through packs/download.js, which reads the storage itself.
  const isShell =
    mode === "navigate" ||
    CODE_DESTINATIONS.has(destination) ||
    ASSET_DESTINATIONS.has(destination);
  if (method !== "GET" || !url.startsWith(scope) || !isShell) return;
  event.respondWith(respond(event, url.slice(scope.length).split(/[?#]/)[0] || "index.html"));
});
