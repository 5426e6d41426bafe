/**
 * The self-test's checks of the engine and the camera. They use a pack of the test's own page
 * alone.
 */

import { engine } from "../../engine/client.js";
import { pictureSize } from "../../engine/picture.js";
import { fetchFile } from "../../packs/download.js";
import { Problem } from "../../problem.js";
import { Camera } from "../../scanner/camera/camera.js";
import { fetchManifest } from "../../site.js";
import { contextOf, create } from "../../ui/dom.js";
import { elapsedText } from "./device.js";

/** @import {Check} from "./device.js" */

const FRAME_SIZE = { width: 720, height: 1280 };
const SAMPLE_FRAMES = 60;
const CAMERA_MS = 3000;
/** Pixels by which the page's middle may be misplaced. */
const TOLERANCE_PIXELS = 3;

/** @param {string} name of one of the app's files */
async function fetchAppFile(name) {
  const file = (await fetchManifest()).files.find(({ url }) => url === name);
  if (!file) throw new Problem("outdated");
  return new Blob([await fetchFile(file)]);
}

/** @param {number[]} times in milliseconds */
function timesText(times) {
  const sorted = [...times].sort((a, b) => a - b);
  const mean = times.reduce((sum, each) => sum + each) / times.length;
  const percentile95 = sorted[Math.floor(0.95 * sorted.length)];
  return `mean ${mean.toFixed(1)} ms, 95th percentile ${percentile95.toFixed(1)} ms`;
}

/**
 * @param {Picture} frame it is closed
 * @param {number} [time] in seconds, of a video's frame
 */
async function timedFind(frame, time) {
  const startMs = performance.now();
  const options = time === undefined ? {} : { live: true, time, reset: !time };
  const result = await engine.find(frame, options).finally(() => frame.close());
  return { result, ms: performance.now() - startMs };
}

/** @type {Check} */
export async function checkEngine(log) {
  const startMs = performance.now();
  await engine.ready();
  log("start", elapsedText(startMs));
  await engine.call("tryPack", "selftest", await fetchAppFile("selftest.bin"));
}

/** @type {Check} */
export async function checkSampleFrames(log) {
  const page = await createImageBitmap(await fetchAppFile("selftest.jpg"));
  const context = contextOf(create("canvas", FRAME_SIZE), { alpha: false });
  /**
   * Draw the page where a drifting hand has it after so many seconds, and find it.
   * @param {number} time
   */
  async function findAt(time, isVideo = true) {
    const [x, y] = [
      FRAME_SIZE.width / 2 + 60 * Math.sin(2 * time),
      FRAME_SIZE.height / 2 + 40 * time,
    ];
    context.resetTransform();
    context.fillStyle = "#776";
    context.fillRect(0, 0, FRAME_SIZE.width, FRAME_SIZE.height);
    context.setTransform(new DOMMatrix().translate(x, y).rotate(8 - 10 * time));
    context.drawImage(page, -page.width / 2, -page.height / 2);
    const frame = await createImageBitmap(context.canvas);
    const { result, ms } = await timedFind(frame, isVideo ? time : undefined);
    const [match] = result.matches;
    if (!match) return { ms, isFound: false };
    const [u, v, w] = match.homography.map(
      ([a, b, c]) => (a * match.size[0] + b * match.size[1]) / 2 + c,
    );
    return { ms, isFound: Math.hypot(u / w - x, v / w - y) < TOLERANCE_PIXELS };
  }

  const photo = await findAt(0, false);
  log("photo", `${photo.isFound ? "found" : "not found"} in ${Math.round(photo.ms)} ms`);
  const frames = [];
  while (frames.length < SAMPLE_FRAMES) frames.push(await findAt(frames.length / 30));
  const framesFound = frames.filter(({ isFound }) => isFound).length;
  log("video", `held in ${framesFound} of ${SAMPLE_FRAMES} frames`);
  log("a frame", timesText(frames.map(({ ms }) => ms)));
  if (photo.isFound && framesFound >= 0.9 * SAMPLE_FRAMES) return;
  throw new Error(
    "The sample page was not found where it lay. A privacy setting may be scrambling pictures.",
  );
}

/**
 * @param {Parameters<Check>[0]} log
 * @param {HTMLElement} preview shows the video, since a hidden one may give no frames
 * @param {boolean} hasEngine
 */
export async function checkCamera(log, preview, hasEngine) {
  const camera = await Camera.open({ onLost: () => camera.close(), onChanged() {} });
  try {
    preview.append(camera.element);
    preview.scrollIntoView({ block: "nearest" });
    log("name", camera.track.label);
    const openedMs = performance.now();
    const times = [];
    let [count, firstMs, reason] = [0, 0, ""];
    while (!count || performance.now() < firstMs + CAMERA_MS) {
      const frame = await camera.nextFrame();
      if (!frame) throw new Problem("camera-ended");
      if (!count++) {
        const { width, height } = pictureSize(frame);
        firstMs = performance.now();
        log("first frame", `${width} x ${height} after ${elapsedText(openedMs)}`);
        log("format", "format" in frame ? frame.format : "bitmap");
      }
      if (!hasEngine) {
        frame.close();
        continue;
      }
      const { result, ms } = await timedFind(frame, count > 1 ? performance.now() / 1000 : 0);
      times.push(ms);
      reason = result.reason ?? "the sample page";
    }
    log("frames a second", ((1000 * count) / (performance.now() - firstMs)).toFixed(1));
    if (!hasEngine) return;
    log("searching a frame", timesText(times));
    log("last answer", reason);
  } finally {
    camera.close();
    preview.replaceChildren();
  }
}
