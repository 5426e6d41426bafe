/** Searches the frame that Python holds: in the open packs, and then through a search server. */

import { sleep } from "../../awake-timer.js";
import { packTitle } from "../../strings/formatting.js";
import { withHeartbeat } from "../../worker/serve.js";
import * as openPacks from "./open-packs.js";
import * as loader from "./pack-loader.js";
import { pythonEngine } from "./python.js";
import { withReason } from "./reasons.js";
import { remoteSearch } from "./start.js";

/** How much longer a photo may wait for the network once a video's frame is queued behind it. */
const PHOTO_GRACE_MS = 1500;

/** @type {(value?: unknown) => void} Starts that grace period. */
export let startPhotoDeadline;

const newPhotoDeadline = () =>
  new Promise((resolve) => (startPhotoDeadline = resolve)).then(() => sleep(PHOTO_GRACE_MS));

/** Resolves when a photo has to stop waiting for the network. */
let photoDeadline = newPhotoDeadline();

/**
 * Run Python's `Engine.find` on the current frame, downloading any pack bytes that it needs.
 * @param {FindOptions} options
 * @returns {Promise<Result>}
 */
function findLocally(options) {
  return openPacks.callWithPackBytes(() =>
    pythonEngine.find(JSON.stringify({ ...options, loading: loader.isPrefetching })),
  );
}

/**
 * Find the pages in the current frame. If there are none, the result's reason also covers what
 * Python cannot know, such as a pack that is still loading.
 * @param {FindOptions} options
 * @returns {Promise<Result>} in the pixels of Python's frame
 */
export async function searchFrame(options) {
  if (options.live) photoDeadline = newPhotoDeadline();
  // A pack that is being tried out, as in the studio, hides the site's packs and search server.
  const usesSitePacks = () => !loader.exclusivePack;
  const missingPacks = () => (usesSitePacks() ? openPacks.missingPacks() : []);
  const find = () =>
    remoteSearch && usesSitePacks()
      ? remoteSearch.find(() => findLocally(options), options, photoDeadline)
      : findLocally(options);

  if (usesSitePacks()) await withHeartbeat(openPacks.waitUntilScannable());
  const loading = missingPacks().filter(({ hasFailed }) => !hasFailed);
  let result = await find();
  // A video's next frame will find those packs open, but a photo is searched only this once.
  if (result.unknown && !options.live && loading.length) {
    await withHeartbeat(Promise.race([openPacks.waitForPacks(loading), photoDeadline]));
    if (loading.some(({ isOpen }) => isOpen)) result = await find();
  }

  // Until a page is found, only the bytes that a frame needs are downloaded.
  if (result.matches.length) void loader.prefetchPoints();
  else openPacks.retryMissingPacks();

  const [missing] = result.unknown ? missingPacks() : [];
  if (!missing) return result;
  const key = missing.hasFailed ? "hint.packNotSaved" : "hint.packLoading";
  return withReason(result, key, packTitle(missing.pack));
}
