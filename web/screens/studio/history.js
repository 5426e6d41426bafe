/** What Undo and Redo step through. It lasts until the page closes. */

/**
 * @typedef {object} Change
 * @property {() => void} redo makes it, the first time too
 * @property {() => void} undo
 * @property {() => boolean} [isSpent] whether there is no longer anything of it to undo
 *
 * @typedef {object} Label
 * @property {string} name as in "Undone: removing guide.pdf."
 * @property {[import("./project.js").Document, number]} [place] the page that shows it
 * @property {string} [series] changes in a row of one series make one step
 *
 * @typedef {Label & {changes: Change[]}} Step
 */

/** @param {Step} step */
const isLive = ({ changes }) => changes.some((change) => !change.isSpent?.());

export class History {
  /** @type {Step[]} */
  #done = [];
  /** @type {Step[]} */
  #undone = [];

  get canUndo() {
    return this.#done.some(isLive);
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  /**
   * @param {Label} label
   * @param {Change} change
   */
  perform(label, change) {
    change.redo();
    this.#undone = [];
    const last = this.#done.findLast(isLive);
    if (label.series && label.series === last?.series) last.changes.push(change);
    else this.#done.push({ ...label, changes: [change] });
  }

  /** @returns {Step | undefined} what was undone */
  undo() {
    this.#done = this.#done.filter(isLive);
    const step = this.#done.pop();
    for (const change of step?.changes.toReversed() ?? []) change.undo();
    if (step) this.#undone.push(step);
    return step;
  }

  /** @returns {Step | undefined} */
  redo() {
    const step = this.#undone.pop();
    for (const change of step?.changes ?? []) change.redo();
    if (step) this.#done.push(step);
    return step;
  }
}
