/** The self-test's checks of the engine and the camera. They scan for the test's own page alone. */

import { engine } from "../../engine/client.js";
import { pictureSize } from "../../engine/picture.js";
import { fetchFile } from "../../packs/download.js";
import { Problem } from "../../problem.js";
import { Camera } from "../../scanner/camera/camera.js";
import { fetchManifest } from "../../site.js";
import { contextOf, create } from "../../ui/dom.js";
import { since } from "./device.js";

/** @import {Check} from "./device.js" */

const FRAME = { width: 720, height: 1280 };
const SAMPLE_FRAMES = 60;
const CAMERA_MS = 3000;
/** Pixels by which the page's middle may be misplaced. */
const TOLERANCE = 3;

/** @param {string} name of one of the app's files */
async function appFile(name) {
  const file = (await fetchManifest()).files.find(({ url }) => url === name);
  if (!file) throw new Problem("outdated");
  return new Blob([await fetchFile(file)]);
}

/** @param {number[]} times in milliseconds */
function summary(times) {
  const sorted = [...times].sort((a, b) => a - b);
  const mean = times.reduce((sum, each) => sum + each) / times.length;
  const high = sorted[Math.floor(0.95 * sorted.length)];
  return `mean ${mean.toFixed(1)} ms, 95th percentile ${high.toFixed(1)} ms`;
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
export async function checkEngine(note) {
  const startMs = performance.now();
  await engine.ready();
  note("start", since(startMs));
  await engine.call("tryPack", "selftest", await appFile("selftest.bin"));
}

/** @type {Check} */
export async function checkSampleFrames(note) {
  const page = await createImageBitmap(await appFile("selftest.jpg"));
  const context = contextOf(create("canvas", FRAME), { alpha: false });
  /** Find the page where a wandering hand has it after so many seconds. @param {number} time */
  async function findAt(time, isVideo = true) {
    const [x, y] = [FRAME.width / 2 + 60 * Math.sin(2 * time), FRAME.height / 2 + 40 * time];
    context.resetTransform();
    context.fillStyle = "#776";
    context.fillRect(0, 0, FRAME.width, FRAME.height);
    context.setTransform(new DOMMatrix().translate(x, y).rotate(8 - 10 * time));
    context.drawImage(page, -page.width / 2, -page.height / 2);
    const frame = await createImageBitmap(context.canvas);
    const { result, ms } = await timedFind(frame, isVideo ? time : undefined);
    const [match] = result.matches;
    if (!match) return { ms, isFound: false };
    const [u, v, w] = match.homography.map(
      ([a, b, c]) => (a * match.size[0] + b * match.size[1]) / 2 + c,
    );
    return { ms, isFound: Math.hypot(u / w - x, v / w - y) < TOLERANCE };
  }

  const photo = await findAt(0, false);
  note("photo", `${photo.isFound ? "found" : "not found"} in ${Math.round(photo.ms)} ms`);
  const frames = [];
  while (frames.length < SAMPLE_FRAMES) frames.push(await findAt(frames.length / 30));
  const held = frames.filter(({ isFound }) => isFound).length;
  note("video", `held in ${held} of ${SAMPLE_FRAMES} frames`);
  note("a frame", summary(frames.map(({ ms }) => ms)));
  if (photo.isFound && held >= 0.9 * SAMPLE_FRAMES) return;
  throw new Error(
    "The sample page was not found where it lay. A privacy setting may be scrambling pictures.",
  );
}

/**
 * @param {Parameters<Check>[0]} note
 * @param {HTMLElement} preview a video that is not on show need not give frames
 * @param {boolean} hasEngine
 */
export async function checkCamera(note, preview, hasEngine) {
  const camera = await Camera.open({ onLost: () => camera.close(), onChanged() {} });
  try {
    preview.append(camera.element);
    preview.scrollIntoView({ block: "nearest" });
    note("name", camera.track.label);
    const openedMs = performance.now();
    const times = [];
    let [count, firstMs, reason] = [0, 0, ""];
    while (!count || performance.now() < firstMs + CAMERA_MS) {
      const frame = await camera.nextFrame();
      if (!frame) throw new Problem("camera-ended");
      if (!count++) {
        const { width, height } = pictureSize(frame);
        firstMs = performance.now();
        note("first frame", `${width} x ${height} after ${since(openedMs)}`);
        note("format", "format" in frame ? frame.format : "bitmap");
      }
      if (!hasEngine) {
        frame.close();
        continue;
      }
      const { result, ms } = await timedFind(frame, count > 1 ? performance.now() / 1000 : 0);
      times.push(ms);
      reason = result.reason ?? "the sample page";
    }
    note("frames a second", ((1000 * count) / (performance.now() - firstMs)).toFixed(1));
    if (!hasEngine) return;
    note("searching a frame", summary(times));
    note("last answer", reason);
  } finally {
    camera.close();
    preview.replaceChildren();
  }
}
