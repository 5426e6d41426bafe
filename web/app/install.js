/**
 * Every page imports this: it registers the service worker, keeps tabs on one version, and guards
 * against double taps.
 */

import { guardDoubleTaps } from "../double-tap.js";
import { savedRecords, watchRecords } from "../library/records.js";
import { Problem } from "../problem.js";
import { VERSION, siteUrl } from "../site.js";

/** Register the service worker, and wait until it can serve the site. */
export async function installed() {
  // `serviceWorker.ready` might be that of another site, higher up the same host.
  const registration = await navigator.serviceWorker.register(siteUrl("sw.js"));
  const worker = registration.active ?? registration.waiting ?? registration.installing;
  while (worker?.state !== "activated") {
    if (!worker || worker.state === "redundant") throw new Problem("download", "sw.js");
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
}

guardDoubleTaps(document.documentElement);

// Plain HTTP and some private windows have none. The site then works online, as any page does.
installed().catch(() => {});

// From the moment that another version is saved, this page would be served that version's files.
watchRecords(async () => {
  const saved = (await savedRecords()).app;
  if (saved && !saved.abandoned && saved.manifest.version !== VERSION) location.reload();
});
