/** Draws the outlines of found pages over the picture in which they were found. */

import { contextOf } from "../dom.js";

/** @import {Size} from "../engine/pixels.js" */
/** @typedef {{picture: Element, frame: Size, outlines: [number, number][][]}} Scene */

/** CSS pixels. The dark edge keeps the line visible on white paper. */
const LINE_WIDTH = 4;
const EDGE_WIDTH = 7;
const EDGE_COLOUR = "rgb(0 30 24 / 45%)";
/** Enough to show which side of the line is the page, and to read through. */
const TINT_OPACITY = 0.12;

/**
 * Where a frame lies in the box that shows it, centred.
 * @param {Size} frame
 * @param {Size} box
 * @param {string} objectFit
 */
function placeFrame(frame, box, objectFit) {
  const [across, down] = [box.width / frame.width, box.height / frame.height];
  const [least, most] = [Math.min(across, down), Math.max(across, down)];
  /** @type {Record<string, number | undefined>} "fill" has no single scale */
  const scales = { contain: least, cover: most, none: 1, "scale-down": Math.min(1, least) };
  const width = frame.width * (scales[objectFit] ?? across);
  const height = frame.height * (scales[objectFit] ?? down);
  return { left: (box.width - width) / 2, top: (box.height - height) / 2, width, height };
}

export class Overlay {
  #canvas;
  /** @type {Scene?} */
  #scene = null;

  /** @param {HTMLCanvasElement} canvas covers the same box as the picture */
  constructor(canvas) {
    this.#canvas = canvas;
    new ResizeObserver(() => this.#draw()).observe(canvas);
  }

  /** @param {Scene?} scene */
  show(scene) {
    if (!scene && !this.#scene) return;
    this.#scene = scene;
    this.#draw();
  }

  #draw() {
    const canvas = this.#canvas;
    const box = { width: canvas.clientWidth, height: canvas.clientHeight };
    const width = Math.round(box.width * devicePixelRatio);
    const height = Math.round(box.height * devicePixelRatio);
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    const context = contextOf(canvas);
    context.clearRect(0, 0, width, height);
    if (!this.#scene || !width || !height) return;

    const { picture, frame, outlines } = this.#scene;
    const place = placeFrame(frame, box, getComputedStyle(picture).objectFit);
    context.save();
    context.scale(width / box.width, height / box.height);
    context.translate(place.left, place.top);
    context.beginPath();
    context.rect(0, 0, place.width, place.height);
    context.clip();

    context.beginPath();
    const [across, down] = [place.width / frame.width, place.height / frame.height];
    for (const outline of outlines) {
      outline.forEach(([x, y], i) => context[i ? "lineTo" : "moveTo"](x * across, y * down));
      context.closePath();
    }
    const { color } = getComputedStyle(canvas);
    context.lineJoin = "round";
    Object.assign(context, { globalAlpha: TINT_OPACITY, fillStyle: color }).fill();
    context.globalAlpha = 1;
    Object.assign(context, { lineWidth: EDGE_WIDTH, strokeStyle: EDGE_COLOUR }).stroke();
    Object.assign(context, { lineWidth: LINE_WIDTH, strokeStyle: color }).stroke();
    context.restore();
  }
}
