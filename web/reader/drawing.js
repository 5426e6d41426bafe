/** Drawing on the paper with a finger. Each stroke is stored as it ends. */

import { create } from "../ui/dom.js";
import { colourPicker, defaultColour, NOT_SAVED } from "../marks/editor.js";
import { newMark } from "../marks/placing.js";
import { putMarks, removeMarks } from "../marks/store.js";
import { spotAt } from "./hits.js";
import { button } from "../ui/icons.js";
import { around, distance, nearestIn } from "../content/rects.js";

/**
 * @import {Point} from "../marks/format.js"
 * @import {Page} from "./pages.js"
 * @typedef {{page: Page, points: Point[], colour: string, width: number, id?: string}} Stroke
 */

/** CSS pixels: the line's width as it is drawn, and the least step between its points. */
const WIDTH = 3;
const STEP = 1.5;

export class Drawing {
  title = "Draw on the page";
  bare = true;
  #reader;
  #colour = defaultColour("ink");
  /** @type {Set<Stroke>} those that are not yet among their page's marks */
  #wet = new Set();
  /** @type {Stroke[]} */
  #stored = [];
  #undo = button("Undo", "undo", () => this.#takeBack());

  /** @param {import("./reader.js").Reader} reader */
  constructor(reader) {
    this.#reader = reader;
    const colours = colourPicker("ink", this.#colour, (colour) => (this.#colour = colour));
    this.#undo.disabled = true;
    this.body = [create("div", { className: "row spread" }, colours, this.#undo)];
  }

  /**
   * @param {import("../content/paint.js").Brush} brush
   * @param {Page} page
   */
  paint(brush, page) {
    for (const { points, colour, width, page: own } of this.#wet) {
      if (own === page) brush.line(points, around(points), colour, width);
    }
  }

  update() {
    for (const stroke of this.#wet) {
      if (stroke.page.marks.some(({ id }) => id === stroke.id)) this.#wet.delete(stroke);
    }
  }

  /**
   * @param {Point} point
   * @returns {import("./gestures.js").Press}
   */
  press(point) {
    const { pages, scanner } = this.#reader;
    const spot = spotAt(pages.inView, point);
    if (!spot) return {};
    const { page, pixel } = spot;
    /** @param {Point} place */
    const onPaper = (place) => nearestIn([0, 0, ...page.sheet.size], place);
    const points = [onPaper(spot.point)];
    const stroke = { page, points, colour: this.#colour, width: WIDTH * pixel };
    this.#wet.add(stroke);
    /** @param {Point} to */
    const move = (to) => {
      const next = page.shown && onPaper(page.shown.toPage(...to));
      if (next && distance(next, points[points.length - 1]) >= STEP * pixel) points.push(next);
      scanner.redraw();
    };
    const cancel = () => this.#wet.delete(stroke) && scanner.redraw();
    return { now: { move, cancel, end: () => this.#store(stroke) } };
  }

  /** @param {Stroke} stroke */
  async #store(stroke) {
    const { page, points, colour, width } = stroke;
    try {
      const mark = await newMark(page.sheet, { kind: "ink", points, colour, width });
      stroke.id = mark.id;
      await putMarks(mark);
      this.#stored.push(stroke);
      this.#undo.disabled = false;
    } catch {
      this.#reader.panel.say(NOT_SAVED);
    }
  }

  #takeBack() {
    const stroke = this.#stored.pop();
    this.#undo.disabled = !this.#stored.length;
    if (!stroke?.id) return;
    this.#wet.delete(stroke);
    removeMarks(stroke.id).catch(() => this.#reader.panel.say(NOT_SAVED));
  }
}
