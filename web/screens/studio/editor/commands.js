/**
 * The editor's commands. Only Cancel and Delete discard what was typed. Every other command saves
 * the form first, and does nothing if that fails.
 */

import { canAutoplay } from "../../../content/actions.js";
import { newId } from "../../../marks/store.js";
import { pageName } from "../../../strings/pages.js";
import { storeMedia } from "../adding/editions.js";
import { startTrial } from "../publishing/trial.js";
import { invokeForPage, storedFile } from "../python.js";
import { undoOrRedo } from "../state/history.js";
import { findDocument, withDocumentChanged } from "../state/project.js";
import {
  showNotice,
  state,
  storage,
  update,
  updateProject,
  updateWithUndo,
} from "../state/store.js";
import { rescaleRect } from "./rect-edits.js";

/** @import {Action, Document, FormState, Hotspot, PageRef} from "../state/project.js" */

/** @type {Promise<unknown>} the last command; each waits for the one before */
let lastCommand = Promise.resolve();

/** @param {PageRef} page */
const pageDocument = (page) => /** @type {Document} */ (findDocument(state.project, page.document));

/** @param {PageRef} page */
const pageTitle = (page) =>
  `${pageDocument(page).name}, ${pageName(pageDocument(page).pages[page.index].label)}`;

/**
 * Return a page's key. It is made from the part, so it changes when the document is indexed again.
 * @param {PageRef} page
 */
export const pageKey = (page) =>
  `${pageDocument(page).part} ${pageDocument(page).first + page.index}`;

/**
 * Return a page's hotspots, or undefined until `loadHotspots` has fetched them.
 * @type {(page: PageRef) => Hotspot[] | undefined}
 */
export function pageHotspots(page) {
  const { edits, pages } = pageDocument(page);
  return (
    edits[page.index] ?? (pages[page.index].hotspots ? state.packedHotspots[pageKey(page)] : [])
  );
}

/**
 * Return a page's hotspots. Those of a page that has no edits are read from its part.
 * @type {(page: PageRef) => Promise<Hotspot[]>}
 */
export async function loadHotspots(page) {
  const [known, key] = [pageHotspots(page), pageKey(page)];
  if (known) return known;
  const hotspots = await invokeForPage(
    pageDocument(page),
    page.index,
    "hotspots:list_page_hotspots",
  );
  update({ packedHotspots: { ...state.packedHotspots, [key]: hotspots } });
  return pageDocument(page) ? loadHotspots(page) : [];
}

/** @param {Error} error */
export const showEditorError = (error) => void update({ editorError: error });

/**
 * Run a command after those before it, and show its error.
 * @param {(page: PageRef) => unknown} work given the page that is open
 */
function enqueueCommand(work) {
  lastCommand = lastCommand
    .then(() => {
      update({ editorError: null });
      return work(/** @type {PageRef} */ (state.editor));
    })
    .catch(showEditorError);
}

/**
 * Run a command once the form has been saved.
 * @type {typeof enqueueCommand}
 */
const enqueueAfterSaving = (work) =>
  enqueueCommand(async (page) => {
    if (state.form && !state.form.pristine) await saveForm(state.form);
    return work(page);
  });

/**
 * Return an unedited form for the hotspot at an index on a page.
 * @type {(page: PageRef, hotspotIndex: number, hotspot: Hotspot) => FormState}
 */
function newForm({ document, index }, hotspotIndex, hotspot) {
  const typed = { ...hotspot, title: hotspot.untitled ? "" : hotspot.title };
  const files = hotspot.actions.map(() => null);
  return { document, index, place: hotspotIndex, hotspot: typed, files, pristine: true };
}

/**
 * Give some pages their new hotspots, in one step for Undo.
 * @param {[PageRef, Hotspot[], Partial<Document>?][]} pages each with any other change to its
 *   document
 * @param {string} [series] steps in a row of the same series on one page are undone together
 */
function setHotspots(pages, series) {
  let { documents } = state.project;
  for (const [{ document: id, index }, hotspots, changes] of pages) {
    const edits = { ...documents.find((each) => each.id === id)?.edits, [index]: hotspots };
    documents = withDocumentChanged(documents, id, { ...changes, edits });
  }
  const [[{ document, index }]] = pages;
  const page = { document, index };
  const name = `a change to the hotspots of ${pageTitle(page)}`;
  updateWithUndo({ name, page, series: series && `${pageKey(page)} ${series}` }, { documents });
}

/**
 * Have Python check the form, store its new media, and put its hotspot on the page.
 * @type {(form: FormState) => Promise<void>}
 */
async function saveForm(form) {
  const [document, before] = [pageDocument(form), await loadHotspots(form)];
  const hotspotIndex = Math.min(form.place, before.length);
  const typed = { ...form.hotspot, quote: before[hotspotIndex]?.quote };
  const files = form.files.map((file) => file && storedFile(file.id, file.name));
  const newFiles = files.map((file) => file && { name: file.name, path: file });
  const fields = await invokeForPage(document, form.index, "form:parse_form", typed, newFiles);
  for (const [i, file] of files.entries()) {
    if (!file) continue;
    const src = await storage.put(await file.blob(), fields.actions[i].src);
    updateProject({ media: { ...state.project.media, [src]: file.name } });
  }
  // More may have been typed in the meantime, and any hotspot may have been moved.
  if (state.form !== form) return void (state.form && (await saveForm(state.form)));
  const hotspots = [...(pageHotspots(form) ?? before)];
  // Python leaves out an `id` or `when` that has been cleared.
  const cleared = { id: undefined, when: undefined };
  const hotspot = {
    ...(hotspots[hotspotIndex] ?? { rect: form.hotspot.rect }),
    ...cleared,
    ...fields,
  };
  if (JSON.stringify(hotspot) !== JSON.stringify(hotspots[hotspotIndex])) {
    hotspots[hotspotIndex] = hotspot;
    const unplaced = document.unplaced?.filter((_, i) => i !== form.placing);
    setHotspots([[form, hotspots, { unplaced }]]);
  }
  return void update({ form: newForm(form, hotspotIndex, hotspot) });
}

/** @param {PageRef} page */
const showPage = ({ document, index }) =>
  update({ editor: { ...state.editor, document, index }, form: null });

/** @param {PageRef} page */
export const openPage = (page) => enqueueAfterSaving(() => showPage(page));

/** @param {number} step 1 for the next page, or -1 for the one before */
export const turnPage = (step) =>
  enqueueAfterSaving((page) => {
    if (pageDocument(page).pages[page.index + step]) {
      showPage({ ...page, index: page.index + step });
    }
  });

/**
 * Save the form and close the editor. If the form has an error, the editor stays open.
 * @param {(form: FormState) => void} [onSaved]
 */
export const closeEditor = (onSaved) =>
  enqueueCommand(async () => {
    const { form } = state;
    if (form && !form.pristine) {
      await saveForm(form).catch((error) => {
        // Reopen the dialog, since a page cannot stop a second Back from closing it.
        update({ editor: { document: form.document, index: form.index, key: Date.now() } });
        throw error;
      });
      onSaved?.(form);
    }
    update({ editor: null, form: null });
  });

/** Save the form that was open when the page was last left. */
export const recoverUnsavedForm = () =>
  closeEditor((form) =>
    showNotice(`The hotspot that you were typing is saved: ${pageTitle(form)}.`),
  );

export const tryPage = () => enqueueCommand((page) => void startTrial(page).catch(showEditorError));

/**
 * Undo or redo. The form is saved first, so that Redo can bring back what was typed.
 * @param {"undo" | "redo"} direction
 */
export const runUndoOrRedo = (direction) =>
  enqueueAfterSaving(() => {
    const { form } = state;
    const isUnsavedHotspot = form && form.place === pageHotspots(form)?.length;
    const [history, step] =
      isUnsavedHotspot && direction === "undo" ? [] : undoOrRedo(state, direction);
    update({ ...history, form: null });
    if (step) showNotice(`${direction === "undo" ? "Undone" : "Redone"}: ${step.name}.`);
    if (step?.page && state.editor) showPage(step.page);
  });

/**
 * Open the form for a new hotspot.
 * @param {Rect} rect
 * @param {number} [unplacedIndex] the index of an unplaced hotspot to put there
 */
export function beginHotspot(rect, unplacedIndex = -1) {
  const chosen = state.editor && pageDocument(state.editor).unplaced?.[unplacedIndex];
  enqueueAfterSaving(async (page) => {
    const hotspot = { rect, title: "", actions: [{ kind: "link" }], ...chosen };
    const form = newForm(page, (await loadHotspots(page)).length, hotspot);
    // One that was set aside counts as typed, so any way out of the form but Cancel saves it.
    update({ form: chosen ? { ...form, placing: unplacedIndex, pristine: false } : form });
  });
}

/**
 * Open the form for one of the page's hotspots.
 * @param {number} hotspotIndex if no hotspot has this index, the form just closes
 */
export const selectHotspot = (hotspotIndex) =>
  enqueueAfterSaving((page) => {
    const hotspot = pageHotspots(page)?.[hotspotIndex];
    update({ form: hotspot ? newForm(page, hotspotIndex, hotspot) : null });
  });

export const submitForm = () =>
  enqueueCommand(async () => {
    if (state.form) await saveForm(state.form);
    update({ form: null });
  });

export const cancelForm = () => enqueueCommand(() => update({ form: null }));

/** @param {number} hotspotIndex */
export function deleteHotspot(hotspotIndex) {
  (hotspotIndex === state.form?.place ? enqueueCommand : enqueueAfterSaving)((page) => {
    const hotspots = pageHotspots(page) ?? [];
    if (hotspots[hotspotIndex]) {
      setHotspots([[page, hotspots.filter((_, i) => i !== hotspotIndex)]]);
    }
    update({ form: null });
  });
}

/**
 * Return the hotspot at a new rectangle, without the `rects` and `quote` that placed it before.
 * @type {(rect: Rect, hotspot: Hotspot) => Hotspot}
 */
function withRect(rect, { title, untitled, id, when, actions }) {
  return { rect, title, untitled, id, when, actions };
}

/**
 * Give a hotspot a new rectangle. Moves by arrow keys in a row are one step for Undo.
 * @type {(hotspotIndex: number, rect: Rect, isNudge: boolean) => void}
 */
export function moveHotspot(hotspotIndex, rect, isNudge) {
  const { editor: page, form } = state;
  const hotspots = page && pageHotspots(page);
  if (page && hotspots?.[hotspotIndex]) {
    const hotspot = withRect(rect, hotspots[hotspotIndex]);
    const series = isNudge ? `nudging ${hotspotIndex}` : undefined;
    setHotspots([[page, hotspots.map((each, i) => (i === hotspotIndex ? hotspot : each))]], series);
  } else if (form) update({ form: { ...form, hotspot: { ...form.hotspot, rect } } });
}

/**
 * Move the form's hotspot to another page, and open that page.
 * @type {(to: PageRef) => void}
 */
export const moveToPage = (to) =>
  enqueueAfterSaving(async (from) => {
    const hotspotIndex = state.form?.place ?? -1;
    if (!pageHotspots(from)?.[hotspotIndex] || pageKey(from) === pageKey(to)) return;
    const moving = (await loadHotspots(from)).slice(hotspotIndex, hotspotIndex + 1);
    await storeMedia(pageDocument(from), moving);
    const [targetHotspots, sourceHotspots] = [await loadHotspots(to), await loadHotspots(from)];
    // More may have been typed while those were fetched.
    if (!state.form?.pristine) return moveToPage(to);
    const [fromSize, toSize] = [from, to].map((page) => pageDocument(page).pages[page.index].size);
    const original = sourceHotspots[hotspotIndex];
    const hotspot = withRect(rescaleRect(original.rect, fromSize, toSize), original);
    setHotspots([
      [from, sourceHotspots.filter((_, i) => i !== hotspotIndex)],
      [to, [...targetHotspots, hotspot]],
    ]);
    update({
      editor: { ...state.editor, ...to },
      form: newForm(to, targetHotspots.length, hotspot),
    });
  });

/**
 * Change the form's fields, and optionally its files, as a function of the form.
 * @param {(form: FormState) => [Partial<Hotspot>, FormState["files"]?]} change
 */
export function editForm(change) {
  const { form } = state;
  if (!form) return;
  const [fields, files = form.files] = change(form);
  const hotspot = { ...form.hotspot, ...fields };
  update({ form: { ...form, hotspot, files, pristine: false }, editorError: null });
}

/** @param {Action[]} actions */
export const canAllAutoplay = (actions) => actions.every(canAutoplay);

/**
 * Change, add or remove one of the form's actions.
 * @param {number} actionIndex the action's index; past the last, it is added
 * @param {Action | null} action or null to remove it
 * @param {File | null} [chosen] a media file for it, or null for none; if left out, as before
 */
export function setAction(actionIndex, action, chosen) {
  const file = chosen && { id: newId(), name: chosen.name };
  if (file) {
    const storing = storage.put(chosen, file.id);
    enqueueCommand(() => storing);
  }
  editForm((form) => {
    const [actions, files] = [[...form.hotspot.actions], [...form.files]];
    actions.splice(actionIndex, 1, ...(action ? [action] : []));
    const actionFile = file === undefined ? files[actionIndex] : file;
    files.splice(actionIndex, 1, ...(action ? [actionFile] : []));
    return [{ actions, ...(!canAllAutoplay(actions) && { when: undefined }) }, files];
  });
}
