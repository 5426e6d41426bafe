/** The device's camera, as a source of frames. */

import { create } from "../dom.js";
import { Problem } from "../problem.js";

/** 720p reads a whole page. Without `resizeMode`, a browser may crop the picture to that shape. */
const VIDEO = { facingMode: "environment", width: 1280, height: 720, resizeMode: "none" };

/** @type {Record<string, import("../problem.js").ProblemCode>} by the name of the DOMException */
const REFUSALS = {
  NotAllowedError: "camera-denied",
  SecurityError: "camera-denied",
  NotReadableError: "camera-busy",
  AbortError: "camera-busy",
};

async function openStream() {
  if (!isSecureContext) throw new Problem("insecure");
  try {
    return await navigator.mediaDevices.getUserMedia({ video: VIDEO });
  } catch (error) {
    // Some in-app browsers have no `mediaDevices` at all; that ends here too.
    throw new Problem(REFUSALS[/** @type {Error} */ (error).name] ?? "camera-missing");
  }
}

/** @returns {Promise<import("./frames.js").Source>} */
export async function openCamera() {
  const stream = await openStream();
  const [track] = stream.getVideoTracks();
  const video = create("video", { muted: true, playsInline: true, autoplay: true });
  video.srcObject = stream;
  video.setAttribute("aria-label", "Camera view");
  const canvas = new OffscreenCanvas(1, 1);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { alpha: false })
  );

  /** @returns {Promise<unknown>} settles at the next picture, or when there will be none */
  function tick() {
    return new Promise((resolve) => {
      track.onended = resolve;
      // Firefox before 132 cannot say when a video has a new picture.
      if (video.requestVideoFrameCallback) video.requestVideoFrameCallback(resolve);
      else requestAnimationFrame(resolve);
    });
  }

  async function next() {
    do {
      if (track.readyState === "live") await tick();
      if (track.readyState === "ended") throw new Problem("camera-ended");
    } while (video.readyState < video.HAVE_CURRENT_DATA || !video.videoWidth);
    // The size changes when the phone turns.
    if (canvas.width !== video.videoWidth) canvas.width = video.videoWidth;
    if (canvas.height !== video.videoHeight) canvas.height = video.videoHeight;
    // Drawn, because the camera's raw frame may lie in the sensor's orientation.
    context.drawImage(video, 0, 0);
    return canvas.transferToImageBitmap();
  }

  function close() {
    track.stop();
    video.srcObject = null;
  }

  return { element: video, next, close };
}
