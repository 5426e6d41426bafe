/** Feeds a source's frames to the engine without making either wait for the other. */

/** @typedef {"camera" | "photo" | "drawn"} SourceKind */

/**
 * Anything that the scanner can show and read.
 * @typedef {object} Source
 * @property {HTMLElement} element shows the frames
 * @property {() => Promise<ImageBitmap | null>} next the next frame, or null after the last
 * @property {() => void} close a `next` that is waiting may then never settle
 */

/**
 * Frames are captured during the worker's turn. Only the newest of them waits for the next turn,
 * so a slow turn never leaves a backlog.
 * @param {Source} source
 * @param {(frame: ImageBitmap) => Promise<void>} recognise the frame is closed afterwards
 * @param {AbortSignal} signal
 * @returns {Promise<void>} settles when the source runs out, or rejects with the first failure
 */
export function feed(source, recognise, signal) {
  /** @type {ImageBitmap | null} */
  let waiting = null;
  /** @type {Promise<void> | null} */
  let working = null;

  async function work() {
    while (waiting && !signal.aborted) {
      const frame = waiting;
      waiting = null;
      await recognise(frame).finally(() => frame.close());
    }
    working = null;
  }

  /** @param {(error: unknown) => void} fail */
  async function capture(fail) {
    for (let frame; !signal.aborted && (frame = await source.next());) {
      if (signal.aborted) return frame.close();
      waiting?.close();
      waiting = frame;
      working ??= work().catch(fail);
    }
    await working;
  }

  signal.addEventListener("abort", () => waiting?.close());
  return new Promise((resolve, reject) => capture(reject).then(resolve, reject));
}
