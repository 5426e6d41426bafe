/** Feeds a source's frames to the engine. */

import { captureTime } from "./camera/capture.js";

/** @typedef {"camera" | "photo" | "drawn" | "original"} SourceKind */

/**
 * Anything that the scanner can show and read.
 * @typedef {object} FrameSource
 * @property {HTMLElement} element shows the frames
 * @property {() => Promise<Picture | null>} nextFrame the newest frame that it has not given, as soon as
 *   there is one; null after the last
 * @property {() => void} [pause] until `next` is called again
 * @property {() => void} close a `next` that is waiting may then never settle
 *
 * @typedef {object} OriginalSource one that knows where its page lies, and needs no engine
 * @property {HTMLElement} element
 * @property {(report: (frame: Size, result: Result) => void) => void} reportPosition reports it now, and
 *   whenever it moves
 * @property {() => void} close
 */

/** Seconds. Frames are never given one time, nor times out of order, whichever clock they bear. */
const MIN_TIME_STEP = 0.001;

/**
 * A frame is captured only once the last has been read. So there is never a backlog, and a slow
 * device spends no time on frames that it would have to drop.
 * @param {() => Promise<Picture | null>} nextFrame
 * @param {(frame: Picture, time: number) => Promise<void>} processFrame takes the time in seconds;
 *   the frame is closed afterwards
 * @param {AbortSignal} signal
 * @returns {Promise<void>} settles when the frames run out, or rejects with the first failure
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
