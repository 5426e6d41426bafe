/** What Undo and Redo step through. It lasts until the page closes. */

/**
 * @import {PageRef, Project, Waiting} from "./project.js"
 *
 * @typedef {object} Label
 * @property {string} name as in "Undone: removing guide.pdf."
 * @property {PageRef} [page] the page that shows the change
 * @property {string} [series] changes in a row of one series make one step. For the adding of
 *   files it is their batch, and Undo also takes those that still wait out of the queue.
 *
 * @typedef {Label & {values: Partial<Project>, files?: Waiting[]}} Step with the values that
 *   taking it brings back, and the files that it took out of the queue
 * @typedef {{project: Project, undo: Step[], redo: Step[]}} History
 */

/** @type {(project: Project, values: Partial<Project>) => Partial<Project>} */
const present = (project, values) =>
  Object.fromEntries(Object.entries(project).filter(([key]) => key in values));

/** @type {(step: Step, file: Waiting) => boolean} */
const isOf = ({ series }, { batch }) => Boolean(series) && series === batch;

/** @param {History} history from which files that failed, or were cancelled, leave no step */
export const undoable = ({ project, undo }) =>
  undo.filter(
    (step) => Object.keys(step.values).length || project.waiting.some((file) => isOf(step, file)),
  );

/**
 * @param {History} history
 * @param {Label} label
 * @param {Partial<Project>} changes
 * @returns {History}
 */
export function performed(history, label, changes) {
  const undo = undoable(history);
  const earlier = label.series && label.series === undo.at(-1)?.series ? undo.pop() : undefined;
  const values = { ...present(history.project, changes), ...earlier?.values };
  undo.push({ ...(earlier ?? label), values });
  return { project: { ...history.project, ...changes }, undo, redo: [] };
}

/**
 * @param {History} history
 * @param {"undo" | "redo"} way
 * @returns {[History, Step] | []} nothing if there is no step to take
 */
export function stepped(history, way) {
  const { project } = history;
  const [undo, redo] = [undoable(history), [...history.redo]];
  const [from, to] = way === "undo" ? [undo, redo] : [redo, undo];
  const step = from.pop();
  if (!step) return [];
  const files = way === "undo" ? project.waiting.filter((file) => isOf(step, file)) : [];
  const waiting = [
    ...project.waiting.filter((file) => !files.includes(file)),
    ...(step.files ?? []).map((file) => ({ ...file, starts: 0 })),
  ];
  to.push({ ...step, values: present(project, step.values), files });
  return [{ project: { ...project, ...step.values, waiting }, undo, redo }, step];
}
