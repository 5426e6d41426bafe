/** The loop that takes frames from a source, one at a time. */

import { captureTime } from "./camera/capture.js";

/** @typedef {"camera" | "photo" | "drawn" | "original"} SourceKind */

/**
 * Anything that the scanner can show and search: a camera, a photo or a simulated camera.
 * @typedef {object} FrameSource
 * @property {HTMLElement} element shows the frames
 * @property {() => Promise<Picture | null>} nextFrame resolves with the newest frame that has not
 *   been returned yet, or with null after the last
 * @property {() => void} [pause] stops the frames until `nextFrame` is called again
 * @property {() => void} close a pending `nextFrame` may then never settle
 *
 * @typedef {object} OriginalSource A page of an original. Its position is known, so it needs no
 *   recognition.
 * @property {HTMLElement} element
 * @property {(report: (frame: Size, result: Result) => void) => void} reportPosition calls `report`
 *   now, and whenever the page moves
 * @property {() => void} close
 */

/** In seconds. It keeps the frames' times increasing, whichever clock they come from. */
const MIN_TIME_STEP = 0.001;

/**
 * Capture and process frames until they run out, one fails, or the signal is aborted.
 *
 * A frame is captured only once the previous one has been processed. So there is never a backlog,
 * and a slow device spends no time on frames that it would have to drop.
 * @param {() => Promise<Picture | null>} nextFrame
 * @param {(frame: Picture, time: number) => Promise<void>} processFrame takes the time in seconds.
 *   The frame is closed afterwards.
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export async function runFrameLoop(nextFrame, processFrame, signal) {
  for (let frame, time = 0; !signal.aborted && (frame = await nextFrame());) {
    time = Math.max(captureTime(frame), time + MIN_TIME_STEP);
    try {
      if (!signal.aborted) await processFrame(frame, time);
    } finally {
      frame.close();
    }
  }
}
