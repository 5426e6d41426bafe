/**
 * A double tap is aimed at one control. If its first tap changes the screen, the second would press
 * whatever has come under the finger, such as the next row's bin, so it is dropped.
 */

/** The longest time between the two taps: the usual setting for a double click. */
const DOUBLE_TAP_MS = 500;
/** CSS pixels between the two taps, which is about a fingertip's width. */
const DOUBLE_TAP_REACH = 36;
const CONTROLS = "a, button, input, label, select, summary, textarea";

/** @typedef {{control: Element, label: string?, x: number, y: number, time: number}} Tap */

/**
 * @param {MouseEvent} event
 * @returns {Tap}
 */
function tapOf(event) {
  const path = event.composedPath().filter((target) => target instanceof Element);
  // The outermost, since a click on a label is sent again to the field inside it.
  const control = path.findLast((element) => element.matches(CONTROLS)) ?? path[0];
  const label = control.matches("button") ? control.textContent : null;
  return { control, label, x: event.clientX, y: event.clientY, time: event.timeStamp };
}

/** @param {Tap} tap whose control may since have been removed, moved or covered */
function isStillThere({ control, x, y }) {
  if (!control.isConnected) return false;
  const root = /** @type {Document | ShadowRoot} */ (control.getRootNode());
  return control.contains(root.elementFromPoint(x, y));
}

/** @param {HTMLElement} root in which a double tap then presses one control only */
export function guardDoubleTaps(root) {
  /** @type {Tap?} the last that was let through */
  let first = null;

  /** @param {MouseEvent} event */
  function check(event) {
    // A key or a script made this click.
    if (!event.detail) return;
    const tap = tapOf(event);
    const isStray =
      first &&
      // A mouse counts its clicks at the pace that its owner has set. iOS does not count taps.
      (event.detail === 2 || tap.time - first.time < DOUBLE_TAP_MS) &&
      Math.hypot(tap.x - first.x, tap.y - first.y) < DOUBLE_TAP_REACH &&
      // A button that now says something else would undo the first tap.
      (tap.control === first.control ? tap.label !== first.label : !isStillThere(first));
    if (isStray) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "click") first = tap;
  }

  // "mousedown" too, which would take the focus, and a phone's keyboard, from a new note.
  root.addEventListener("mousedown", check, true);
  root.addEventListener("click", check, true);
  // Someone who has typed since the first tap has seen the new screen.
  for (const type of ["keydown", "beforeinput"]) {
    root.addEventListener(type, () => (first = null), true);
  }
}
