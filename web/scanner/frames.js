/** Feeds a source's frames to the engine without making either wait for the other. */

import { timeOf } from "./capture.js";

/** @import {Picture} from "../engine/protocol.js" */
/** @typedef {"camera" | "photo" | "drawn"} SourceKind */

/**
 * Anything that the scanner can show and read.
 * @typedef {object} Source
 * @property {HTMLElement} element shows the frames
 * @property {() => Promise<Picture | null>} next the next frame, or null after the last
 * @property {() => void} [pause] until `next` is called again
 * @property {() => void} close a `next` that is waiting may then never settle
 */

/** Seconds. Frames are never given one time, nor times out of order, whichever clock they bear. */
const LEAST_STEP = 0.001;

/**
 * Frames are captured during the worker's turn. Only the newest of them waits for the next turn,
 * so a slow turn never leaves a backlog.
 * @param {() => Promise<Picture | null>} next
 * @param {(frame: Picture, time: number) => Promise<void>} recognise takes the time in seconds;
 *   the frame is closed afterwards
 * @param {AbortSignal} signal
 * @returns {Promise<void>} settles when the frames run out, or rejects with the first failure
 */
export function feed(next, recognise, signal) {
  /** @type {Picture | null} */
  let waiting = null;
  let time = 0;
  /** @type {Promise<void> | null} */
  let working = null;

  async function work() {
    while (waiting && !signal.aborted) {
      const frame = waiting;
      waiting = null;
      await recognise(frame, time).finally(() => frame.close());
    }
    working = null;
  }

  /** @param {(error: unknown) => void} fail */
  async function capture(fail) {
    for (let frame; !signal.aborted && (frame = await next()); ) {
      if (signal.aborted) return frame.close();
      waiting?.close();
      waiting = frame;
      time = Math.max(timeOf(frame), time + LEAST_STEP);
      working ??= work().catch(fail);
    }
    await working;
  }

  signal.addEventListener("abort", () => waiting?.close());
  return new Promise((resolve, reject) => capture(reject).then(resolve, reject));
}
