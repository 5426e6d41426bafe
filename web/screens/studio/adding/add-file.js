/** Add one file to the project: as a new document, a new edition of one, or a pack's documents. */

import { InputError } from "../../../documents/client.js";
import { newId } from "../../../marks/store.js";
import { listText } from "../../../strings/formatting.js";
import { formatCount } from "../format-count.js";
import { editionAdvice } from "../messages.js";
import { python, storedFile } from "../python.js";
import {
  countPages,
  fileStem,
  findCopy,
  findDocument,
  offeredPredecessor,
  withDocumentChanged,
  withDocumentsAdded,
} from "../state/project.js";
import { showNotice, state, updateProject, updateWithUndo } from "../state/store.js";
import { findPredecessor, mapToEdition, mergeWithCopy, withLatestDocument } from "./editions.js";
import { indexFile } from "./index-file.js";

/**
 * @import {Document, Project, Source, QueuedFile} from "../state/project.js"
 * @typedef {QueuedFile & {name: string}} NamedFile
 */

/**
 * Return the label of the Undo step that adds a file.
 * @param {NamedFile} file
 */
const addingStep = ({ name, batch }) => ({ name: `adding ${name}`, series: batch });

/**
 * Show what to check in a new edition, for as long as there is anything.
 * @param {string} headline
 * @param {import("./editions.js").EditionMapping} mapping
 * @returns {boolean} whether there is anything now
 */
function showEditionAdvice(headline, mapping) {
  /** @param {Project} project */
  function text(project) {
    const advice = editionAdvice(mapping, findDocument(project, mapping.document.id));
    return advice && `${headline} ${advice}`;
  }
  if (text(state.project)) showNotice({ text, isError: true });
  return Boolean(text(state.project));
}

/**
 * Replace a document by its new edition, which takes over its hotspots.
 * @param {Document} old
 * @param {Document} next
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>} false if the old document has gone in the meantime
 */
async function replaceDocument(old, next, signal) {
  const mapping = await withLatestDocument(old.id, (document) => mapToEdition(document, next));
  signal.throwIfAborted();
  if (!mapping) return false;
  const { project } = state;
  // The same file may have been added first, and offered as the new edition.
  const documents = project.documents
    .filter(
      (each) => each.sha256 !== next.sha256 || offeredPredecessor(project, each)?.id !== old.id,
    )
    .map((each) => (each.id === old.id ? mapping.document : each));
  updateWithUndo({ name: `replacing ${old.name}` }, { documents });
  const headline = `${old.name} was replaced.`;
  if (!showEditionAdvice(headline, mapping)) showNotice(headline);
  return true;
}

/**
 * Add a pack's documents. Those that the project already has are merged into its own.
 * @type {(file: NamedFile, signal: AbortSignal) => Promise<void>}
 */
async function addPack(file, signal) {
  const { id: part, name } = file;
  await python.invokeLong("packs:verify_pack", storedFile(part, name));
  /** @type {Document[]} */
  const packed = await python.invokeLong("packs:list_documents", storedFile(part, name));
  const commonFields = { part, source: null, warning: "", keepsEarlier: true, edits: {} };
  const incoming = packed.map((each) => ({ ...each, ...commonFields, id: newId() }));
  const existing = incoming.map((each) => findCopy(state.project.documents, each));
  const newDocuments = incoming.filter((_, i) => !existing[i]);
  const pageCount = countPages([...state.project.documents, ...newDocuments]);
  await python.invoke("packs:check_page_count", name, pageCount);
  const changedNames = [];
  for (const [i, known] of existing.entries()) {
    const changes = await withLatestDocument(known?.id, (document) =>
      mergeWithCopy(document, incoming[i]),
    );
    signal.throwIfAborted();
    if (!known || !changes) continue;
    updateWithUndo(addingStep(file), {
      documents: withDocumentChanged(state.project.documents, known.id, changes),
    });
    changedNames.push(known.name);
  }
  const { documents } = state.project;
  const text = packed.some((each) => each.text || each.locked);
  const settings = documents.length ? {} : { name: fileStem(name), detail: packed[0].detail, text };
  if (newDocuments.length) {
    const all = withDocumentsAdded(documents, newDocuments);
    updateWithUndo(addingStep(file), { ...settings, documents: all });
  }
  const count = packed.length - newDocuments.length;
  const were = `${formatCount(count, "document")} ${count > 1 ? "were" : "was"}`;
  const mergeText = changedNames.length ? ` What it adds is now in ${listText(changedNames)}.` : "";
  if (count) showNotice(`${name}: ${were} here already.${mergeText}`);
}

/**
 * Add a queued file to the project, according to its kind and to what is there already.
 * @type {(file: NamedFile, signal: AbortSignal) => Promise<void>}
 */
export async function addFile(file, signal) {
  const { id, name, batch } = file;
  const { kind, sha256 } = await python.invokeLong("inputs:identify", storedFile(id, name));
  signal.throwIfAborted();
  const { documents } = state.project;
  const old = findDocument(state.project, file.replaces);
  if (kind === "pack" && old) {
    const remedy = `choose a PDF or an image for ${old.name}, or give the pack to Add files`;
    throw new InputError(`${name}: a pack cannot replace a document; ${remedy}.`);
  }
  if (kind === "pack") return addPack(file, signal);

  const [source, disclosed] = [{ id, kind }, file.disclosed ?? old?.disclosed];
  const sameFile = (old ? [old] : documents).filter((each) => each.sha256 === sha256);
  // A document that came in a pack gains its file, and with it pictures of its pages.
  const withoutSource = sameFile.filter((each) => !each.source);
  if (withoutSource.length) {
    const withSource = documents.map((each) =>
      withoutSource.includes(each) ? { ...each, source } : each,
    );
    return updateWithUndo(addingStep(file), { documents: withSource });
  }
  if (sameFile.some((each) => (old ? each.disclosed === disclosed : each.name === name))) {
    return showNotice(`${name} is here already.`);
  }
  const input = { name, sha256, source, disclosed };
  const indexed = await indexFile(input, countPages(documents.filter((d) => d !== old)), signal);
  const document = { ...input, ...indexed, id: newId(), batch, edits: {} };
  if (old && (await replaceDocument(old, document, signal))) return undefined;
  const predecessor = await findPredecessor(document);
  signal.throwIfAborted();
  const added = withDocumentsAdded(state.project.documents, [
    { ...document, versionOf: predecessor?.id },
  ]);
  updateWithUndo(addingStep(file), { documents: added });
  const addedName = added.at(-1)?.name;
  // The offer itself may be a long way down the page.
  const offer = `${addedName} can replace ${predecessor?.name}: choose under its name, below.`;
  /** @param {Project} project */
  function text(project) {
    const existing = findDocument(project, document.id);
    return existing && offeredPredecessor(project, existing) ? offer : "";
  }
  return predecessor && showNotice({ text });
}

/**
 * Index a document again with the current settings. Like the settings, this is no step for Undo.
 * @param {Document} stale
 * @param {AbortSignal} signal
 */
export async function reindex(stale, signal) {
  const source = /** @type {Source} */ (stale.source);
  const indexed = await indexFile({ ...stale, source }, 0, signal);
  const mapping = await withLatestDocument(stale.id, (old) =>
    mapToEdition(old, { ...old, ...indexed }),
  );
  signal.throwIfAborted();
  if (!mapping) return;
  updateProject({
    documents: withDocumentChanged(state.project.documents, stale.id, mapping.document),
  });
  showEditionAdvice(`${stale.name} was indexed again.`, mapping);
}
