/**
 * A double tap is aimed at one control. If its first tap changes the screen, the second would press
 * whatever has come under the finger, such as the next row's Delete, so it is dropped.
 */

/** The longest time between the two taps: the usual setting for a double click. */
const DOUBLE_TAP_MS = 500;
/** CSS pixels between the two taps, which is about a fingertip's width. */
const DOUBLE_TAP_PIXELS = 36;
const CONTROLS = "a, button, input, label, select, summary, textarea";

/** @typedef {{control: Element, label: string?, x: number, y: number, time: number}} Tap */

/**
 * @param {MouseEvent} event
 * @returns {Tap}
 */
function describeTap(event) {
  const path = event.composedPath().filter((target) => target instanceof Element);
  // The outermost, since a click on a label is sent again to the field inside it.
  const control = path.findLast((element) => element.matches(CONTROLS)) ?? path[0];
  const label = control.matches("button") ? control.textContent : null;
  return { control, label, x: event.clientX, y: event.clientY, time: event.timeStamp };
}

/**
 * Return whether a tap's control is still under it, and has not been removed, moved or covered.
 * @param {Tap} tap
 */
function isStillUnderTap({ control, x, y }) {
  if (!control.isConnected) return false;
  const root = /** @type {Document | ShadowRoot} */ (control.getRootNode());
  return control.contains(root.elementFromPoint(x, y));
}

/**
 * Make a double tap within an element press only one control.
 * @param {HTMLElement} root
 */
export function guardDoubleTaps(root) {
  /** @type {Tap?} the last tap that was let through */
  let previous = null;

  /** @param {MouseEvent} event */
  function dropStrayTap(event) {
    // A key or a script made this click.
    if (!event.detail) return;
    const tap = describeTap(event);
    const isStray =
      previous &&
      // A mouse counts its clicks at the pace that its owner has set. iOS does not count taps.
      (event.detail === 2 || tap.time - previous.time < DOUBLE_TAP_MS) &&
      Math.hypot(tap.x - previous.x, tap.y - previous.y) < DOUBLE_TAP_PIXELS &&
      // A button that now says something else would undo the first tap.
      (tap.control === previous.control
        ? tap.label !== previous.label
        : !isStillUnderTap(previous));
    if (isStray) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "click") previous = tap;
  }

  // "mousedown" too, which would take the focus, and a phone's keyboard, from a new note.
  root.addEventListener("mousedown", dropStrayTap, true);
  root.addEventListener("click", dropStrayTap, true);
  // Someone who has typed since the first tap has seen the new screen.
  for (const type of ["keydown", "beforeinput"]) {
    root.addEventListener(type, () => (previous = null), true);
  }
}
