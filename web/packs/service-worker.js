/** The page's side of sw.js. */

import { Problem } from "../problem.js";
import { siteUrl } from "../site.js";

/** Register the service worker, and wait until it can serve the site. */
export async function installServiceWorker() {
  // `serviceWorker.ready` might be that of another site, higher up the same host.
  const registration = await navigator.serviceWorker.register(siteUrl("sw.js"));
  const worker = registration.active ?? registration.waiting ?? registration.installing;
  while (worker?.state !== "activated") {
    if (!worker || worker.state === "redundant") throw new Problem("download", "sw.js");
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
}
