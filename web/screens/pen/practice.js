/**
 * The demo's pen. A simulated camera follows the pointer over a sample page, and the engine gets
 * only its pixels.
 */

import { loadTexture } from "../../desk/desk.js";
import { RADIANS_PER_DEGREE } from "../../desk/pose.js";
import { renderDesk } from "../../desk/render.js";
import { contextOf } from "../../ui/dom.js";

/** @typedef {{x: number, y: number, down: boolean}} PenPosition
 * in page heights, from the page's middle */

const FRAME = { width: 640, height: 480 };
/** The camera's pose: a hand's lean, and about eight lines in view. */
const CAMERA_POSE = { turn: -8, tilt: 14, zoom: 5.5 };
/** Page heights a frame, about 3 mm: a mouse is quicker than any hand, so the pen trails it. */
const MAX_STEP = 0.014;
/** Page heights: closer positions are not worth a frame each. */
const MIN_STEP = 0.004;
/** Time between frames of a pen at rest. */
const IDLE_FRAME_MS = 150;

/** @type {(a: PenPosition, b: PenPosition) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export class SimulatedPen {
  /** @type {PenPosition} */
  #position = { x: 0, y: 0, down: false };
  /** @type {PenPosition[]} where the pointer has been, and the pen has not */
  #path = [];
  #wake = () => {};

  /**
   * @param {HTMLElement} area holds the view of the page
   * @param {import("./page-view.jsx").PageView} view
   */
  constructor(area, view) {
    /** @param {PointerEvent} event */
    const onPointer = (event) => {
      const onButton = event.target instanceof Element && event.target.closest("button");
      if (!view.content || onButton) return;
      if (event.type === "pointerdown") area.setPointerCapture(event.pointerId);
      const [[x, y], [width, height]] = [view.eventToPage(event), view.content.size];
      this.#extendPath({
        x: (x - width / 2) / height,
        y: y / height - 0.5,
        down: event.buttons === 1,
      });
    };
    area.onpointerdown = area.onpointermove = area.onpointerup = onPointer;
    area.onpointercancel = () =>
      this.#extendPath({ ...(this.#path.at(-1) ?? this.#position), down: false });
  }

  /** Whether the pen is down in the latest frame. */
  get isDown() {
    return this.#position.down;
  }

  /**
   * Load a sample page, and return the source of frames.
   * @param {import("../../site.js").SamplePage} page
   */
  async open({ image }) {
    const texture = await loadTexture(image);
    const canvas = Object.assign(document.createElement("canvas"), FRAME);
    const pixels = new ImageData(FRAME.width, FRAME.height);
    const nextFrame = async () => {
      await new Promise((resolve) => {
        this.#wake = () => requestAnimationFrame(resolve);
        setTimeout(this.#wake, this.#path.length ? 0 : IDLE_FRAME_MS);
      });
      this.#advance();
      const [sin, cos] = [
        Math.sin(CAMERA_POSE.turn * RADIANS_PER_DEGREE),
        Math.cos(CAMERA_POSE.turn * RADIANS_PER_DEGREE),
      ];
      const { x, y } = this.#position;
      renderDesk(pixels, texture, { ...CAMERA_POSE, x: y * sin - x * cos, y: -x * sin - y * cos });
      contextOf(canvas, { alpha: false, willReadFrequently: true }).putImageData(pixels, 0, 0);
      return createImageBitmap(canvas);
    };
    return { element: canvas, nextFrame, close() {} };
  }

  /**
   * Add a position of the pointer to the pen's path.
   * @param {PenPosition} position
   */
  #extendPath(position) {
    const [before, last] = [this.#path.at(-2) ?? this.#position, this.#path.at(-1)];
    // Through the air the pen goes straight to the latest position, and comes down only there.
    const isDetour = last && last.down === position.down && before.down === position.down;
    if (isDetour && (!position.down || distance(before, last) < MIN_STEP)) this.#path.pop();
    if (position.down && !(last ?? this.#position).down) {
      this.#path.push({ ...position, down: false });
    }
    this.#path.push(position);
    this.#wake();
  }

  /** Move the pen along its path by one frame. */
  #advance() {
    const [target] = this.#path;
    if (!target) return;
    const { x, y } = this.#position;
    const share = target.down ? Math.min(1, MAX_STEP / distance(this.#position, target)) : 1;
    this.#position = {
      x: x + share * (target.x - x),
      y: y + share * (target.y - y),
      down: target.down,
    };
    if (share === 1) this.#path.shift();
  }
}
