/**
 * The service worker. Until the site is saved it only keeps pages and scripts fresh. Afterwards it
 * serves the one version that packs/saving.js recorded, and verifies each file. It holds no version
 * of its own, so replacing it changes nothing that a page sees.
 */

import { loadOfflinePageStrings } from "./packs/offline-page.js";
import { readStored, sha256Of, storeFile } from "./storage/files.js";
import { changeRecords, savedRecords, watchRecords } from "./storage/records.js";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** The query that asks for the page about a damaged copy. */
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

/** @type {Promise<Saved | undefined> | null} read afresh for each page, and after each change */
let savedApp = null;
watchRecords(() => (savedApp = null));

/**
 * A saved file, mended from the host if need be. Rejects if the host cannot be reached.
 * @param {SiteFile} file
 * @returns {Promise<BufferSource | undefined>} none if the host no longer has it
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

/** @param {string} text which may be the publisher's */
const escaped = (text) => text.replace(/[&<>"]/g, (special) => `&#${special.charCodeAt(0)};`);

/** @param {boolean} wasSaved */
async function offlinePage(wasSaved) {
  const { lang, dir, damaged, unsaved, retry } = await loadOfflinePageStrings(scope);
  const [title, remedy] = (wasSaved ? damaged : unsaved).map(escaped);
  const page = `<!doctype html><html lang="${escaped(lang)}" dir="${escaped(dir)}">
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark"><title>${title}</title>
    <style>
      body { font: 1rem/1.45 system-ui; max-width: 28rem; margin: 25vh auto 0; padding: 1.25rem }
      h1 { font-size: 1.5rem; line-height: 1.2 }
      a { display: inline-block; padding: .8rem 1.5rem; border-radius: 1rem; background: #0b6b59;
        color: #fff; font-weight: 600; text-decoration: none }
    </style><main>
    <h1>${title}</h1><p role="alert">${remedy}</p>
    <p><a href="${encodeURI(decodeURI(scope))}">${escaped(retry)}</a></p></main>`;
  const policy = "default-src 'none'; style-src 'unsafe-inline'";
  const headers = { "Content-Type": CONTENT_TYPES.html, "Content-Security-Policy": policy };
  return new Response(page, { status: 503, headers });
}

/**
 * @param {Request} request
 * @param {string} name
 * @param {Saved | undefined} saved
 */
async function fetchFromHost(request, name, saved) {
  // The browser's cache could mix the pages and scripts of two versions.
  const mustBeFresh = request.mode === "navigate" || CODE_DESTINATIONS.has(request.destination);
  return fetch(request, mustBeFresh ? { cache: "no-cache" } : undefined).catch(() =>
    request.mode === "navigate" && APP_PAGES.test(name)
      ? offlinePage(Boolean(saved))
      : Response.error(),
  );
}

/**
 * Load afresh the page that cannot go on without a file.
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
 * A page elsewhere on this host that embeds the scanner has the host's version of it. Its worker
 * falls under this scope all the same, and must not be given the saved version.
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
 * @param {FetchEvent} event
 * @param {string} name relative to the site
 */
async function respond(event, name) {
  const { request } = event;
  const isPage = request.mode === "navigate";
  if (isPage && request.url.endsWith(DAMAGED_QUERY)) return offlinePage(true);
  if (isPage) savedApp = null;
  const saved = await (savedApp ??= savedRecords().then(({ app }) => app));
  if (!saved || saved.abandoned || (await isForeignWorker(event)))
    return fetchFromHost(request, name, saved);
  const { files, sample, packs } = saved.manifest;
  // A copy with no originals has no viewer, and the host may have another version's by now.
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
  // This version cannot be made whole again, so all files must come from the host's.
  if (hostAnswered) {
    await changeRecords([{ ...saved, abandoned: true }]).catch(() => {});
    savedApp = null;
  }
  if (isPage) return hostAnswered ? fetchFromHost(request, name, saved) : offlinePage(true);
  event.waitUntil(reloadClient(event, hostAnswered ? "" : DAMAGED_QUERY));
  return Response.error();
}

// A new worker waits until the site's tabs have closed, and the old one serves any version. With
// `skipWaiting`, Chromium can lose a request during the change, such as the reload after an update.
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const { method, url, destination, mode } = event.request;
  // What a script fetches for itself goes by packs/download.js, which knows the storage too.
  const isShell =
    mode === "navigate" ||
    CODE_DESTINATIONS.has(destination) ||
    ASSET_DESTINATIONS.has(destination);
  if (method !== "GET" || !url.startsWith(scope) || !isShell) return;
  event.respondWith(respond(event, url.slice(scope.length).split(/[?#]/)[0] || "index.html"));
});
