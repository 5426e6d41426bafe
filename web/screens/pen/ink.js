/** The strokes of this visit: from the worker's changes to stored marks, and back by undo. */

import { newMark } from "../../marks/placement.js";
import { putMarks, removeMarks } from "../../marks/store.js";

/**
 * @import {PenAnswer} from "./protocol.js"
 *
 * @typedef {object} Stroke
 * @property {string} id the worker's
 * @property {PageKey} page
 * @property {string} colour
 * @property {number} width
 * @property {Point[]} points
 * @property {number} keptAt when it was last stored, or begun
 * @property {Mark} [mark] once it has one
 * @property {boolean} [isUndone]
 */

/** A stroke that goes on for longer is stored as it grows, so that a closed tab loses little. */
const CHECKPOINT_MS = 3000;

const RETRY_MS = 5000;

/** @param {Stroke} stroke */
async function save(stroke) {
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
  /** @type {string | null} a stroke that was undone as it grew */
  #dropped = null;
  /** @type {Promise<unknown>} settles when every change so far is stored */
  settled = Promise.resolve();
  /** @type {Set<Stroke>} those that could not be stored */
  unsaved = new Set();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;

  /**
   * @param {PenAnswer} answer
   * @param {(name: {document: string, page: number}) => PageKey | undefined} keyOf
   */
  take(answer, keyOf) {
    for (const growth of answer.strokes) {
      const { id, width, start, points } = growth;
      const page = keyOf(growth);
      if (id === this.#dropped || !page) continue;
      const stroke = this.growing?.id === id ? this.growing : this.#begin(id, page, width);
      stroke.points.length = Math.min(start, stroke.points.length);
      for (const point of points) stroke.points.push(point);
    }
    if (answer.writing !== this.#dropped) this.#dropped = null;
    if (this.growing?.id !== answer.writing) this.finish();
    else if (performance.now() - this.growing.keptAt > CHECKPOINT_MS) this.keep();
  }

  /** Store the growing stroke as it is now. */
  keep() {
    const stroke = this.growing;
    if (!stroke?.points.length) return;
    stroke.keptAt = performance.now();
    this.#store(stroke);
  }

  finish() {
    if (!this.growing) return;
    this.keep();
    this.growing = null;
    this.dispatchEvent(new Event("change"));
  }

  undo() {
    const stroke = this.strokes.pop();
    if (!stroke) return;
    if (stroke === this.growing) [this.#dropped, this.growing] = [stroke.id, null];
    this.dispatchEvent(new Event("change"));
    stroke.isUndone = true;
    this.#store(stroke);
  }

  /**
   * @param {string} id
   * @param {PageKey} page
   * @param {number} width
   */
  #begin(id, page, width) {
    this.finish();
    /** @type {Stroke} */
    const stroke = { id, page, colour: this.colour, width, points: [], keptAt: performance.now() };
    this.strokes.push((this.growing = stroke));
    this.dispatchEvent(new Event("change"));
    return stroke;
  }

  /** @param {Stroke} stroke to make the storage agree with, now or as soon as that can be done */
  #store(stroke) {
    this.settled = this.settled.then(async () => {
      try {
        await save(stroke);
        this.unsaved.delete(stroke);
      } catch {
        this.unsaved.add(stroke);
        clearTimeout(this.#retry);
        this.#retry = setTimeout(() => this.unsaved.forEach((each) => this.#store(each)), RETRY_MS);
      }
      this.dispatchEvent(new Event("change"));
    });
  }
}
