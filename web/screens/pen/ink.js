/**
 * This visit's strokes: builds them from the worker's updates, stores them as marks, and undoes
 * them.
 */

import { newMark } from "../../marks/placement.js";
import { putMarks, removeMarks } from "../../marks/store.js";

/**
 * @import {PenResult} from "./protocol.js"
 *
 * @typedef {object} Stroke
 * @property {string} id as the worker names it
 * @property {PageKey} page
 * @property {string} colour
 * @property {number} width
 * @property {Point[]} points
 * @property {number} savedAt when it was last stored, or begun
 * @property {Mark} [mark] once it has one
 * @property {boolean} [isUndone]
 */

/** A stroke that goes on for longer is stored as it grows, so that a closed tab loses little. */
const CHECKPOINT_MS = 3000;

/** The wait before strokes that could not be stored are tried again. */
const RETRY_MS = 5000;

/**
 * Store a stroke as a mark, or remove its mark if it was undone.
 * @param {Stroke} stroke
 */
async function saveStroke(stroke) {
  const { page, colour, width, points, isUndone } = stroke;
  if (isUndone) return stroke.mark && removeMarks(stroke.mark.id);
  const mark = await newMark(page, { kind: "ink", colour, width, points });
  stroke.mark = { ...mark, id: stroke.mark?.id ?? mark.id };
  await putMarks(stroke.mark);
}

/**
 * Dispatches "change" when a stroke begins, ends or is undone, but not as it grows; and after
 * each try to store one.
 */
export class Ink extends EventTarget {
  /** @type {Stroke[]} oldest first */
  strokes = [];
  /** @type {Stroke | null} the last, while it grows */
  growing = null;
  colour = "#000000";
  /** @type {string | null} the id of a stroke that was undone while it grew */
  #undoneId = null;
  /** @type {Promise<unknown>} settles when every change so far is stored */
  whenStored = Promise.resolve();
  /** @type {Set<Stroke>} those that could not be stored */
  unsaved = new Set();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retryTimer;

  /**
   * Apply a frame's updates to the strokes.
   * @param {PenResult} result
   * @param {(name: {document: string, page: number}) => PageKey | undefined} findPageKey
   */
  onResult(result, findPageKey) {
    for (const change of result.strokes) {
      const { id, width, start, points } = change;
      const page = findPageKey(change);
      if (id === this.#undoneId || !page) continue;
      const stroke = this.growing?.id === id ? this.growing : this.#beginStroke(id, page, width);
      stroke.points.length = Math.min(start, stroke.points.length);
      for (const point of points) stroke.points.push(point);
    }
    if (result.writing !== this.#undoneId) this.#undoneId = null;
    if (this.growing?.id !== result.writing) this.finish();
    else if (performance.now() - this.growing.savedAt > CHECKPOINT_MS) this.saveGrowing();
  }

  /** Store the growing stroke as it is now. */
  saveGrowing() {
    const stroke = this.growing;
    if (!stroke?.points.length) return;
    stroke.savedAt = performance.now();
    this.#queueSave(stroke);
  }

  /** End the growing stroke, and store it. */
  finish() {
    if (!this.growing) return;
    this.saveGrowing();
    this.growing = null;
    this.dispatchEvent(new Event("change"));
  }

  undo() {
    const stroke = this.strokes.pop();
    if (!stroke) return;
    if (stroke === this.growing) [this.#undoneId, this.growing] = [stroke.id, null];
    this.dispatchEvent(new Event("change"));
    stroke.isUndone = true;
    this.#queueSave(stroke);
  }

  /**
   * @param {string} id
   * @param {PageKey} page
   * @param {number} width
   */
  #beginStroke(id, page, width) {
    this.finish();
    /** @type {Stroke} */
    const stroke = { id, page, colour: this.colour, width, points: [], savedAt: performance.now() };
    this.strokes.push((this.growing = stroke));
    this.dispatchEvent(new Event("change"));
    return stroke;
  }

  /**
   * Queue the storing of a stroke, and retry later if that fails.
   * @param {Stroke} stroke
   */
  #queueSave(stroke) {
    this.whenStored = this.whenStored.then(async () => {
      try {
        await saveStroke(stroke);
        this.unsaved.delete(stroke);
      } catch {
        this.unsaved.add(stroke);
        clearTimeout(this.#retryTimer);
        this.#retryTimer = setTimeout(
          () => this.unsaved.forEach((each) => this.#queueSave(each)),
          RETRY_MS,
        );
      }
      this.dispatchEvent(new Event("change"));
    });
  }
}
