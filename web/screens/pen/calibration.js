/** Calibrating the pen, and showing the tip's place in the camera's picture. */

import { t } from "../../strings/translate.js";
import { cameraName, recall, remember, UNCALIBRATED } from "./pen-setup.js";

/** @import {PenAnswer} from "./protocol.js" */

/** Shares of the picture for each press of an arrow key: about two pixels. */
const NUDGE = 0.003;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** CSS pixels: the ring about the tip leaves the tip itself in sight. */
const RING = 11;

export class Calibration {
  setup = UNCALIBRATED;
  /** Whether the tip is being held on one spot. */
  isTouching = false;
  isOpen = false;
  /** What to do next, or what has just been learnt. */
  advice = "";
  /** How many angles have been seen while the tip is held. */
  views = 0;
  #scanner;
  #onChange;
  #camera = "";
  /** @type {number | null} in the last frame */
  #height = null;

  /**
   * @param {Scanner} scanner
   * @param {() => void} onChange called when a public field may have changed
   */
  constructor(scanner, onChange) {
    this.#scanner = scanner;
    this.#onChange = onChange;
    scanner.surface.addEventListener("click", (event) => this.#tap(event));
    window.addEventListener("keydown", (event) => this.#nudge(event));
    scanner.addLayer({ usesPose: false, draw: (context, scene) => this.#draw(context, scene) });
  }

  /** @param {boolean} open */
  toggle(open) {
    this.isOpen = open;
    this.touch(false);
  }

  /** Take up the setup of the camera in use, if that is another. */
  followCamera() {
    const camera = cameraName(this.#scanner);
    if (camera === this.#camera) return;
    [this.#camera, this.setup] = [camera, recall(camera)];
    this.touch(false);
  }

  /** @param {PenAnswer} answer */
  take({ height, calibration }) {
    this.#height = height;
    if (!calibration || !this.isTouching) return;
    const { tip, contact, advice = "pen.keepTouching", views } = calibration;
    this.views = views;
    if (tip) this.set({ tip, contact }, t("pen.calibrated"));
    else this.#show(t(advice));
  }

  /** @param {boolean} on */
  touch(on) {
    this.isTouching = on;
    this.views = 0;
    this.#show(on ? t("pen.keepTouching") : "");
  }

  reset() {
    this.set(UNCALIBRATED, t("pen.tipInMiddle"));
  }

  measure() {
    if (this.#height) this.set({ contact: this.#height }, t("pen.heightKnown"));
    else this.#show(t("pen.noPage"));
  }

  /** @param {MouseEvent} event */
  #tap({ clientX, clientY }) {
    if (!this.isOpen) return;
    const { frame, screenToFrame } = this.#scanner.scene;
    const { left, top } = this.#scanner.surface.getBoundingClientRect();
    const [x, y] = screenToFrame(clientX - left, clientY - top);
    if (x < 0 || y < 0 || x > frame.width || y > frame.height) return;
    // The height was measured at the old tip.
    const tapped = { ...UNCALIBRATED, tip: [x / frame.width, y / frame.height] };
    this.set(/** @type {typeof UNCALIBRATED} */ (tapped), t("pen.tipSet"));
  }

  /** @param {KeyboardEvent} event */
  #nudge(event) {
    const step = ARROWS[event.key];
    // The scanner's own controls, in its shadow tree, keep their arrow keys.
    if (!step || !this.isOpen || event.composedPath()[0] !== event.target) return;
    event.preventDefault();
    const [x, y] = this.setup.tip;
    this.set({ tip: [x + NUDGE * step[0], y + NUDGE * step[1]] }, t("pen.tipSet"));
  }

  /**
   * @param {Partial<import("./pen-setup.js").Setup>} change
   * @param {string} message
   */
  set(change, message) {
    this.setup = { ...this.setup, ...change };
    remember(this.#camera, this.setup);
    this.isTouching = false;
    this.#show(message);
    this.#scanner.redraw();
  }

  /** @param {string} message */
  #show(message) {
    this.advice = message;
    this.#onChange();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Scene} scene
   */
  #draw(context, { result, frame, frameToScreen }) {
    if (!result) return;
    const [x, y] = frameToScreen(this.setup.tip[0] * frame.width, this.setup.tip[1] * frame.height);
    const sight = new Path2D();
    sight.arc(x, y, RING, 0, 2 * Math.PI);
    for (const [dx, dy] of /** @type {number[][]} */ (Object.values(ARROWS))) {
      sight.moveTo(x + 0.45 * RING * dx, y + 0.45 * RING * dy);
      sight.lineTo(x + 1.5 * RING * dx, y + 1.5 * RING * dy);
    }
    Object.assign(context, { lineWidth: 4.5, strokeStyle: "white" }).stroke(sight);
    Object.assign(context, { lineWidth: 2, strokeStyle: "#e11d48" }).stroke(sight);
  }
}
