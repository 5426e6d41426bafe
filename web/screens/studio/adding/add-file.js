/** What becomes of a file: a new document, a new version, or a pack's documents. */

import { InputError } from "../../../documents/client.js";
import { newId } from "../../../marks/store.js";
import { listText } from "../../../strings/formatting.js";
import { counted } from "../format-count.js";
import { indexFile } from "./index-file.js";
import { countPages, findCopy, findDocument, offeredFor } from "../state/project.js";
import { stemOf, withAdded, withChanges } from "../state/project.js";
import { python, storedFile } from "../python.js";
import { perform, state, tell, updateProject } from "../state/store.js";
import { findPredecessor, merge, succeed, upToDate } from "./editions.js";
import { adviceText } from "../messages.js";

/**
 * @import {Document, Project, Source, Waiting} from "../state/project.js"
 * @typedef {Waiting & {name: string}} NamedFile
 */

/** @param {NamedFile} file */
const adding = ({ name, batch }) => ({ name: `adding ${name}`, series: batch });

/**
 * Say what to look at in a new version, for as long as there is anything.
 * @param {string} news
 * @param {import("./editions.js").Succession} succession
 * @returns {boolean} whether there is
 */
function advise(news, succession) {
  /** @param {Project} project */
  function text(project) {
    const advice = adviceText(succession, findDocument(project, succession.document.id));
    return advice && `${news} ${advice}`;
  }
  if (text(state.project)) tell({ text, isFault: true });
  return Boolean(text(state.project));
}

/**
 * @param {Document} old
 * @param {Document} next
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>} false if the old document has gone in the meantime
 */
async function replace(old, next, signal) {
  const succession = await upToDate(old.id, (document) => succeed(document, next));
  signal.throwIfAborted();
  if (!succession) return false;
  const { project } = state;
  // The same file may have been added first, and offered as the new version.
  const documents = project.documents
    .filter((each) => each.sha256 !== next.sha256 || offeredFor(project, each)?.id !== old.id)
    .map((each) => (each.id === old.id ? succession.document : each));
  perform({ name: `replacing ${old.name}` }, { documents });
  if (!advise(`${old.name} was replaced.`, succession)) tell(`${old.name} was replaced.`);
  return true;
}

/** @type {(file: NamedFile, signal: AbortSignal) => Promise<void>} */
async function addPack(file, signal) {
  const { id: part, name } = file;
  await python.askLong("packs:verify_pack", storedFile(part, name));
  /** @type {Document[]} */
  const held = await python.askLong("packs:list_documents", storedFile(part, name));
  const asItIs = { part, source: null, warning: "", keepsEarlier: true, edits: {} };
  const incoming = held.map((each) => ({ ...each, ...asItIs, id: newId() }));
  const own = incoming.map((each) => findCopy(state.project.documents, each));
  const fresh = incoming.filter((_, i) => !own[i]);
  await python.ask("packs:check_page_count", name, countPages([...state.project.documents, ...fresh]));
  const changed = [];
  for (const [i, known] of own.entries()) {
    const changes = await upToDate(known?.id, (document) => merge(document, incoming[i]));
    signal.throwIfAborted();
    if (!known || !changes) continue;
    perform(adding(file), { documents: withChanges(state.project.documents, known.id, changes) });
    changed.push(known.name);
  }
  const { documents } = state.project;
  const text = held.some((each) => each.text || each.locked);
  const settings = documents.length ? {} : { name: stemOf(name), detail: held[0].detail, text };
  if (fresh.length) perform(adding(file), { ...settings, documents: withAdded(documents, fresh) });
  const count = held.length - fresh.length;
  const were = `${counted(count, "document")} ${count > 1 ? "were" : "was"}`;
  const gain = changed.length ? ` What it adds is now in ${listText(changed)}.` : "";
  if (count) tell(`${name}: ${were} here already.${gain}`);
}

/** @type {(file: NamedFile, signal: AbortSignal) => Promise<void>} */
export async function addFile(file, signal) {
  const { id, name, batch } = file;
  const { kind, sha256 } = await python.askLong("inputs:identify", storedFile(id, name));
  signal.throwIfAborted();
  const { documents } = state.project;
  const old = findDocument(state.project, file.replaces);
  if (kind === "pack" && old) {
    const remedy = `choose a PDF or an image for ${old.name}, or give the pack to Add files`;
    throw new InputError(`${name}: a pack cannot replace a document; ${remedy}.`);
  }
  if (kind === "pack") return addPack(file, signal);

  const [source, disclosed] = [{ id, kind }, file.disclosed ?? old?.disclosed];
  const same = (old ? [old] : documents).filter((each) => each.sha256 === sha256);
  // A document that came in a pack gains its file, and with it pictures of its pages.
  const bare = same.filter((each) => !each.source);
  if (bare.length) {
    const sourced = documents.map((each) => (bare.includes(each) ? { ...each, source } : each));
    return perform(adding(file), { documents: sourced });
  }
  if (same.some((each) => (old ? each.disclosed === disclosed : each.name === name))) {
    return tell(`${name} is here already.`);
  }
  const input = { name, sha256, source, disclosed };
  const indexed = await indexFile(input, countPages(documents.filter((d) => d !== old)), signal);
  const document = { ...input, ...indexed, id: newId(), batch, edits: {} };
  if (old && (await replace(old, document, signal))) return undefined;
  const earlier = await findPredecessor(document);
  signal.throwIfAborted();
  const added = withAdded(state.project.documents, [{ ...document, versionOf: earlier?.id }]);
  perform(adding(file), { documents: added });
  // The offer itself may be a long way down the page.
  const offer = `${added.at(-1)?.name} can replace ${earlier?.name}: choose under its name, below.`;
  /** @param {Project} now */
  function text(now) {
    const own = findDocument(now, document.id);
    return own && offeredFor(now, own) ? offer : "";
  }
  return earlier && tell({ text });
}

/**
 * Index a document again by today's settings. It is no step for Undo, and neither are they.
 * @param {Document} stale
 * @param {AbortSignal} signal
 */
export async function reindex(stale, signal) {
  const source = /** @type {Source} */ (stale.source);
  const indexed = await indexFile({ ...stale, source }, 0, signal);
  const succession = await upToDate(stale.id, (old) => succeed(old, { ...old, ...indexed }));
  signal.throwIfAborted();
  if (!succession) return;
  updateProject({ documents: withChanges(state.project.documents, stale.id, succession.document) });
  advise(`${stale.name} was indexed again.`, succession);
}
