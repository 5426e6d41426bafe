/** Taps, holds and drags on the picture. What the reader does not use goes on to the picture. */

import { distance } from "../../content/rects.js";

/**
 * @typedef {{move(point: Point): void, end(): void, cancel?(): void}} Drag
 *
 * @typedef {object} Press what a finger that has just landed could turn out to mean
 * @property {() => void} [tap]
 * @property {() => void} [longTap]
 * @property {() => Drag} [drag] called when it moves
 * @property {() => Drag} [hold] called when it has rested
 * @property {Drag} [immediateDrag] takes it at once
 *
 * @typedef {object} Finger
 * @property {number} id
 * @property {Point} start
 * @property {number} time of its landing
 * @property {Press} handlers
 * @property {Drag} [drag]
 * @property {number} timer for the hold
 */

/** CSS pixels that a finger may slip and still tap. */
const TAP_SLOP = 8;
/** A little under the time at which phones open their own menus. */
const HOLD_MS = 450;

/**
 * @param {Scanner} scanner
 * @param {(point: Point) => Press} interpretPress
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
  // A card that opened as the finger lifted would get its click, and might open a link.
  surface.addEventListener("click", () => {
    tap?.();
    tap = undefined;
  });
  // Left to the browser, a quick stroke is a fling, and the next tap would only stop that.
  const preventFling = (/** @type {TouchEvent} */ event) => {
    if ((finger?.drag || dragged) && event.cancelable) event.preventDefault();
  };
  surface.addEventListener("touchmove", preventFling, { passive: false });
  surface.addEventListener("touchend", preventFling);
  surface.addEventListener("contextmenu", (event) => finger && event.preventDefault());
}
