/**
 * The indexing queue: first the files that were added, then documents whose settings have changed.
 * A failure affects only its own file.
 *
 * The queue is derived from the project, so Cancel, Undo, Remove and a reload only have to change
 * that.
 */

import { newId } from "../../../marks/store.js";
import { Problem } from "../../../problem.js";
import { formatCount } from "../format-count.js";
import { python, waitForPython } from "../python.js";
import { withoutFailedCommands, withoutFailedFiles } from "../state/notices.js";
import { findDocument, needsReindexing } from "../state/project.js";
import {
  isBusy,
  showError,
  showNotice,
  state,
  storage,
  update,
  updateProject,
  updateWithUndo,
} from "../state/store.js";
import { addFile, reindex } from "./add-file.js";

/**
 * @import {Document, Project, QueuedFile} from "../state/project.js"
 * @import {ChosenFile} from "./choose-files.js"
 *
 * @typedef {object} Task
 * @property {string} name
 * @property {(signal: AbortSignal) => Promise<void>} run
 * @property {() => boolean} isStillNeeded Undo, Remove and Cancel make it false
 * @property {(error?: Error) => void} finish
 */

/**
 * If the page has ended this often while a file was being indexed, that file is the likely cause.
 */
const MAX_STARTS = 3;
/** A cancelled worker gets this long to finish its page, since starting another takes seconds. */
const CANCEL_GRACE_MS = 1500;

/** @type {{task: Task, controller: AbortController} | null} */
let current = null;
/** @type {Set<string>} the ids of documents whose reindexing failed or was cancelled */
let skipped = new Set();
/** How often Cancel was pressed. `addFiles` watches it while it is still storing files. */
let cancelCount = 0;

/** @type {(name: string, error: Error) => string} */
function failureText(name, error) {
  if (!(error instanceof Problem)) return error.message;
  if (error.code !== "crashed") return `${name}: ${error.message}`;
  return `${name}: reading it crashed, hung or took too much memory; export it again, or split it.`;
}

/**
 * Name the queued files, count this attempt, and add the first file.
 * @type {(id: string, signal: AbortSignal) => Promise<void>}
 */
async function processFirstFile(id, signal) {
  const unnamed = state.project.waiting.filter((each) => !each.name);
  const paths = unnamed.map((each) => each.path);
  const names = unnamed.length ? await python.invoke("inputs:name_documents", paths) : [];
  signal.throwIfAborted();
  const namesById = new Map(unnamed.map((each, i) => [each.id, names[i]]));
  const waiting = state.project.waiting.map((each) => ({
    ...each,
    name: each.name ?? namesById.get(each.id),
    starts: each.starts + Number(each.id === id),
  }));
  await updateProject({ waiting });
  if (waiting[0].starts > MAX_STARTS) throw new Problem("crashed");
  await addFile(waiting[0], signal);
}

/** @type {(file: QueuedFile) => Task} */
const fileTask = ({ id, path, name = path }) => ({
  name,
  run: (signal) => processFirstFile(id, signal),
  isStillNeeded: () => state.project.waiting[0]?.id === id,
  finish(error) {
    if (error) showNotice({ text: failureText(name, error), isError: true, error, file: name });
    updateProject({ waiting: state.project.waiting.slice(1) });
  },
});

/** @param {Document} stale */
function reindexTask(stale) {
  /** @param {Project} project */
  function isStillStale(project) {
    const document = findDocument(project, stale.id);
    return Boolean(document && needsReindexing(project, document));
  }
  return /** @type {Task} */ ({
    name: stale.name,
    run: (signal) => reindex(stale, signal),
    isStillNeeded: () => !skipped.has(stale.id) && isStillStale(state.project),
    finish(error) {
      if (!error) return;
      skipped.add(stale.id);
      const text = failureText(stale.name, error);
      showNotice({ text: (project) => (isStillStale(project) ? text : ""), isError: true });
    },
  });
}

function nextTask() {
  const { project } = state;
  if (project.waiting.length) return fileTask(project.waiting[0]);
  const stale = project.documents.find(
    (each) => !skipped.has(each.id) && needsReindexing(project, each),
  );
  return stale && reindexTask(stale);
}

/** Start the next task, or stop one that is no longer wanted. Call it after each update. */
export async function runQueue() {
  if (current) {
    const running = current;
    if (running.controller.signal.aborted || running.task.isStillNeeded()) return;
    running.controller.abort();
    setTimeout(() => current === running && python.close(), CANCEL_GRACE_MS);
    return;
  }
  for (let task; (task = nextTask());) {
    const controller = new AbortController();
    current = { task, controller };
    update({ indexing: { name: task.name, done: 0, pages: 0, spentMs: 0 } });
    const running = waitForPython(controller.signal).then(() => task.run(controller.signal));
    const error = await running.catch((thrown) => thrown);
    if (!controller.signal.aborted) task.finish(error);
  }
  current = null;
  if (state.indexing) update({ indexing: null });
}

/** @param {Omit<QueuedFile, "batch" | "starts">[]} files */
function enqueue(files) {
  const [batch, { waiting }] = [newId(), state.project];
  skipped.clear();
  updateProject({ waiting: [...waiting, ...files.map((file) => ({ ...file, batch, starts: 0 }))] });
  const name = `adding ${files.length > 1 ? formatCount(files.length, "file") : files[0].path}`;
  updateWithUndo({ name, series: batch }, {});
}

/**
 * Store files, and queue them as one step for Undo.
 * @param {ChosenFile[] | Promise<ChosenFile[]>} chosenFiles
 * @param {string} [replaces] the id of the document of which the file is a new edition
 */
export async function addFiles(chosenFiles, replaces) {
  const [cancelCountBefore, wasBusy] = [cancelCount, isBusy()];
  update({ storing: state.storing + 1, notices: withoutFailedCommands(state.notices) });
  try {
    const files = [];
    for (const { file, path } of await chosenFiles) {
      files.push({ id: await storage.put(file), path, replaces });
      if (cancelCount !== cancelCountBefore) return;
    }
    const paths = files.map(({ path }) => path);
    // While files are being worked on, the publisher may not have seen their failures yet.
    if (!wasBusy) update({ notices: withoutFailedFiles(state.notices, paths) });
    if (files.length) enqueue(files);
  } catch (error) {
    showError(error);
  } finally {
    update({ storing: state.storing - 1 });
  }
}

/**
 * Queue a file that is already stored, to replace a document.
 * @param {Document} old
 * @param {Document} owner the document whose file it is
 * @param {boolean} [disclosed] whether to publish a locked PDF's words and links
 */
export function replaceWithStoredFile(old, { source, name }, disclosed) {
  if (source) enqueue([{ id: source.id, path: name, name, replaces: old.id, disclosed }]);
}

/**
 * Change settings of the indexing. The documents that they affect are then indexed again.
 * @param {Partial<Project>} settings
 */
export function changeSettings(settings) {
  skipped.clear();
  updateProject(settings);
}

/** Drop the queued files, and stop reindexing. */
export function cancelIndexing() {
  cancelCount += 1;
  skipped = new Set(state.project.documents.map(({ id }) => id));
  updateProject({ waiting: [] });
}
