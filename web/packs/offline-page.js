/**
 * The page that the service worker shows when it cannot serve one of the site's. It has no
 * catalogue at that point, so each visit stores these few strings in the reader's language.
 */

import { siteLanguages } from "../storage/language.js";
import { direction, locale, t } from "../strings/translate.js";

/** Where the strings are stored. Service workers that are already installed read these names. */
const [CACHE, ENTRY] = ["paragraph-apology", "apology"];
/** Used if the browser has evicted the stored strings. Each message is a title and a remedy. */
const ENGLISH = {
  lang: "en",
  dir: "ltr",
  damaged: [
    "Part of the saved copy is gone",
    "Connect and open the site again to repair it. Your notes are safe.",
  ],
  unsaved: [
    "There is no connection",
    "Connect and open the site again, then choose “Save offline”. Your notes are safe.",
  ],
  retry: "Try again",
};

/**
 * Return the cache key of a site's strings. Several sites may share an origin, and so its caches.
 * @param {string} siteUrl
 */
const entryUrl = (siteUrl) => new URL(ENTRY, siteUrl).href;

/**
 * The strings may be a publisher's own.
 * @param {string} text
 */
const escapeHtml = (text) => text.replace(/[&<>"]/g, (special) => `&#${special.charCodeAt(0)};`);

/** In a page: store the offline page's strings in the current language. */
export async function saveOfflinePageStrings() {
  // A page with one language, such as the studio, says nothing about the reader's.
  if (siteLanguages()?.length === 1) return;
  /** @type {typeof ENGLISH} */
  const strings = {
    lang: locale(),
    dir: direction(),
    damaged: [t("problem.evicted.title"), t("offline.connectToRepair")],
    unsaved: [t("offline.noConnection"), t("offline.connectToSave")],
    retry: t("common.retry"),
  };
  try {
    const cache = await caches.open(CACHE);
    await cache.put(entryUrl(location.href), new Response(JSON.stringify(strings)));
  } catch {
    // Plain HTTP and some private windows have no caches, and no service worker either.
  }
}

/**
 * @param {string} siteUrl
 * @returns {Promise<typeof ENGLISH>}
 */
function loadStrings(siteUrl) {
  return caches
    .match(entryUrl(siteUrl), { cacheName: CACHE })
    .then((stored) => stored?.json() ?? ENGLISH)
    .catch(() => ENGLISH);
}

/**
 * In the service worker: return the offline page.
 * @param {string} siteUrl
 * @param {"damaged" | "unsaved"} cause
 */
export async function offlinePage(siteUrl, cause) {
  const { lang, dir, retry, [cause]: message } = await loadStrings(siteUrl);
  const [title, remedy] = message.map(escapeHtml);
  const page = `<!doctype html><html lang="${escapeHtml(lang)}" dir="${escapeHtml(dir)}">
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
    <p><a href="${encodeURI(decodeURI(siteUrl))}">${escapeHtml(retry)}</a></p></main>`;
  const headers = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
  };
  return new Response(page, { status: 503, headers });
}
