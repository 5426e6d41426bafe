/**
 * Back and Escape close only what was opened last: a card before its scanner, a form before its
 * editor. Each open thing has an entry in the browser's history, which is what Back leaves.
 */

/** @type {{close(): void}[]} what is open, the topmost last */
const stack = [];
/** False in someone else's page, whose history is not ours to change. Escape works there too. */
let ownsHistory = false;
/** @type {Promise<void>?} while the history is going back for something that closed by itself */
let rewinding = null;
let onRewound = () => {};

/** How many things were open when the history's current entry was made. */
const historyDepth = () => history.state?.depth ?? 0;

/** Give the history one entry for each thing that is open. */
function updateHistory() {
  if (!ownsHistory || rewinding) return;
  for (let depth = historyDepth() + 1; depth <= stack.length; depth++) {
    history.pushState({ ...history.state, depth }, "");
  }
  if (historyDepth() <= stack.length) return;
  rewinding = new Promise((resolve) => (onRewound = resolve));
  history.go(stack.length - historyDepth());
}

/** @param {number} depth how many things stay open */
function closeAbove(depth) {
  for (const { close } of stack.splice(depth).reverse()) close();
  updateHistory();
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (event.key !== "Escape" || event.isComposing || !stack.length) return;
  // Neither a <dialog> nor the screen underneath may act on it as well.
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) closeTop();
}

/**
 * Put something that has just opened on top of whatever is open.
 * @param {() => void} close called if Back or Escape is pressed while it is on top
 * @returns {() => void} to call when it has closed, in whatever way
 */
export function closeOnBack(close) {
  const entry = { close };
  stack.push(entry);
  addEventListener("keydown", onKeyDown, true);
  // Not at once, so that one card can replace another with no change to the history.
  queueMicrotask(updateHistory);
  return () => {
    if (stack.includes(entry)) stack.splice(stack.indexOf(entry), 1);
    queueMicrotask(updateHistory);
  };
}

/** Close the topmost thing, as Escape does. */
export function closeTop() {
  closeAbove(Math.max(0, stack.length - 1));
}

/** Close everything, and wait until the history is back at the screen's own entry. */
export async function closeAll() {
  closeAbove(0);
  while (rewinding) await rewinding;
}

/** Let the browser's Back close things. Only the app's own pages call this. */
export function watchBack() {
  ownsHistory = true;
  addEventListener("popstate", () => {
    const depth = rewinding ? stack.length : historyDepth();
    rewinding = null;
    onRewound();
    closeAbove(depth);
  });
  // What was open before a reload is not open now.
  updateHistory();
}
