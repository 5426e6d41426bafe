/** The studio's state. Only `update` changes it, and the views are functions of it. */

import { withChange } from "./history.js";
import { withNotice, withoutFailedCommands } from "./notices.js";
import { EMPTY_PROJECT, findDocument, pruneProject } from "./project.js";
import { StudioStorage } from "./storage.js";

/**
 * @import {Document, FormState, Hotspot, PageRef, Project} from "./project.js"
 *
 * @typedef {{name: string, done: number, pages: number, spentMs: number}} IndexingProgress
 * @typedef {{name: string, wasWrong: boolean, answer(password: string | null): void}}
 *   PasswordPrompt
 *
 * @typedef {object} SessionState the state that is not stored
 * @property {"opening" | "elsewhere" | "open"} phase "elsewhere" while another tab has the studio
 * @property {import("./notices.js").Notice[]} notices
 * @property {string} loading the progress of Python's start, in words
 * @property {Error | null} startError why it failed; work waits until it is tried again
 * @property {number} storing how many batches of files are being stored, before they are queued
 * @property {IndexingProgress | null} indexing
 * @property {{title: string, detail?: string, share?: number} | null} publishing the progress
 *   of a download, or of a trial's start
 * @property {(PageRef & {key?: number}) | null} editor the open page; a new key reopens it
 * @property {FormState | null} form
 * @property {Error | null} editorError why the editor's last command failed
 * @property {Record<string, Hotspot[]>} packedHotspots unedited pages' hotspots, by `pageKey`
 * @property {PasswordPrompt[]} passwordPrompts the first is shown
 * @property {string | null} documentDialogId the id of the document whose title is being edited
 * @property {boolean} isSiteDialogOpen
 * @property {MediaStreamTrack | null} camera while pages are photographed
 * @property {{pack: string, documents: Document[], start?: PageRef} | null} trial
 *
 * @typedef {import("./history.js").History & SessionState} State
 */

export const storage = new StudioStorage();

/** @type {Readonly<State>} */
export const state = {
  project: EMPTY_PROJECT,
  undo: [],
  redo: [],
  phase: "opening",
  notices: [],
  loading: "",
  startError: null,
  storing: 0,
  indexing: null,
  publishing: null,
  editor: null,
  form: null,
  editorError: null,
  packedHotspots: {},
  passwordPrompts: [],
  documentDialogId: null,
  isSiteDialogOpen: false,
  camera: null,
  trial: null,
};

/** @type {Set<() => void>} called after each update */
export const listeners = new Set();

/**
 * Change the state, and render it. The project and the form are stored at once, since a phone may
 * end the page without warning.
 * @param {Partial<State>} changes
 * @returns {Promise<void> | undefined} settles once the project is stored
 */
export function update(changes) {
  Object.assign(state, changes);
  const { project, editor, form } = state;
  if (editor && !findDocument(project, editor.document)) Object.assign(state, { editor: null });
  const saving = changes.project && storage.save("project", project);
  if ("form" in changes) void storage.save("draft", form?.pristine ? null : form);
  for (const listener of listeners) listener();
  return saving;
}

/**
 * Change the project, in a way that Undo does not take back.
 * @param {Partial<Project>} changes
 */
export const updateProject = (changes) => update({ project: { ...state.project, ...changes } });

/**
 * Change the project, as a step that Undo takes back.
 * @param {import("./history.js").StepLabel} label
 * @param {Partial<Project>} changes
 */
export function updateWithUndo(label, changes) {
  update({ ...withChange(state, label, changes), notices: withoutFailedCommands(state.notices) });
}

/**
 * Wait until a condition on the state holds. It is tested after each update.
 * @param {() => unknown} condition
 * @returns {Promise<void>}
 */
export function waitForState(condition) {
  return new Promise((resolve) => {
    function check() {
      if (!condition()) return;
      listeners.delete(check);
      resolve();
    }
    listeners.add(check);
    check();
  });
}

/** @param {string | import("./notices.js").Notice} notice */
export function showNotice(notice) {
  const added = typeof notice === "string" ? { text: notice } : notice;
  update({ notices: withNotice(state.notices, added) });
}

/**
 * Show the error of a command. The queue shows those of files.
 * @param {any} error
 */
export const showError = (error) => showNotice({ text: error.message, isError: true, error });

/**
 * Run a command, and show its error in place of the previous command's.
 * @param {() => Promise<unknown>} command
 */
export function runCommand(command) {
  update({ notices: withoutFailedCommands(state.notices) });
  command().catch(showError);
}

/** Return whether files are being stored or indexed. */
export const isBusy = () => Boolean(state.storing || state.indexing);

/** Wait until no other tab has the studio, and then restore the stored project. */
export async function restoreState() {
  storage.addEventListener("failure", () => update({}));
  await storage.acquireLock(() => update({ phase: "elsewhere" }));
  const saved = /** @type {Project | undefined} */ (await storage.load("project"));
  // An earlier release's project lacks the newer settings.
  const stored = { ...EMPTY_PROJECT, ...saved };
  const savedForm = /** @type {FormState | undefined} */ (await storage.load("draft"));
  const form = savedForm && findDocument(stored, savedForm.document) ? savedForm : null;
  const { project, isNeeded } = pruneProject(stored, form);
  if (storage.isComplete) await storage.deleteUnused(isNeeded);
  // Neither is stored again here: if reading failed, that would overwrite the work.
  Object.assign(state, { project, form });
  update({ phase: "open" });
}
