/**
 * What can be done in the editor. Only Cancel and Delete throw away what was typed. Every other
 * command saves it first, and is not done if it holds a mistake.
 */

import { canAutoplay } from "../../../content/actions.js";
import { newId } from "../../../marks/store.js";
import { pageName } from "../../../strings/pages.js";
import { stepped } from "../state/history.js";
import { startTrial } from "../publishing/build-pack.js";
import { findDocument, withChanges } from "../state/project.js";
import { askOfPage, storedFile } from "../python.js";
import { perform, state, storage, tell, update, updateProject } from "../state/store.js";
import { keepMedia } from "../adding/editions.js";
import { rescaled } from "./rect-edits.js";

/** @import {Action, Document, Form, Hotspot, PageRef} from "../state/project.js" */

/** @type {Promise<unknown>} each command waits for those before it, which may be with Python */
let queue = Promise.resolve();

/** @param {PageRef} page */
const documentOf = (page) => /** @type {Document} */ (findDocument(state.project, page.document));

/** @param {PageRef} page */
const titleOf = (page) =>
  `${documentOf(page).name}, ${pageName(documentOf(page).pages[page.index].label)}`;

/** @param {PageRef} page which goes by its part, since a document may be indexed again */
export const pageKey = (page) => `${documentOf(page).part} ${documentOf(page).first + page.index}`;

/** @type {(page: PageRef) => Hotspot[] | undefined} nothing until they have been loaded */
export function hotspotsOn(page) {
  const { edits, pages } = documentOf(page);
  return edits[page.index] ?? (pages[page.index].hotspots ? state.originals[pageKey(page)] : []);
}

/** @type {(page: PageRef) => Promise<Hotspot[]>} */
export async function loadHotspots(page) {
  const [known, key] = [hotspotsOn(page), pageKey(page)];
  if (known) return known;
  const hotspots = await askOfPage(documentOf(page), page.index, "hotspots:list_page_hotspots");
  update({ originals: { ...state.originals, [key]: hotspots } });
  return documentOf(page) ? loadHotspots(page) : [];
}

/** @param {Error} mistake */
export const showMistake = (mistake) => void update({ mistake });

/** @param {(page: PageRef) => unknown} work given the page that is open */
function command(work) {
  queue = queue
    .then(() => {
      update({ mistake: null });
      return work(/** @type {PageRef} */ (state.editor));
    })
    .catch(showMistake);
}

/** @type {typeof command} */
const afterSaving = (work) =>
  command(async (page) => {
    if (state.form && !state.form.pristine) await save(state.form);
    return work(page);
  });

/** @type {(page: PageRef, place: number, hotspot: Hotspot) => Form} */
function formFor({ document, index }, place, hotspot) {
  const typed = { ...hotspot, title: hotspot.untitled ? "" : hotspot.title };
  const files = hotspot.actions.map(() => null);
  return { document, index, place, hotspot: typed, files, pristine: true };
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
    documents = withChanges(documents, id, { ...changes, edits });
  }
  const [[{ document, index }]] = pages;
  const page = { document, index };
  const name = `a change to the hotspots of ${titleOf(page)}`;
  perform({ name, page, series: series && `${pageKey(page)} ${series}` }, { documents });
}

/** @type {(form: Form) => Promise<void>} */
async function save(form) {
  const [document, before] = [documentOf(form), await loadHotspots(form)];
  const place = Math.min(form.place, before.length);
  const typed = { ...form.hotspot, quote: before[place]?.quote };
  const files = form.files.map((file) => file && storedFile(file.id, file.name));
  const named = files.map((file) => file && { name: file.name, path: file });
  const fields = await askOfPage(document, form.index, "form:parse_form", typed, named);
  for (const [i, file] of files.entries()) {
    if (!file) continue;
    const src = await storage.put(await file.blob(), fields.actions[i].src);
    updateProject({ media: { ...state.project.media, [src]: file.name } });
  }
  // More may have been typed in the meantime, and any hotspot may have been moved.
  if (state.form !== form) return void (state.form && (await save(state.form)));
  const hotspots = [...(hotspotsOn(form) ?? before)];
  // Python leaves out an `id` or `when` that has been cleared.
  const cleared = { id: undefined, when: undefined };
  const hotspot = { ...(hotspots[place] ?? { rect: form.hotspot.rect }), ...cleared, ...fields };
  if (JSON.stringify(hotspot) !== JSON.stringify(hotspots[place])) {
    hotspots[place] = hotspot;
    const unplaced = document.unplaced?.filter((_, i) => i !== form.placing);
    setHotspots([[form, hotspots, { unplaced }]]);
  }
  return void update({ form: formFor(form, place, hotspot) });
}

/** @param {PageRef} page */
const show = ({ document, index }) =>
  update({ editor: { ...state.editor, document, index }, form: null });

/** @param {PageRef} page */
export const openPage = (page) => afterSaving(() => show(page));

/** @param {number} by pages */
export const turnPage = (by) =>
  afterSaving((page) => {
    if (documentOf(page).pages[page.index + by]) show({ ...page, index: page.index + by });
  });

/** @param {(form: Form) => void} [onSaved] */
export const closeEditor = (onSaved) =>
  command(async () => {
    const { form } = state;
    if (form && !form.pristine) {
      await save(form).catch((error) => {
        // Opened afresh, since a browser lets nobody refuse a second Back.
        update({ editor: { document: form.document, index: form.index, key: Date.now() } });
        throw error;
      });
      onSaved?.(form);
    }
    update({ editor: null, form: null });
  });

/** Save what was being typed when the page was last left, as leaving the form does. */
export const recoverDraft = () =>
  closeEditor((form) => tell(`The hotspot that you were typing is saved: ${titleOf(form)}.`));

export const tryPage = () => command((page) => void startTrial(page).catch(showMistake));

/** @param {"undo" | "redo"} way what was typed is saved first, so Redo can bring it back */
export const takeStep = (way) =>
  afterSaving(() => {
    const { form } = state;
    const wasDrawn = form && form.place === hotspotsOn(form)?.length;
    const [history, step] = wasDrawn && way === "undo" ? [] : stepped(state, way);
    update({ ...history, form: null });
    if (step) tell(`${way === "undo" ? "Undone" : "Redone"}: ${step.name}.`);
    if (step?.page && state.editor) show(step.page);
  });

/**
 * @param {Rect} rect
 * @param {number} [placing] which of the hotspots that were set aside is to go there
 */
export function beginHotspot(rect, placing = -1) {
  const chosen = state.editor && documentOf(state.editor).unplaced?.[placing];
  afterSaving(async (page) => {
    const hotspot = { rect, title: "", actions: [{ kind: "link" }], ...chosen };
    const form = formFor(page, (await loadHotspots(page)).length, hotspot);
    // One that was set aside counts as typed, so any way out of the form but Cancel saves it.
    update({ form: chosen ? { ...form, placing, pristine: false } : form });
  });
}

/** @param {number} place any with no hotspot just closes the form */
export const chooseHotspot = (place) =>
  afterSaving((page) => {
    const hotspot = hotspotsOn(page)?.[place];
    update({ form: hotspot ? formFor(page, place, hotspot) : null });
  });

export const submitForm = () =>
  command(async () => {
    if (state.form) await save(state.form);
    update({ form: null });
  });

export const cancelForm = () => command(() => update({ form: null }));

/** @param {number} place */
export function deleteHotspot(place) {
  (place === state.form?.place ? command : afterSaving)((page) => {
    const hotspots = hotspotsOn(page) ?? [];
    if (hotspots[place]) setHotspots([[page, hotspots.filter((_, i) => i !== place)]]);
    update({ form: null });
  });
}

/** @type {(rect: Rect, hotspot: Hotspot) => Hotspot} without its lines, or words that placed it */
function placedAt(rect, { title, untitled, id, when, actions }) {
  return { rect, title, untitled, id, when, actions };
}

/** @type {(place: number, rect: Rect, byKey: boolean) => void} */
export function moveHotspot(place, rect, byKey) {
  const { editor: page, form } = state;
  const hotspots = page && hotspotsOn(page);
  if (page && hotspots?.[place]) {
    const hotspot = placedAt(rect, hotspots[place]);
    const series = byKey ? `nudging ${place}` : undefined;
    setHotspots([[page, hotspots.map((each, i) => (i === place ? hotspot : each))]], series);
  } else if (form) update({ form: { ...form, hotspot: { ...form.hotspot, rect } } });
}

/** @type {(to: PageRef) => void} the hotspot in the form goes there, and the editor with it */
export const moveToPage = (to) =>
  afterSaving(async (from) => {
    const place = state.form?.place ?? -1;
    if (!hotspotsOn(from)?.[place] || pageKey(from) === pageKey(to)) return;
    await keepMedia(documentOf(from), (await loadHotspots(from)).slice(place, place + 1));
    const [there, here] = [await loadHotspots(to), await loadHotspots(from)];
    // More may have been typed while those were fetched.
    if (!state.form?.pristine) return moveToPage(to);
    const [fromSize, toSize] = [from, to].map((page) => documentOf(page).pages[page.index].size);
    const hotspot = placedAt(rescaled(here[place].rect, fromSize, toSize), here[place]);
    setHotspots([
      [from, here.filter((_, i) => i !== place)],
      [to, [...there, hotspot]],
    ]);
    update({ editor: { ...state.editor, ...to }, form: formFor(to, there.length, hotspot) });
  });

/** @param {(form: Form) => [Partial<Hotspot>, Form["files"]?]} change */
export function editForm(change) {
  const { form } = state;
  if (!form) return;
  const [fields, files = form.files] = change(form);
  const hotspot = { ...form.hotspot, ...fields };
  update({ form: { ...form, hotspot, files, pristine: false }, mistake: null });
}

/** @param {Action[]} actions */
export const canStartUnasked = (actions) => actions.every(canAutoplay);

/**
 * @param {number} at the place of the action; past the others, it is added
 * @param {Action | null} action or null to remove it
 * @param {File | null} [chosen] a media file for it, or null for none; if left out, as before
 */
export function setAction(at, action, chosen) {
  const file = chosen && { id: newId(), name: chosen.name };
  if (file) {
    const storing = storage.put(chosen, file.id);
    command(() => storing);
  }
  editForm((form) => {
    const [actions, files] = [[...form.hotspot.actions], [...form.files]];
    actions.splice(at, 1, ...(action ? [action] : []));
    files.splice(at, 1, ...(action ? [file === undefined ? files[at] : file] : []));
    return [{ actions, ...(!canStartUnasked(actions) && { when: undefined }) }, files];
  });
}
