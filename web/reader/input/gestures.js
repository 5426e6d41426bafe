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
 * @property {Drag} [now] takes it at once
 *
 * @typedef {object} Finger
 * @property {number} id
 * @property {Point} start
 * @property {number} time of its landing
 * @property {Press} meaning
 * @property {Drag} [drag]
 * @property {number} timer for the hold
 */

/** CSS pixels that a finger may slip and still tap. */
const SLIP = 8;
/** A little under the time at which phones open their own menus. */
const HOLD_MS = 450;

/**
 * @param {Scanner} scanner
 * @param {(point: Point) => Press} press
 */
export function watchGestures(scanner, press) {
  const { surface } = scanner;
  /** @type {Finger?} */
  let finger = null;
  /** @type {(() => void) | undefined} */
  let tap;
  let dragged = false;

  /** @param {MouseEvent} event @returns {Point} */
  function pointOf({ clientX, clientY }) {
    const { left, top, width } = surface.getBoundingClientRect();
    const zoom = scanner.scene.width / width;
    return [(clientX - left) * zoom, (clientY - top) * zoom];
  }

  function forget() {
    const last = finger;
    clearTimeout(last?.timer);
    finger = null;
    return last;
  }

  /** @param {PointerEvent} event */
  function down(event) {
    // A second finger means a pinch.
    forget()?.drag?.cancel?.();
    [tap, dragged] = [undefined, false];
    if (!event.isPrimary || event.button !== 0) return;
    const start = pointOf(event);
    const meaning = press(start);
    const timer = window.setTimeout(() => finger && (finger.drag ??= meaning.hold?.()), HOLD_MS);
    finger = {
      id: event.pointerId,
      start,
      time: event.timeStamp,
      meaning,
      drag: meaning.now,
      timer,
    };
    /** @type {Element} */ (event.target).setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  function move(event) {
    if (finger?.id !== event.pointerId) return;
    const point = pointOf(event);
    if (!finger.drag && distance(point, finger.start) > SLIP) {
      clearTimeout(finger.timer);
      finger.drag = finger.meaning.drag?.();
      if (!finger.drag) return void forget();
    }
    if (!finger.drag) return;
    event.stopPropagation();
    finger.drag.move(point);
  }

  /** @param {PointerEvent} event */
  function up(event) {
    if (finger?.id !== event.pointerId) return;
    const { drag, meaning, time } = finger;
    forget();
    const lifted = event.type === "pointerup";
    const longTap = event.timeStamp - time >= HOLD_MS ? meaning.longTap : undefined;
    dragged = Boolean(drag ?? longTap);
    if (drag) drag.end();
    else if (lifted && longTap) longTap();
    else if (lifted) tap = meaning.tap;
  }

  const capture = { capture: true };
  surface.addEventListener("pointerdown", down, capture);
  surface.addEventListener("pointermove", move, capture);
  surface.addEventListener("pointerup", up, capture);
  surface.addEventListener("pointercancel", up, capture);
  // A card that opened as the finger lifted would get its click, and might open a link.
  surface.addEventListener("click", () => {
    tap?.();
    tap = undefined;
  });
  // Left to the browser, a quick stroke is a fling, and the next tap would only stop that.
  const keep = (/** @type {TouchEvent} */ event) => {
    if ((finger?.drag || dragged) && event.cancelable) event.preventDefault();
  };
  surface.addEventListener("touchmove", keep, { passive: false });
  surface.addEventListener("touchend", keep);
  surface.addEventListener("contextmenu", (event) => finger && event.preventDefault());
}
