/** Calibrating the pen, and showing the tip's place in the camera's picture. */

import { t } from "../../strings/translate.js";
import { cameraName, loadSetup, saveSetup, UNCALIBRATED } from "./pen-setup.js";

/** @import {PenResult} from "./protocol.js" */

/** How far an arrow key moves the tip, as a share of the picture: about two pixels. */
const NUDGE_SHARE = 0.003;
/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** The radius of the ring round the tip, in CSS pixels. It leaves the tip itself visible. */
const RING_RADIUS = 11;

export class Calibration {
  setup = UNCALIBRATED;
  /** Whether the tip is being held on one spot. */
  isTouching = false;
  isOpen = false;
  /** The next step, or the latest result, in words. */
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
    scanner.surface.addEventListener("click", (event) => this.#onTap(event));
    window.addEventListener("keydown", (event) => this.#onArrowKey(event));
    scanner.addLayer({ usesPose: false, draw: (context, scene) => this.#draw(context, scene) });
  }

  /** @param {boolean} open */
  setOpen(open) {
    this.isOpen = open;
    this.setTouching(false);
  }

  /** Load the setup of the camera in use, if the camera has changed. */
  syncWithCamera() {
    const camera = cameraName(this.#scanner);
    if (camera === this.#camera) return;
    [this.#camera, this.setup] = [camera, loadSetup(camera)];
    this.setTouching(false);
  }

  /**
   * Read a frame's result.
   * @param {PenResult} answer
   */
  onResult({ height, calibration }) {
    this.#height = height;
    if (!calibration || !this.isTouching) return;
    const { tip, contact, advice = "pen.keepTouching", views } = calibration;
    this.views = views;
    if (tip) this.updateSetup({ tip, contact }, t("pen.calibrated"));
    else this.#showAdvice(t(advice));
  }

  /**
   * Start or stop the step in which the tip is held on one spot.
   * @param {boolean} on
   */
  setTouching(on) {
    this.isTouching = on;
    this.views = 0;
    this.#showAdvice(on ? t("pen.keepTouching") : "");
  }

  reset() {
    this.updateSetup(UNCALIBRATED, t("pen.tipInMiddle"));
  }

  /** Take the last frame's height as that at which the tip touches. */
  measureContact() {
    if (this.#height) this.updateSetup({ contact: this.#height }, t("pen.heightKnown"));
    else this.#showAdvice(t("pen.noPage"));
  }

  /** @param {MouseEvent} event */
  #onTap({ clientX, clientY }) {
    if (!this.isOpen) return;
    const { frame, screenToFrame } = this.#scanner.scene;
    const { left, top } = this.#scanner.surface.getBoundingClientRect();
    const [x, y] = screenToFrame(clientX - left, clientY - top);
    if (x < 0 || y < 0 || x > frame.width || y > frame.height) return;
    // The height was measured at the old tip.
    const tapped = { ...UNCALIBRATED, tip: [x / frame.width, y / frame.height] };
    this.updateSetup(/** @type {typeof UNCALIBRATED} */ (tapped), t("pen.tipSet"));
  }

  /** @param {KeyboardEvent} event */
  #onArrowKey(event) {
    const step = ARROWS[event.key];
    // The scanner's own controls, in its shadow tree, keep their arrow keys.
    if (!step || !this.isOpen || event.composedPath()[0] !== event.target) return;
    event.preventDefault();
    const [x, y] = this.setup.tip;
    this.updateSetup(
      { tip: [x + NUDGE_SHARE * step[0], y + NUDGE_SHARE * step[1]] },
      t("pen.tipSet"),
    );
  }

  /**
   * Change the setup, store it, and show a message.
   * @param {Partial<import("./pen-setup.js").PenSetup>} change
   * @param {string} message
   */
  updateSetup(change, message) {
    this.setup = { ...this.setup, ...change };
    saveSetup(this.#camera, this.setup);
    this.isTouching = false;
    this.#showAdvice(message);
    this.#scanner.redraw();
  }

  /** @param {string} message */
  #showAdvice(message) {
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
    const crosshair = new Path2D();
    crosshair.arc(x, y, RING_RADIUS, 0, 2 * Math.PI);
    for (const [dx, dy] of /** @type {number[][]} */ (Object.values(ARROWS))) {
      crosshair.moveTo(x + 0.45 * RING_RADIUS * dx, y + 0.45 * RING_RADIUS * dy);
      crosshair.lineTo(x + 1.5 * RING_RADIUS * dx, y + 1.5 * RING_RADIUS * dy);
    }
    Object.assign(context, { lineWidth: 4.5, strokeStyle: "white" }).stroke(crosshair);
    Object.assign(context, { lineWidth: 2, strokeStyle: "#e11d48" }).stroke(crosshair);
  }
}
