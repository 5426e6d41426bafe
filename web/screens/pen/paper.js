/** The view of the page. A pack has no pixels, so it is drawn from its words, or else its blobs. */

/**
 * @import {Mark, Point, Rect} from "../../marks/format.js"
 * @import {Sheet} from "../../content/sheet.js"
 * @typedef {Pick<Mark, "colour" | "width" | "points" | "rects"> & {kind?: Mark["kind"]}} Drawable
 */

/** Of the page's width, in view when it is enlarged: handwriting is then about life size. */
const CLOSE_SHARE = 0.45;
/** Of the view, on each side: when the tip comes this near the edge, the page moves. */
const EDGE = 0.12;
/** Of the page's width: the desk that shows around it. */
const MARGIN = 0.02;
/** Of a word's box: the size of type that fills it, and the height of its baseline. */
const TYPE_SIZE = 0.9;
const BASELINE = 0.78;
/** Of the page's width. */
const BLOB_SIZE = 0.007;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} [attributes]
 */
function shape(tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {Rect} rect */
const boxOf = ([x, y, right, bottom]) => ({ x, y, width: right - x, height: bottom - y });

/** @param {Point[]} points one alone makes a dot */
const pathOf = (points) => (points.length ? `M${points.join("L")}h0` : "");

/** @param {import("../../content/text.js").Word} word */
function wordShape({ text, rect }) {
  const box = boxOf(rect);
  // Which way sideways or vertical print runs is not recorded.
  if (text.length > 3 && box.height > 1.5 * box.width) return shape("rect", box);
  const word = shape("text", {
    x: box.x,
    y: box.y + BASELINE * box.height,
    "font-size": TYPE_SIZE * box.height,
    textLength: box.width,
    lengthAdjust: "spacingAndGlyphs",
  });
  word.textContent = text;
  return word;
}

/** @param {Drawable} mark */
function markShapes({ kind = "ink", colour, width = 1, points = [], rects = [] }) {
  if (kind === "ink") {
    const d = pathOf(points);
    return [shape("path", { class: kind, d, stroke: colour, "stroke-width": width })];
  }
  return rects.map(([left, top, right, bottom]) => {
    const from = kind === "underline" ? bottom - (bottom - top) / 12 : top;
    return shape("rect", { class: kind, fill: colour, ...boxOf([left, from, right, bottom]) });
  });
}

export class Paper {
  /** @type {Sheet | null} */
  sheet = null;
  /** Whether the page is enlarged about the tip. */
  #isClose = false;
  #svg;
  #print = shape("g", { class: "print" });
  #marks = shape("g", { class: "marks" });
  #growing = shape("path", { class: "ink growing" });
  #tip = shape("path", { class: "tip" });
  /** @type {Point} the place on the page in the middle of the view */
  #centre = [0, 0];
  /** @type {Point | null} */
  #position = null;

  /** @param {SVGSVGElement} svg */
  constructor(svg) {
    this.#svg = svg;
    svg.append(this.#print, this.#marks, this.#growing, this.#tip);
    new ResizeObserver(() => this.#frame()).observe(svg);
  }

  /** @param {Sheet} sheet */
  showSheet(sheet) {
    this.sheet = sheet;
    const [width, height] = sheet.size;
    this.#print.replaceChildren(shape("rect", { class: "sheet", width, height }));
    for (const word of sheet.text.words) this.#print.append(wordShape(word));
    if (!sheet.text.words.length) {
      const d = sheet.points.map((point) => pathOf([point])).join("");
      this.#print.append(shape("path", { class: "blobs", d, "stroke-width": BLOB_SIZE * width }));
    }
    this.#centre = [width / 2, height / 2];
    this.showMarks([]);
    this.#frame();
  }

  /** @param {Drawable[]} marks */
  showMarks(marks) {
    this.#marks.replaceChildren();
    for (const element of marks.flatMap(markShapes)) this.#marks.append(element);
  }

  /** @param {import("./ink.js").Stroke | null} stroke */
  showGrowing(stroke) {
    this.#growing.setAttribute("d", pathOf(stroke?.points ?? []));
    this.#growing.setAttribute("stroke", stroke?.colour ?? "none");
    this.#growing.setAttribute("stroke-width", String(stroke?.width ?? 0));
  }

  /**
   * @param {Point | null} position
   * @param {boolean} follow whether to move the page when the tip nears the view's edge
   */
  showTip(position, follow) {
    this.#tip.setAttribute("d", pathOf(position ? [position] : []));
    if (!position) return;
    this.#position = position;
    const reach = this.#span().map((side) => (0.5 - EDGE) * side);
    if (follow && position.some((at, axis) => Math.abs(at - this.#centre[axis]) > reach[axis])) {
      this.#centre = position;
      this.#frame();
    }
  }

  /** @param {boolean} close */
  enlarge(close) {
    this.#isClose = close;
    this.#centre = this.#position ?? this.#centre;
    this.#frame();
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point} the place on the page under it
   */
  placeOf({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      this.#svg.getScreenCTM()?.inverse(),
    );
    return [x, y];
  }

  /** The view's width and height, in the page's unit. */
  #span() {
    const [width, height] = this.sheet?.size ?? [1, 1];
    const shape = this.#svg.clientHeight / this.#svg.clientWidth || 1;
    const whole = Math.max(width, height / shape) + (2 * MARGIN * width) / Math.min(shape, 1);
    const across = this.#isClose ? (CLOSE_SHARE * width) / Math.min(shape, 1) : whole;
    return [across, across * shape];
  }

  #frame() {
    if (!this.sheet) return;
    const { size } = this.sheet;
    const span = this.#span();
    const corner = span.map((side, axis) => {
      // No further than shows the page's edge; a page that fits is in the middle.
      const slack = Math.max(0, (size[axis] - side) / 2 + MARGIN * size[0]);
      const shift = Math.min(Math.max(this.#centre[axis] - size[axis] / 2, -slack), slack);
      return (size[axis] - side) / 2 + shift;
    });
    const box = [...corner, ...span].join(" ");
    if (box !== this.#svg.getAttribute("viewBox")) this.#svg.setAttribute("viewBox", box);
  }
}
