/** Works through the files that wait, and then the stale documents. Each fails alone. */

import { newId } from "../../../marks/store.js";
import { Problem } from "../../../problem.js";
import { addFile, reindex } from "./add-file.js";
import { counted } from "../format-count.js";
import { withoutFailedCommands, withoutFailedFiles } from "../state/notices.js";
import { findDocument, isStale } from "../state/project.js";
import { python, started } from "../python.js";
import { complain, isBusy, perform, state, storage, tell, update, updateProject } from "../state/store.js";

/**
 * @import {Document, Project, Waiting} from "../state/project.js"
 * @import {Chosen} from "./choose-files.js"
 *
 * @typedef {object} Task
 * @property {string} name
 * @property {(signal: AbortSignal) => Promise<void>} run
 * @property {() => boolean} isWanted Undo, Remove and Cancel make it false
 * @property {(error?: Error) => void} finish
 */

/** A file that was under way when the page ended this often may be what ends it. */
const MOST_STARTS = 3;
/** A cancelled worker gets this long to finish its page, since starting another takes seconds. */
const GRACE_MS = 1500;

/** @type {{task: Task, controller: AbortController} | null} */
let current = null;
/** @type {Set<string>} documents not to index again unasked, after a failure or Cancel */
let skipped = new Set();
/** How often Cancel was pressed, by which files that are still being stored learn of it. */
let cancels = 0;

/** @type {(name: string, error: Error) => string} */
function failureText(name, error) {
  if (!(error instanceof Problem)) return error.message;
  if (error.code !== "crashed") return `${name}: ${error.message}`;
  return `${name}: reading it crashed, hung or took too much memory; export it again, or split it.`;
}

/** @type {(id: string, signal: AbortSignal) => Promise<void>} */
async function take(id, signal) {
  const unnamed = state.project.waiting.filter((each) => !each.name);
  const paths = unnamed.map((each) => each.path);
  const names = unnamed.length ? await python.ask("inputs:name_documents", paths) : [];
  signal.throwIfAborted();
  const nameOf = new Map(unnamed.map((each, i) => [each.id, names[i]]));
  const waiting = state.project.waiting.map((each) => ({
    ...each,
    name: each.name ?? nameOf.get(each.id),
    starts: each.starts + Number(each.id === id),
  }));
  await updateProject({ waiting });
  if (waiting[0].starts > MOST_STARTS) throw new Problem("crashed");
  await addFile(waiting[0], signal);
}

/** @type {(file: Waiting) => Task} */
const fileTask = ({ id, path, name = path }) => ({
  name,
  run: (signal) => take(id, signal),
  isWanted: () => state.project.waiting[0]?.id === id,
  finish(error) {
    if (error) tell({ text: failureText(name, error), isFault: true, error, file: name });
    updateProject({ waiting: state.project.waiting.slice(1) });
  },
});

/** @param {Document} stale */
function staleTask(stale) {
  /** @param {Project} project */
  function isStillStale(project) {
    const document = findDocument(project, stale.id);
    return Boolean(document && isStale(project, document));
  }
  return /** @type {Task} */ ({
    name: stale.name,
    run: (signal) => reindex(stale, signal),
    isWanted: () => !skipped.has(stale.id) && isStillStale(state.project),
    finish(error) {
      if (!error) return;
      skipped.add(stale.id);
      const text = failureText(stale.name, error);
      tell({ text: (project) => (isStillStale(project) ? text : ""), isFault: true });
    },
  });
}

function nextTask() {
  const { project } = state;
  if (project.waiting.length) return fileTask(project.waiting[0]);
  const stale = project.documents.find((each) => !skipped.has(each.id) && isStale(project, each));
  return stale && staleTask(stale);
}

/** Start on what there is to do, or stop what is no longer wanted. Call it after each update. */
export async function follow() {
  if (current) {
    const running = current;
    if (running.controller.signal.aborted || running.task.isWanted()) return;
    running.controller.abort();
    setTimeout(() => current === running && python.close(), GRACE_MS);
    return;
  }
  for (let task; (task = nextTask());) {
    const controller = new AbortController();
    current = { task, controller };
    update({ indexing: { name: task.name, done: 0, pages: 0, spentMs: 0 } });
    const running = started(controller.signal).then(() => task.run(controller.signal));
    const error = await running.catch((thrown) => thrown);
    if (!controller.signal.aborted) task.finish(error);
  }
  current = null;
  if (state.indexing) update({ indexing: null });
}

/** @param {Omit<Waiting, "batch" | "starts">[]} files */
function enqueue(files) {
  const [batch, { waiting }] = [newId(), state.project];
  skipped.clear();
  updateProject({ waiting: [...waiting, ...files.map((file) => ({ ...file, batch, starts: 0 }))] });
  const name = `adding ${files.length > 1 ? counted(files.length, "file") : files[0].path}`;
  perform({ name, series: batch }, {});
}

/**
 * @param {Chosen[] | Promise<Chosen[]>} choosing
 * @param {string} [replaces] the id of the document of which the file is a new version
 */
export async function addFiles(choosing, replaces) {
  const [cancelsBefore, wasBusy] = [cancels, isBusy()];
  update({ storing: state.storing + 1, notices: withoutFailedCommands(state.notices) });
  try {
    const files = [];
    for (const { file, path } of await choosing) {
      files.push({ id: await storage.put(file), path, replaces });
      if (cancels !== cancelsBefore) return;
    }
    const paths = files.map(({ path }) => path);
    // While files are being worked on, the author may not have seen their failures yet.
    if (!wasBusy) update({ notices: withoutFailedFiles(state.notices, paths) });
    if (files.length) enqueue(files);
  } catch (error) {
    complain(error);
  } finally {
    update({ storing: state.storing - 1 });
  }
}

/**
 * Put a file that is here already in the place of a document.
 * @param {Document} old
 * @param {Document} owner the document whose file it is
 * @param {boolean} [disclosed] whether a PDF that needs a password is to give its words and links
 */
export function replaceWith(old, { source, name }, disclosed) {
  if (source) enqueue([{ id: source.id, path: name, name, replaces: old.id, disclosed }]);
}

/** @param {Partial<Project>} settings */
export function changeSettings(settings) {
  skipped.clear();
  updateProject(settings);
}

/** Drop what is not indexed yet. */
export function cancel() {
  cancels += 1;
  skipped = new Set(state.project.documents.map(({ id }) => id));
  updateProject({ waiting: [] });
}
