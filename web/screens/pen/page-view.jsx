/** The view of the page. A pack has no pixels, so it is drawn from its words, or else its blobs. */

import { render } from "preact";
import { svgRect, markShapes, svgPath } from "../../marks/shapes.jsx";
import { select } from "../../ui/dom.js";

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

/** @param {Word} word */
function wordShape({ text, rect }) {
  const box = svgRect(rect);
  // Which way sideways or vertical print runs is not recorded.
  if (text.length > 3 && box.height > 1.5 * box.width) return <rect {...box} />;
  const type = { y: box.y + BASELINE * box.height, "font-size": TYPE_SIZE * box.height };
  return (
    <text
      x={box.x}
      {...type}
      direction="ltr"
      textLength={box.width}
      lengthAdjust="spacingAndGlyphs"
    >
      {text}
    </text>
  );
}

/** @param {PageContent} sheet */
function printShapes({ size: [width, height], text: { words }, points }) {
  const dots = words.length ? "" : points.map((point) => svgPath([point])).join("");
  return (
    <>
      <rect class="sheet" width={width} height={height} />
      {words.map(wordShape)}
      <path class="blobs" d={dots} stroke-width={BLOB_SIZE * width} />
    </>
  );
}

export class Paper {
  /** @type {PageContent | null} */
  sheet = null;
  /** Whether the page is enlarged about the tip. */
  #isClose = false;
  #svg;
  /** The growing stroke and the tip change with every frame, so they are set by hand. */
  #growing;
  #tip;
  /** @type {Point} the place on the page in the middle of the view */
  #centre = [0, 0];
  /** @type {Point | null} */
  #position = null;

  /** @param {SVGSVGElement} svg */
  constructor(svg) {
    this.#svg = svg;
    this.#growing = select(svg, ".growing", SVGElement);
    this.#tip = select(svg, ".tip", SVGElement);
    new ResizeObserver(() => this.#frame()).observe(svg);
  }

  /** @param {PageContent} sheet */
  showSheet(sheet) {
    this.sheet = sheet;
    const [width, height] = sheet.size;
    render(printShapes(sheet), select(this.#svg, ".print", SVGElement));
    this.#centre = [width / 2, height / 2];
    this.showMarks([]);
    this.#frame();
  }

  /** @param {import("../../marks/shapes.jsx").Drawable[]} marks */
  showMarks(marks) {
    render(marks.map(markShapes), select(this.#svg, ".marks", SVGElement));
  }

  /** @param {import("./ink.js").Stroke | null} stroke */
  showGrowing(stroke) {
    this.#growing.setAttribute("d", svgPath(stroke?.points ?? []));
    this.#growing.setAttribute("stroke", stroke?.colour ?? "none");
    this.#growing.setAttribute("stroke-width", String(stroke?.width ?? 0));
  }

  /**
   * @param {Point | null} position
   * @param {boolean} follow whether to move the page when the tip nears the view's edge
   */
  showTip(position, follow) {
    this.#tip.setAttribute("d", svgPath(position ? [position] : []));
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
