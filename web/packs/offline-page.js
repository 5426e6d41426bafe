/**
 * The words of the page that the service worker shows when it has none of the site's. It then has
 * no catalogue either, so each visit leaves it these few strings in the reader's language.
 */

import { siteLanguages } from "../storage/language.js";
import { direction, locale, t } from "../strings/translate.js";

const [CACHE, ENTRY] = ["paragraph-apology", "apology"];
/** For when the browser has cleared the reader's own. */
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

/** @type {(site: string) => string} several sites may share an origin, and so its caches */
const entryUrl = (site) => new URL(ENTRY, site).href;

export async function saveOfflinePageStrings() {
  // The studio is in English whatever its user reads.
  if (siteLanguages()?.length === 1) return;
  /** @type {typeof ENGLISH} */
  const words = {
    lang: locale(),
    dir: direction(),
    damaged: [t("problem.evicted.title"), t("offline.connectToRepair")],
    unsaved: [t("offline.noConnection"), t("offline.connectToSave")],
    retry: t("common.retry"),
  };
  try {
    await (
      await caches.open(CACHE)
    ).put(entryUrl(location.href), new Response(JSON.stringify(words)));
  } catch {
    // Plain HTTP and some private windows have no caches, and no service worker either.
  }
}

/**
 * @param {string} site its address
 * @returns {Promise<typeof ENGLISH>}
 */
export function loadOfflinePageStrings(site) {
  return caches
    .match(entryUrl(site), { cacheName: CACHE })
    .then((kept) => kept?.json() ?? ENGLISH)
    .catch(() => ENGLISH);
}
