/** Turns drags, pinches, double taps, the wheel and keys into zooming, panning and page turns. */

import { centre, distance } from "../content/rects.js";
import { TAP_SLOP } from "../reader/input/gestures.js";
import { direction } from "../strings/translate.js";

/**
 * @import {PageView} from "./view.js"
 * @typedef {(pages: number) => void} TurnPages turns by this many pages; a negative number goes
 *   back
 */

export const ZOOM_STEP = 1.5;
/** The zoom that a double tap on a whole page gives. */
const DOUBLE_TAP_ZOOM = 2.5;
/** A tap waits this long for a second one, before it is passed to the reader's overlay layer. */
const DOUBLE_TAP_MS = 280;
/** CSS pixels between the two taps of a double tap, at most. */
const DOUBLE_TAP_RADIUS = 36;
/** CSS pixels that a swipe must cover to turn the page. */
const MIN_SWIPE = 60;
/** CSS pixels by which an arrow key pans. */
const KEY_STEP = 64;
/** Pixels of wheel movement that double the zoom. A touchpad's pinch sends far fewer. */
const WHEEL_DOUBLING = { wheel: 300, pinch: 70 };
const LINE_PIXELS = 16;

/** 1 if the next page is to the right, or -1 in a right-to-left language. */
const directionSign = () => (direction() === "rtl" ? -1 : 1);
/** @type {(event: MouseEvent) => Point} */
const eventPoint = (event) => [event.offsetX, event.offsetY];

/**
 * Handle pointer and wheel events on a page. Those that the reader's overlay layer takes, such as a
 * stroke or a selection, do not arrive here.
 * @param {PageView} view
 * @param {HTMLElement} surface the scanner's
 * @param {TurnPages} turn
 */
export function attachGestures(view, surface, turn) {
  const { element, viewport } = view;
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** How far the one finger has dragged. */
  let dragged = [0, 0];
  let hasPinched = false;
  /** @type {{at: Point, time: number, timer: number}?} a tap that may be the first of two */
  let pendingTap = null;

  element.onpointerdown = (event) => {
    if (event.button !== 0) return;
    if (event.isPrimary) pointers.clear();
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, eventPoint(event));
    hasPinched = pointers.size > 1;
    dragged = [0, 0];
    clearTimeout(pendingTap?.timer);
    if (pendingTap && event.timeStamp - pendingTap.time > DOUBLE_TAP_MS) pendingTap = null;
  };
  element.onpointermove = (event) => {
    const [from, to] = [pointers.get(event.pointerId), eventPoint(event)];
    if (!from) return;
    pointers.set(event.pointerId, to);
    dragged = dragged.map((sum, i) => sum + to[i] - from[i]);
    const other = [...pointers.values()].find((point) => point !== to);
    if (!other) return view.move(from, to);
    const zoomFactor = Math.max(1, distance(to, other)) / Math.max(1, distance(from, other));
    view.move(centre([...from, ...other]), centre([...to, ...other]), zoomFactor);
  };
  element.onpointercancel = (event) => pointers.delete(event.pointerId);
  element.onpointerup = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    const [across, down] = dragged;
    const isSwipe = Math.abs(across) > Math.max(MIN_SWIPE, 2 * Math.abs(down));
    if (isSwipe && !hasPinched && !viewport.isZoomed) turn(-Math.sign(across) * directionSign());
  };
  // Otherwise the browser treats a quick drag as a fling, and the next tap only stops that.
  element.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });

  element.onclick = (event) => {
    // For a tool such as drawing, two quick taps are two dots.
    if (surface.classList.contains("exclusive-tool") || Math.hypot(...dragged) > TAP_SLOP) return;
    event.stopPropagation();
    const at = eventPoint(event);
    if (pendingTap && distance(pendingTap.at, at) < DOUBLE_TAP_RADIUS) {
      pendingTap = null;
      return view.move(at, at, viewport.isZoomed ? 0 : DOUBLE_TAP_ZOOM);
    }
    const timer = window.setTimeout(() => element.isConnected && surface.click(), DOUBLE_TAP_MS);
    pendingTap = { at, time: event.timeStamp, timer };
  };

  element.onwheel = (event) => {
    event.preventDefault();
    const [x, y] = eventPoint(event);
    const unit = event.deltaMode ? LINE_PIXELS : 1;
    const doubling = WHEEL_DOUBLING[event.ctrlKey ? "pinch" : "wheel"];
    view.move([x, y], [x - event.deltaX * unit, y], 2 ** ((-event.deltaY * unit) / doubling));
  };
}

/**
 * Pan, zoom or turn the page for a key, unless a field, a card or a dialog has the focus.
 *
 * @param {KeyboardEvent} event anywhere on the screen
 * @param {PageView?} view none while a page is being opened
 * @param {TurnPages} turn
 */
export function onKey(event, view, turn) {
  const isElsewhere = event
    .composedPath()
    .some((target) => target instanceof Element && target.matches("input, select, .panel, dialog"));
  if (isElsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  /** @type {(x: number, y: number) => void} */
  const scroll = (x, y) => view?.move([x * KEY_STEP, y * KEY_STEP], [0, 0]);
  /** @param {number} x */
  const sideways = (x) => (view?.viewport.isZoomed ? scroll(x, 0) : turn(x * directionSign()));
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ArrowLeft: () => sideways(-1),
    ArrowRight: () => sideways(1),
    ArrowUp: () => scroll(0, -1),
    ArrowDown: () => scroll(0, 1),
    PageUp: () => turn(-1),
    PageDown: () => turn(1),
    Home: () => turn(-Infinity),
    End: () => turn(Infinity),
    "+": () => view?.zoom(ZOOM_STEP),
    "=": () => view?.zoom(ZOOM_STEP),
    "-": () => view?.zoom(1 / ZOOM_STEP),
    0: () => view?.zoom(0),
  };
  if (keys[event.key]) event.preventDefault();
  keys[event.key]?.();
}
