/** Undo and Redo, as pure functions of a history. It lasts until the page closes. */

/**
 * @import {PageRef, Project, QueuedFile} from "./project.js"
 *
 * @typedef {object} StepLabel
 * @property {string} name as in "Undone: removing guide.pdf."
 * @property {PageRef} [page] the page that shows the change
 * @property {string} [series] changes in a row of one series make one step. When files are
 *   added it is their batch, and Undo also removes those that are still in the queue.
 *
 * @typedef {StepLabel & {values: Partial<Project>, files?: QueuedFile[]}} Step
 *   `values` are the project's properties that it restores, and `files` those that it
 *   puts back in the queue
 * @typedef {{project: Project, undo: Step[], redo: Step[]}} History
 */

/**
 * Return the project's current values of the same properties.
 * @type {(project: Project, values: Partial<Project>) => Partial<Project>}
 */
const currentValues = (project, values) =>
  Object.fromEntries(Object.entries(project).filter(([key]) => key in values));

/** @type {(step: Step, file: QueuedFile) => boolean} */
const addedFile = ({ series }, { batch }) => Boolean(series) && series === batch;

/**
 * Return the steps that can be undone. Files that failed or were cancelled leave none.
 * @param {History} history
 */
export const undoableSteps = ({ project, undo }) =>
  undo.filter(
    (step) =>
      Object.keys(step.values).length || project.waiting.some((file) => addedFile(step, file)),
  );

/**
 * Return the history after a change that Undo can take back.
 * @param {History} history
 * @param {StepLabel} label
 * @param {Partial<Project>} changes
 * @returns {History}
 */
export function withChange(history, label, changes) {
  const undo = undoableSteps(history);
  const sameSeries = label.series && label.series === undo.at(-1)?.series ? undo.pop() : undefined;
  const values = { ...currentValues(history.project, changes), ...sameSeries?.values };
  undo.push({ ...(sameSeries ?? label), values });
  return { project: { ...history.project, ...changes }, undo, redo: [] };
}

/**
 * Return the history after an Undo or a Redo, and the step that was taken.
 * @param {History} history
 * @param {"undo" | "redo"} direction
 * @returns {[History, Step] | []} nothing if there is no step to take
 */
export function undoOrRedo(history, direction) {
  const { project } = history;
  const [undo, redo] = [undoableSteps(history), [...history.redo]];
  const [from, to] = direction === "undo" ? [undo, redo] : [redo, undo];
  const step = from.pop();
  if (!step) return [];
  const files = direction === "undo" ? project.waiting.filter((file) => addedFile(step, file)) : [];
  const waiting = [
    ...project.waiting.filter((file) => !files.includes(file)),
    ...(step.files ?? []).map((file) => ({ ...file, starts: 0 })),
  ];
  to.push({ ...step, values: currentValues(project, step.values), files });
  return [{ project: { ...project, ...step.values, waiting }, undo, redo }, step];
}
