/** The self-test's checks of the browser and its storage. */

import { deleteDB, openDB } from "idb";
import { supportsVideoFrameRotation } from "../../engine/picture.js";
import { installServiceWorker } from "../../packs/service-worker.js";
import { Problem } from "../../problem.js";
import { mayBeIOS } from "../../runtime/wasm-gc.js";
import { siteUrl, VERSION } from "../../site.js";

/**
 * One part of the self-test. It logs what it finds, and throws if the device fails.
 * @typedef {(log: (name: string, value: unknown) => void) => Promise<void>} Check
 */

/** The name of the test's own cache and database, which it removes again. */
const SCRATCH_NAME = "paragraph-selftest";
const TEST_BYTES = 1 << 20;

/**
 * Return the time since a moment, in words.
 * @param {number} startMs
 */
export const elapsedText = (startMs) => `${Math.round(performance.now() - startMs)} ms`;

/** @type {Check} */
export async function checkBrowser(log) {
  log("app", VERSION);
  log("browser", navigator.userAgent);
  log("screen", `${screen.width} x ${screen.height} at ${devicePixelRatio}`);
  log("cores", navigator.hardwareConcurrency);
  log("installed", matchMedia("(display-mode: standalone)").matches);
  log("frames", supportsVideoFrameRotation() ? "VideoFrame" : "canvas");
  log("frame callbacks", "requestVideoFrameCallback" in HTMLVideoElement.prototype);
  log("wake lock", "wakeLock" in navigator);
  log("wasm-gc", mayBeIOS() ? "avoided" : "allowed");
  // A phone's lockdown mode takes some of these from even the newest browser.
  const needed = ["WebAssembly", "Worker", "DecompressionStream"];
  const missing = needed.filter((name) => !(name in self));
  if (missing.length) throw new Problem("start", `no ${missing.join(", ")}`);
  if (!isSecureContext) throw new Problem("insecure");
}

/** @param {ArrayBuffer} bytes @returns {Promise<ArrayBuffer | undefined>} what comes back */
async function roundTripCache(bytes) {
  try {
    const cache = await caches.open(SCRATCH_NAME);
    await cache.put(siteUrl(SCRATCH_NAME), new Response(bytes));
    return await (await cache.match(siteUrl(SCRATCH_NAME)))?.arrayBuffer();
  } finally {
    await caches.delete(SCRATCH_NAME);
  }
}

/** @param {ArrayBuffer | Blob} value @returns {Promise<any>} what comes back */
async function roundTripDatabase(value) {
  const database = await openDB(SCRATCH_NAME, 1, {
    upgrade: (created) => created.createObjectStore("any"),
  });
  try {
    await database.put("any", value, 0);
    return await database.get("any", 0);
  } finally {
    database.close();
    await deleteDB(SCRATCH_NAME);
  }
}

/** @type {Check} */
export async function checkStorage(log) {
  const { quota = 0, usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
  log("used", quota ? `${Math.round(usage / 1e6)} of ${Math.round(quota / 1e6)} MB` : "not told");
  log("persistent", Boolean(await navigator.storage?.persisted?.()));
  const stores = { database: roundTripDatabase, cache: roundTripCache };
  for (const [name, roundTrip] of Object.entries(stores)) {
    const startMs = performance.now();
    const readBack = await roundTrip(new ArrayBuffer(TEST_BYTES)).catch((error) => {
      throw Problem.from(error, "no-storage");
    });
    if (readBack?.byteLength !== TEST_BYTES) {
      throw new Problem("no-storage", `the ${name} lost data`);
    }
    log(name, `1 MB written and read in ${elapsedText(startMs)}`);
  }
  // Only the studio stores files there, which a private window of Safari refuses.
  const storesBlobs = await roundTripDatabase(new Blob(["?"])).catch(() => false);
  log("keeps the studio's work", Boolean(storesBlobs));
  await installServiceWorker().catch((error) => Promise.reject(Problem.from(error, "no-storage")));
  log("service worker", "active");
}
