/** Pointer, touch, wheel and keys, turned into moves of the page on the desk. */

import { frameToDesk, RADIANS_PER_DEGREE } from "./pose.js";

/** @import {Desk} from "./desk.js" */
/** @typedef {{x: number, y: number}} Offset CSS pixels from the canvas's corner */

/** Degrees of turn or tilt for each CSS pixel of a drag with Shift. */
const DEGREES_PER_PIXEL = 0.3;
/** Pixels of scrolling that double the zoom. */
const WHEEL_DOUBLING = 500;

/** @type {Record<string, [keyof import("./pose.js").Pose, number] | undefined>} */
const KEY_MOVES = {
  arrowleft: ["x", -0.04],
  arrowright: ["x", 0.04],
  arrowup: ["y", -0.04],
  arrowdown: ["y", 0.04],
  q: ["turn", -5],
  e: ["turn", 5],
  w: ["tilt", 4],
  s: ["tilt", -4],
  "+": ["zoom", 0.1],
  "=": ["zoom", 0.1],
  "-": ["zoom", -0.1],
};

/**
 * Move the page so that the point under `from` comes under `to`, turning and zooming about it.
 * @param {Desk} desk
 * @param {Offset} from
 * @param {Offset} to
 * @param {number} [turn] in radians
 * @param {number} [zoomFactor]
 */
function dragPage(desk, from, to, turn = 0, zoomFactor = 1) {
  const box = desk.canvas.getBoundingClientRect();
  const before = desk.pose;
  const grabbed = frameToDesk(before, box, from);
  desk.move({ turn: before.turn + turn / RADIANS_PER_DEGREE, zoom: before.zoom * zoomFactor });
  const target = frameToDesk(desk.pose, box, to);
  const [x, y] = [before.x - grabbed.x, before.y - grabbed.y];
  const [sin, cos] = [Math.sin(turn), Math.cos(turn)];
  desk.move({ x: target.x + x * cos - y * sin, y: target.y + x * sin + y * cos });
}

/**
 * Apply the move of one of two fingers. The paper stays under the other.
 * @param {Desk} desk
 * @param {Offset} pivot
 * @param {Offset} from
 * @param {Offset} to
 */
function pinch(desk, pivot, from, to) {
  const [before, after] = [from, to].map(({ x, y }) => ({
    angle: Math.atan2(y - pivot.y, x - pivot.x),
    length: Math.max(1, Math.hypot(x - pivot.x, y - pivot.y)),
  }));
  dragPage(desk, pivot, pivot, after.angle - before.angle, after.length / before.length);
}

/** @param {Desk} desk */
export function attachGestures(desk) {
  const { canvas } = desk;
  /** @type {Map<number, Offset>} */
  const pointers = new Map();
  /** @param {MouseEvent} event */
  const offsetOf = (event) => ({ x: event.offsetX, y: event.offsetY });

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, offsetOf(event));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointermove = (event) => {
    const [from, to] = [pointers.get(event.pointerId), offsetOf(event)];
    if (!from) return;
    pointers.set(event.pointerId, to);
    const other = [...pointers.values()].find((point) => point !== to);
    if (other) return pinch(desk, other, from, to);
    if (!event.shiftKey) return dragPage(desk, from, to);
    desk.move({
      turn: desk.pose.turn + (to.x - from.x) * DEGREES_PER_PIXEL,
      tilt: desk.pose.tilt - (to.y - from.y) * DEGREES_PER_PIXEL,
    });
  };
  // Left to the browser, a quick drag is a fling, and the next tap would only stop that.
  canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  canvas.onwheel = (event) => {
    event.preventDefault();
    dragPage(desk, offsetOf(event), offsetOf(event), 0, 2 ** (-event.deltaY / WHEEL_DOUBLING));
  };
  canvas.onkeydown = (event) => {
    const key = KEY_MOVES[event.key.toLowerCase()];
    if (!key || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    desk.move({ [key[0]]: desk.pose[key[0]] + key[1] });
  };
}
