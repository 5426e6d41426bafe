/** The self-test's checks of the browser and its storage. */

import { deleteDB, openDB } from "idb";
import { supportsVideoFrameRotation } from "../../engine/picture.js";
import { installServiceWorker } from "../../packs/service-worker.js";
import { Problem } from "../../problem.js";
import { mayBeIOS } from "../../runtime/wasm-gc.js";
import { siteUrl, VERSION } from "../../site.js";

/**
 * One part of the self-test. It notes what it learns, and throws if the device fails it.
 * @typedef {(note: (name: string, value: unknown) => void) => Promise<void>} Check
 */

/** The name of the test's own cache and database, which it removes again. */
const SCRATCH = "paragraph-selftest";
const TRIAL_BYTES = 1 << 20;

/** @param {number} startMs */
export const since = (startMs) => `${Math.round(performance.now() - startMs)} ms`;

/** @type {Check} */
export async function checkBrowser(note) {
  note("app", VERSION);
  note("browser", navigator.userAgent);
  note("screen", `${screen.width} x ${screen.height} at ${devicePixelRatio}`);
  note("cores", navigator.hardwareConcurrency);
  note("installed", matchMedia("(display-mode: standalone)").matches);
  note("frames", supportsVideoFrameRotation() ? "VideoFrame" : "canvas");
  note("frame callbacks", "requestVideoFrameCallback" in HTMLVideoElement.prototype);
  note("wake lock", "wakeLock" in navigator);
  note("wasm-gc", mayBeIOS() ? "avoided" : "allowed");
  // A phone's lockdown mode takes some of these from even the newest browser.
  const needed = ["WebAssembly", "Worker", "DecompressionStream"];
  const missing = needed.filter((name) => !(name in self));
  if (missing.length) throw new Problem("start", `no ${missing.join(", ")}`);
  if (!isSecureContext) throw new Problem("insecure");
}

/** @param {ArrayBuffer} bytes @returns {Promise<ArrayBuffer | undefined>} what comes back */
async function throughCache(bytes) {
  try {
    const cache = await caches.open(SCRATCH);
    await cache.put(siteUrl(SCRATCH), new Response(bytes));
    return await (await cache.match(siteUrl(SCRATCH)))?.arrayBuffer();
  } finally {
    await caches.delete(SCRATCH);
  }
}

/** @param {ArrayBuffer | Blob} value @returns {Promise<any>} what comes back */
async function throughDatabase(value) {
  const database = await openDB(SCRATCH, 1, { upgrade: (made) => made.createObjectStore("any") });
  try {
    await database.put("any", value, 0);
    return await database.get("any", 0);
  } finally {
    database.close();
    await deleteDB(SCRATCH);
  }
}

/** @type {Check} */
export async function checkStorage(note) {
  const { quota = 0, usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
  note("used", quota ? `${Math.round(usage / 1e6)} of ${Math.round(quota / 1e6)} MB` : "not told");
  note("persistent", Boolean(await navigator.storage?.persisted?.()));
  const ways = { database: throughDatabase, cache: throughCache };
  for (const [name, through] of Object.entries(ways)) {
    const startMs = performance.now();
    const back = await through(new ArrayBuffer(TRIAL_BYTES)).catch((error) => {
      throw Problem.from(error, "no-storage");
    });
    if (back?.byteLength !== TRIAL_BYTES) throw new Problem("no-storage", `the ${name} lost data`);
    note(name, `1 MB written and read in ${since(startMs)}`);
  }
  // Only the studio stores files there, which a private window of Safari refuses.
  const takesFiles = await throughDatabase(new Blob(["?"])).catch(() => false);
  note("keeps the studio's work", Boolean(takesFiles));
  await installServiceWorker().catch((error) => Promise.reject(Problem.from(error, "no-storage")));
  note("service worker", "active");
}
