/** All that the studio shows. Only `update` changes it, and the views are functions of it. */

import { performed } from "./history.js";
import { withNotice, withoutFailedCommands } from "./notices.js";
import { EMPTY, findDocument, pruned } from "./project.js";
import { Storage } from "./storage.js";

/**
 * @import {Document, Form, Hotspot, PageRef, Project} from "./project.js"
 *
 * @typedef {{name: string, done: number, pages: number, spentMs: number}} Indexing
 * @typedef {{name: string, wasWrong: boolean, answer(password: string | null): void}} Question
 *
 * @typedef {object} Visit what lasts only until the page closes
 * @property {"opening" | "elsewhere" | "open"} phase "elsewhere" while another tab has the studio
 * @property {import("./notices.js").Notice[]} notices
 * @property {string} loading how far Python has started
 * @property {Error | null} startFailure why it could not; work waits until that is tried again
 * @property {number} storing batches of files that are not in the queue yet
 * @property {Indexing | null} indexing
 * @property {{title: string, detail?: string, share?: number} | null} finishing a download or trial
 * @property {(PageRef & {key?: number}) | null} editor a new key opens its dialog afresh
 * @property {Form | null} form
 * @property {Error | null} mistake why the editor's last command failed
 * @property {Record<string, Hotspot[]>} originals hotspots as parts hold them, by part and page
 * @property {Question[]} questions for passwords, of which the first is on show
 * @property {string | null} describing the id of the document whose title is being edited
 * @property {boolean} isSettingUp whether the site's settings are open
 * @property {MediaStreamTrack | null} camera while pages are photographed
 * @property {{pack: string, documents: Document[], start?: PageRef} | null} trial
 *
 * @typedef {import("./history.js").History & Visit} State
 */

export const storage = new Storage();

/** @type {Readonly<State>} */
export const state = {
  ...{ project: EMPTY, undo: [], redo: [] },
  ...{ phase: "opening", notices: [], loading: "", storing: 0, indexing: null, finishing: null },
  ...{ editor: null, form: null, mistake: null, originals: {}, startFailure: null },
  ...{ questions: [], describing: null, isSettingUp: false, camera: null, trial: null },
};

/** @type {Set<() => void>} called after each update */
export const listeners = new Set();

/**
 * The project and what is typed are stored at once, since a phone may end the page without warning.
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

/** @param {Partial<Project>} changes that Undo does not take back */
export const updateProject = (changes) => update({ project: { ...state.project, ...changes } });

/**
 * Make a change that Undo takes back.
 * @param {import("./history.js").Label} label
 * @param {Partial<Project>} changes
 */
export function perform(label, changes) {
  update({ ...performed(state, label, changes), notices: withoutFailedCommands(state.notices) });
}

/**
 * @param {() => unknown} isReached
 * @returns {Promise<void>}
 */
export function until(isReached) {
  return new Promise((resolve) => {
    function check() {
      if (!isReached()) return;
      listeners.delete(check);
      resolve();
    }
    listeners.add(check);
    check();
  });
}

/** @param {string | import("./notices.js").Notice} notice */
export function tell(notice) {
  const added = typeof notice === "string" ? { text: notice } : notice;
  update({ notices: withNotice(state.notices, added) });
}

/** @param {any} error of anything but a file that was added */
export const complain = (error) => tell({ text: error.message, isFault: true, error });

/** @param {() => Promise<unknown>} command whose failure is shown in place of the last one's */
export function attempt(command) {
  update({ notices: withoutFailedCommands(state.notices) });
  command().catch(complain);
}

/** Whether files are being added or indexed. */
export const isBusy = () => Boolean(state.storing || state.indexing);

/** Wait until no other tab has the studio, and take up the stored work. */
export async function load() {
  storage.addEventListener("trouble", () => update({}));
  await storage.claim(() => update({ phase: "elsewhere" }));
  const saved = /** @type {Project | undefined} */ (await storage.load("project"));
  // An earlier release's project lacks the newer settings.
  const stored = { ...EMPTY, ...saved };
  const draft = /** @type {Form | undefined} */ (await storage.load("draft"));
  const form = draft && findDocument(stored, draft.document) ? draft : null;
  const { project, isWanted } = pruned(stored, form);
  if (storage.whole) await storage.sweep(isWanted);
  // Neither is stored again here: if reading failed, that would overwrite the work.
  Object.assign(state, { project, form });
  update({ phase: "open" });
}
