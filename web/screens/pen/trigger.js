/** Whether the reader is holding the pen down: by a key, a button or a touch. */

/** The space bar, and what foot switches and presenters' clickers send. */
const KEYS = [" ", "PageDown", "PageUp"];
/** A change that no frame has used by now, as while the engine loads, must not write later. */
const STALE_MS = 1000;

export class PenTrigger {
  /** @type {Set<string | number>} the keys and pointers that are held */
  #held = new Set();
  /** @type {{down: boolean, time: number}[]} changes that no frame has used yet */
  #pending = [];
  #isEnabled;

  /** @param {() => boolean} isEnabled false while keys and touches mean something else */
  constructor(isEnabled) {
    this.#isEnabled = isEnabled;
    window.addEventListener("keydown", (event) => {
      const inList = event.composedPath()[0] instanceof HTMLSelectElement;
      if (KEYS.includes(event.key) && !inList) this.#press(event.key, event);
    });
    window.addEventListener("keyup", (event) => {
      // Or the space bar would click the button that has the focus.
      if (this.#held.has(event.key)) event.preventDefault();
      this.#release(event.key);
    });
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      window.addEventListener(type, (event) => this.#release(event.pointerId));
    }
    // A key that is let go in another window sends no event here.
    window.addEventListener("blur", () => this.#held.forEach((input) => this.#release(input)));
  }

  /** @param {HTMLElement} element holds the pen down while it is pressed */
  attach(element) {
    element.addEventListener("pointerdown", (event) => {
      const target = event.composedPath()[0];
      const isControl = target instanceof Element && target.closest("button");
      if (event.button === 0 && (!isControl || isControl === element)) {
        this.#press(event.pointerId, event);
      }
    });
    element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && event.target === element) this.#press(event.key, event);
    });
    // A long touch would open it, and end the stroke.
    element.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /**
   * Return whether the pen is down for the next frame. A dot or a lift between frames gets a frame.
   */
  takeState() {
    this.#pending = this.#pending.filter(({ time }) => performance.now() - time < STALE_MS);
    return this.#pending.shift()?.down ?? this.#held.size > 0;
  }

  /**
   * @param {string | number} input
   * @param {Event} event
   */
  #press(input, event) {
    if (!this.#isEnabled()) return;
    event.preventDefault();
    if (!this.#held.size) this.#recordChange(true);
    this.#held.add(input);
  }

  /** @param {string | number} input */
  #release(input) {
    if (this.#held.delete(input) && !this.#held.size) this.#recordChange(false);
  }

  /** @param {boolean} down */
  #recordChange(down) {
    this.#pending.push({ down, time: performance.now() });
  }
}
