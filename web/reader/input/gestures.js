/**
 * Recognises taps, long presses and drags on the picture. Unhandled events pass on to the picture.
 */

import { distance } from "../../content/rects.js";

/**
 * @typedef {{move(point: Point): void, end(): void, cancel?(): void}} Drag
 *
 * @typedef {object} Press the handlers for each gesture that a new touch may turn out to be
 * @property {() => void} [tap]
 * @property {() => void} [longTap]
 * @property {() => Drag} [drag] called when the finger moves
 * @property {() => Drag} [hold] called when it has stayed still for `HOLD_MS`
 * @property {Drag} [immediateDrag] starts as soon as it touches
 *
 * @typedef {object} Finger
 * @property {number} id
 * @property {Point} start
 * @property {number} time when it touched
 * @property {Press} handlers
 * @property {Drag} [drag]
 * @property {number} timer for the hold
 */

/** CSS pixels that a finger may move during a tap. */
export const TAP_SLOP = 8;
/** A little less than phones wait before they open their own menus. */
const HOLD_MS = 450;

/**
 * @param {Scanner} scanner
 * @param {(point: Point) => Press} interpretPress called when a finger touches
 */
export function watchGestures(scanner, interpretPress) {
  const { surface } = scanner;
  /** @type {Finger?} */
  let finger = null;
  /** @type {(() => void) | undefined} */
  let tap;
  let dragged = false;

  /** @param {MouseEvent} event @returns {Point} */
  function eventPoint({ clientX, clientY }) {
    const { left, top, width } = surface.getBoundingClientRect();
    const zoom = scanner.scene.width / width;
    return [(clientX - left) * zoom, (clientY - top) * zoom];
  }

  function releaseFinger() {
    const last = finger;
    clearTimeout(last?.timer);
    finger = null;
    return last;
  }

  /** @param {PointerEvent} event */
  function onPointerDown(event) {
    // A second finger means a pinch.
    releaseFinger()?.drag?.cancel?.();
    [tap, dragged] = [undefined, false];
    if (!event.isPrimary || event.button !== 0) return;
    const start = eventPoint(event);
    const handlers = interpretPress(start);
    const timer = window.setTimeout(() => finger && (finger.drag ??= handlers.hold?.()), HOLD_MS);
    finger = {
      id: event.pointerId,
      start,
      time: event.timeStamp,
      handlers,
      drag: handlers.immediateDrag,
      timer,
    };
    /** @type {Element} */ (event.target).setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  function onPointerMove(event) {
    if (finger?.id !== event.pointerId) return;
    const point = eventPoint(event);
    if (!finger.drag && distance(point, finger.start) > TAP_SLOP) {
      clearTimeout(finger.timer);
      finger.drag = finger.handlers.drag?.();
      if (!finger.drag) return void releaseFinger();
    }
    if (!finger.drag) return;
    event.stopPropagation();
    finger.drag.move(point);
  }

  /** @param {PointerEvent} event */
  function onPointerUp(event) {
    if (finger?.id !== event.pointerId) return;
    const { drag, handlers, time } = finger;
    releaseFinger();
    const lifted = event.type === "pointerup";
    const longTap = event.timeStamp - time >= HOLD_MS ? handlers.longTap : undefined;
    dragged = Boolean(drag ?? longTap);
    if (drag) drag.end();
    else if (lifted && longTap) longTap();
    else if (lifted) tap = handlers.tap;
  }

  const capture = { capture: true };
  surface.addEventListener("pointerdown", onPointerDown, capture);
  surface.addEventListener("pointermove", onPointerMove, capture);
  surface.addEventListener("pointerup", onPointerUp, capture);
  surface.addEventListener("pointercancel", onPointerUp, capture);
  // Act on the click. A card opened on `pointerup` would receive it, and might follow a link.
  surface.addEventListener("click", () => {
    tap?.();
    tap = undefined;
  });
  // Otherwise the browser treats a quick stroke as a fling, and the next tap only stops that.
  const preventFling = (/** @type {TouchEvent} */ event) => {
    if ((finger?.drag || dragged) && event.cancelable) event.preventDefault();
  };
  surface.addEventListener("touchmove", preventFling, { passive: false });
  surface.addEventListener("touchend", preventFling);
  surface.addEventListener("contextmenu", (event) => finger && event.preventDefault());
}
