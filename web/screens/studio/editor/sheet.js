/** The page in the editor, with a box for each hotspot that pointer and keyboard can move. */

import { create, select } from "../../../ui/dom.js";
import { between, moved, resized } from "./boxes.js";

/**
 * @import {Hotspot, Rect} from "../project.js"
 * @import {Pair} from "./boxes.js"
 *
 * @typedef {object} SheetWatcher hotspots go by their places in the list that was shown
 * @property {(rect: Rect) => void} drawn
 * @property {(place: number, rect: Rect, byKey: boolean) => void} moved
 * @property {(place: number | null) => void} chosen
 * @property {(place: number) => void} deleted
 */

/** CSS pixels that a finger may slip in a tap. */
const SLOP = 5;
/** Of the page's longer side: a press of an arrow key, about 0.7 mm on A4, and with Shift. */
const [STEP, LONG_STEP] = [1 / 400, 1 / 40];
const ZOOMS = [1, 1.75, 3, 5];
/** @type {Record<string, Pair>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Sheet {
  image;
  #stage;
  #element;
  #watcher;
  /** @type {Pair} */
  #size = [1, 1];
  /** @type {Hotspot[]} */
  #hotspots = [];
  /** @type {HTMLElement[]} */
  #boxes = [];
  #zoom = 0;

  /**
   * @param {HTMLElement} stage
   * @param {SheetWatcher} watcher
   */
  constructor(stage, watcher) {
    this.#stage = stage;
    this.#watcher = watcher;
    this.#element = select(stage, ".sheet", HTMLElement);
    this.image = select(stage, "img", HTMLImageElement);
    this.#element.onpointerdown = (event) => this.#press(event);
    this.#element.onkeydown = (event) => this.#key(event);
  }

  /** @param {Pair} size of a new page */
  lay(size) {
    this.#size = size;
    this.#element.style.setProperty("--shape", String(size[0] / size[1]));
    this.zoom(-Infinity);
  }

  /** @param {number} steps in or, if negative, out; the middle of the view stays */
  zoom(steps) {
    const [x, y] = this.#middle();
    this.#zoom = Math.min(Math.max(this.#zoom + steps, 0), ZOOMS.length - 1);
    this.#element.style.setProperty("--zoom", String(ZOOMS[this.#zoom]));
    this.#element.classList.toggle("zoomed", this.#zoom > 0);
    const [nowX, nowY] = this.#middle();
    const scale = this.#element.offsetWidth / this.#size[0];
    this.#stage.scrollBy((x - nowX) * scale, (y - nowY) * scale);
  }

  /** @returns {Rect} a place for a new hotspot, in the middle of the view */
  freshRect() {
    const [[x, y], [width, height]] = [this.#middle(), this.#size];
    const [across, down] = [width / 6, height / 24].map((half) => half / ZOOMS[this.#zoom]);
    return between([x - across, y - down], [x + across, y + down], this.#size);
  }

  /**
   * Boxes are kept from one call to the next, and with them the focus and any drag.
   * @param {Hotspot[]} hotspots
   * @param {number | null} chosen
   */
  show(hotspots, chosen) {
    this.#hotspots = hotspots;
    for (const box of this.#boxes.splice(hotspots.length)) box.remove();
    hotspots.forEach(({ rect, title }, place) => {
      const box = (this.#boxes[place] ??= this.#newBox());
      box.setAttribute("aria-label", `Hotspot: ${title || "new"}`);
      box.classList.toggle("chosen", place === chosen);
      this.#put(box, rect);
    });
  }

  /** @param {number} place */
  focus(place) {
    this.#boxes[place]?.focus();
  }

  #newBox() {
    const box = create("div", { className: "spot", tabIndex: 0 });
    box.setAttribute("role", "button");
    box.setAttribute("aria-describedby", "keys");
    for (const corner of ["nw", "ne", "sw", "se"]) {
      box.appendChild(create("i")).dataset.corner = corner;
    }
    return this.#element.appendChild(box);
  }

  /**
   * @param {HTMLElement} box
   * @param {Rect} rect
   */
  #put(box, [left, top, right, bottom]) {
    const [width, height] = this.#size;
    const shares = [top / height, 1 - right / width, 1 - bottom / height, left / width];
    box.style.inset = shares.map((share) => `${100 * share}%`).join(" ");
  }

  /**
   * @param {{clientX: number, clientY: number}} point
   * @returns {Pair}
   */
  #onPage({ clientX, clientY }) {
    const { left, top, width } = this.#element.getBoundingClientRect();
    const scale = this.#size[0] / (width || 1);
    return [(clientX - left) * scale, (clientY - top) * scale];
  }

  #middle() {
    const { left, top, width, height } = this.#stage.getBoundingClientRect();
    return this.#onPage({ clientX: left + width / 2, clientY: top + height / 2 });
  }

  /** @param {PointerEvent} press */
  #press(press) {
    if (!press.isPrimary || press.button !== 0) return;
    const [element, target] = [this.#element, /** @type {HTMLElement} */ (press.target)];
    const place = this.#boxes.findIndex((each) => each.contains(target));
    const [start, before] = [this.#onPage(press), this.#hotspots[place]?.rect];
    /** @type {HTMLElement | undefined} */
    let box = this.#boxes[place];
    /** @type {Rect | null} */
    let rect = null;
    element.setPointerCapture(press.pointerId);
    element.onpointermove = (move) => {
      const slip = Math.hypot(move.clientX - press.clientX, move.clientY - press.clientY);
      if (move.pointerId !== press.pointerId || (!rect && slip < SLOP)) return;
      const now = this.#onPage(move);
      /** @type {Pair} */
      const shift = [now[0] - start[0], now[1] - start[1]];
      const { corner } = target.dataset;
      if (!before) rect = between(start, now, this.#size);
      else if (corner) rect = resized(before, corner, shift, this.#size);
      else rect = moved(before, shift, this.#size);
      this.#put((box ??= this.#newBox()), rect);
    };
    // A cancelled press has become a scroll.
    element.onpointerup = element.onpointercancel = ({ type, pointerId }) => {
      if (pointerId !== press.pointerId) return;
      element.onpointermove = element.onpointerup = element.onpointercancel = null;
      if (before && box) this.#put(box, before);
      else box?.remove();
      if (type === "pointercancel") return;
      if (!rect) this.#watcher.chosen(before ? place : null);
      else if (before) this.#watcher.moved(place, rect, false);
      else this.#watcher.drawn(rect);
    };
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const place = this.#boxes.findIndex((box) => box === event.target);
    if (place < 0 || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) {
      const step = Math.max(...this.#size) * (event.shiftKey ? LONG_STEP : STEP);
      const shift = /** @type {Pair} */ (ARROWS[event.key].map((way) => way * step));
      const [{ rect }, size] = [this.#hotspots[place], this.#size];
      const next = event.altKey ? resized(rect, "se", shift, size) : moved(rect, shift, size);
      this.#watcher.moved(place, next, true);
    } else if (["Enter", " "].includes(event.key)) this.#watcher.chosen(place);
    else if (["Delete", "Backspace"].includes(event.key)) this.#watcher.deleted(place);
    else return;
    event.preventDefault();
  }
}
