/** The view of the page. A pack has no pixels, so it is drawn from its words, or else its blobs. */

import { render } from "preact";
import { markShapes, svgPath, svgRect } from "../../marks/shapes.jsx";
import { select } from "../../ui/dom.js";

/**
 * The share of the page's width that the enlarged view shows. Handwriting is then about life size.
 */
const ENLARGED_SHARE = 0.45;
/** The page scrolls when the tip comes within this share of the view from its edge. */
const SCROLL_EDGE = 0.12;
/** The margin round the page, as a share of its width. */
const MARGIN = 0.02;
/** The size of type that fills a word's box, and its baseline, as shares of the box's height. */
const TYPE_SIZE = 0.9;
const BASELINE = 0.78;
/** A point's diameter, as a share of the page's width. */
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

export class PageView {
  /** @type {PageContent | null} */
  content = null;
  /** Whether the page is enlarged about the tip. */
  #isEnlarged = false;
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
    new ResizeObserver(() => this.#updateViewBox()).observe(svg);
  }

  /** @param {PageContent} content */
  showPage(content) {
    this.content = content;
    const [width, height] = content.size;
    render(printShapes(content), select(this.#svg, ".print", SVGElement));
    this.#centre = [width / 2, height / 2];
    this.showMarks([]);
    this.#updateViewBox();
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
    const reach = this.#viewSize().map((side) => (0.5 - SCROLL_EDGE) * side);
    if (follow && position.some((at, axis) => Math.abs(at - this.#centre[axis]) > reach[axis])) {
      this.#centre = position;
      this.#updateViewBox();
    }
  }

  /** @param {boolean} isEnlarged */
  setEnlarged(isEnlarged) {
    this.#isEnlarged = isEnlarged;
    this.#centre = this.#position ?? this.#centre;
    this.#updateViewBox();
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point} the place on the page under it
   */
  eventToPage({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      this.#svg.getScreenCTM()?.inverse(),
    );
    return [x, y];
  }

  /** Return the view's width and height, in the page's unit. */
  #viewSize() {
    const [width, height] = this.content?.size ?? [1, 1];
    const aspect = this.#svg.clientHeight / this.#svg.clientWidth || 1;
    const wholeWidth =
      Math.max(width, height / aspect) + (2 * MARGIN * width) / Math.min(aspect, 1);
    const across = this.#isEnlarged ? (ENLARGED_SHARE * width) / Math.min(aspect, 1) : wholeWidth;
    return [across, across * aspect];
  }

  /** Set the SVG's `viewBox` from the zoom and the centre. */
  #updateViewBox() {
    if (!this.content) return;
    const { size } = this.content;
    const viewSize = this.#viewSize();
    const corner = viewSize.map((side, axis) => {
      // No further than shows the page's edge; a page that fits is in the middle.
      const slack = Math.max(0, (size[axis] - side) / 2 + MARGIN * size[0]);
      const shift = Math.min(Math.max(this.#centre[axis] - size[axis] / 2, -slack), slack);
      return (size[axis] - side) / 2 + shift;
    });
    const box = [...corner, ...viewSize].join(" ");
    if (box !== this.#svg.getAttribute("viewBox")) this.#svg.setAttribute("viewBox", box);
  }
}
