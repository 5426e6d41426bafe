/**
 * The demo's pen. A simulated camera follows the pointer over a sample page, and the engine gets
 * its pixels and nothing else.
 */

import { loadTexture } from "../../desk/desk.js";
import { RADIANS } from "../../desk/pose.js";
import { render } from "../../desk/render.js";
import { contextOf } from "../../ui/dom.js";

/** @typedef {{x: number, y: number, down: boolean}} Spot in page heights, from the page's middle */

const FRAME = { width: 640, height: 480 };
/** A hand's lean, and about eight lines in view. */
const HOLD = { turn: -8, tilt: 14, zoom: 5.5 };
/** Page heights a frame, about 3 mm: a mouse is quicker than any hand, so the pen trails it. */
const LONGEST_STEP = 0.014;
/** Page heights: closer spots are not worth a frame each. */
const SHORTEST_STEP = 0.004;
/** Time between frames of a pen at rest. */
const RESTING_MS = 150;

/** @type {(a: Spot, b: Spot) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export class Practice {
  /** @type {Spot} */
  #at = { x: 0, y: 0, down: false };
  /** @type {Spot[]} where the pointer has been, and the pen has not */
  #path = [];
  #wake = () => {};

  /**
   * @param {HTMLElement} area holds the view of the page
   * @param {import("./page-view.jsx").Paper} paper
   */
  constructor(area, paper) {
    /** @param {PointerEvent} event */
    const follow = (event) => {
      const onButton = event.target instanceof Element && event.target.closest("button");
      if (!paper.sheet || onButton) return;
      if (event.type === "pointerdown") area.setPointerCapture(event.pointerId);
      const [[x, y], [width, height]] = [paper.placeOf(event), paper.sheet.size];
      this.#head({ x: (x - width / 2) / height, y: y / height - 0.5, down: event.buttons === 1 });
    };
    area.onpointerdown = area.onpointermove = area.onpointerup = follow;
    area.onpointercancel = () => this.#head({ ...(this.#path.at(-1) ?? this.#at), down: false });
  }

  /** Whether the pen is down in the latest frame. */
  get isDown() {
    return this.#at.down;
  }

  /** @param {import("../../site.js").SamplePage} page */
  async open({ image }) {
    const texture = await loadTexture(image);
    const canvas = Object.assign(document.createElement("canvas"), FRAME);
    const pixels = new ImageData(FRAME.width, FRAME.height);
    const next = async () => {
      await new Promise((resolve) => {
        this.#wake = () => requestAnimationFrame(resolve);
        setTimeout(this.#wake, this.#path.length ? 0 : RESTING_MS);
      });
      this.#advance();
      const [sin, cos] = [Math.sin(HOLD.turn * RADIANS), Math.cos(HOLD.turn * RADIANS)];
      const { x, y } = this.#at;
      render(pixels, texture, { ...HOLD, x: y * sin - x * cos, y: -x * sin - y * cos });
      contextOf(canvas, { alpha: false, willReadFrequently: true }).putImageData(pixels, 0, 0);
      return createImageBitmap(canvas);
    };
    return { element: canvas, nextFrame: next, close() {} };
  }

  /** @param {Spot} spot */
  #head(spot) {
    const [before, last] = [this.#path.at(-2) ?? this.#at, this.#path.at(-1)];
    // Through the air the pen goes straight to the latest spot, and it comes down only once there.
    const isDetour = last && last.down === spot.down && before.down === spot.down;
    if (isDetour && (!spot.down || distance(before, last) < SHORTEST_STEP)) this.#path.pop();
    if (spot.down && !(last ?? this.#at).down) this.#path.push({ ...spot, down: false });
    this.#path.push(spot);
    this.#wake();
  }

  #advance() {
    const [goal] = this.#path;
    if (!goal) return;
    const { x, y } = this.#at;
    const share = goal.down ? Math.min(1, LONGEST_STEP / distance(this.#at, goal)) : 1;
    this.#at = { x: x + share * (goal.x - x), y: y + share * (goal.y - y), down: goal.down };
    if (share === 1) this.#path.shift();
  }
}
