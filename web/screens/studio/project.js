/** The work in the studio, which is stored after every change, and the history of its edits. */

import { pageName } from "../../strings/pages.js";
import { History } from "./history.js";
import { counted } from "./wording.js";

/**
 * @typedef {"compact" | "standard" | "fine"} Detail
 * @typedef {[number, number, number, number]} Rect left, top, right, bottom
 * @typedef {{kind: string, page?: number}
 *   & Partial<Record<"href" | "text" | "src" | "label", string>>} Action
 * @typedef {{rect: Rect, rects?: Rect[], quote?: string}} Place
 * @typedef {Place & {title: string, untitled?: boolean, actions: Action[]}} Hotspot if untitled,
 *   Python made the title up from the actions
 * @typedef {Pick<Hotspot, "title" | "untitled" | "actions">} Unplaced
 * @typedef {{number: number, label: string, size: [number, number], hotspots: number}} Page
 * @typedef {{id: string, kind: "pdf" | "image" | "tiff" | "heif"}} Source
 *
 * @typedef {object} Document
 * @property {string} id
 * @property {string} name
 * @property {string} title
 * @property {string} sha256
 * @property {Page[]} pages
 * @property {Source | null} source none if it came in a pack
 * @property {string} part the id of the pack that holds its pages
 * @property {number} first the place of its first page in that pack
 * @property {Detail} detail
 * @property {boolean} text whether its words were asked for
 * @property {boolean} [locked] whether it is a PDF that needs a password
 * @property {boolean} [disclosed] whether the author chose to publish its words all the same
 * @property {boolean} hasWords
 * @property {number} [reading] the indexer's edition; none for the first, which kept hidden words
 * @property {string[]} [earlier] the labels of earlier versions' pages, which its part also holds
 * @property {boolean} [keepsEarlier] whether the pack holds them, so that printed copies still scan
 * @property {string} warning
 * @property {Record<number, Hotspot[]>} edits by the place of the page; others are as in `part`
 * @property {Unplaced[]} [unplaced] hotspots that a new version has no place for
 *
 * @typedef {object} Waiting a file that is not indexed yet
 * @property {string} id of its blob
 * @property {string} path with the folders that it was dropped in
 * @property {string} [name] in the pack
 * @property {string} [replaces] the id of the document of which it is a new version
 * @property {boolean} [disclosed] as for a document; if left out, as the one that it replaces
 * @property {string} [batch] the same for files that were added together, which are undone together
 * @property {number} starts visits in which work on it began
 *
 * @typedef {object} Verdict
 * @property {string} document
 * @property {number} page
 * @property {"blank" | "few_words" | "regular" | "identical" | "look_alike"} problem
 * @property {string} reason
 * @property {string} remedy
 * @property {string[]} like
 *
 * @typedef {object} State
 * @property {number} version
 * @property {string} name of the pack; if empty, the first document's
 * @property {Detail} detail
 * @property {boolean} text
 * @property {Document[]} documents
 * @property {Waiting[]} waiting
 * @property {Record<string, string>} media the file name that each attached file came with
 * @property {{recipe: string, id: string, verdicts?: Verdict[]} | null} whole the parts joined
 *
 * @typedef {object} Draft what is typed into the editor's form, and not saved yet
 * @property {string} document its id
 * @property {number} index of the page
 * @property {number} place among the page's hotspots; a new one's is past the others
 * @property {Hotspot} hotspot
 * @property {({id: string, name: string} | null)[]} files the one newly chosen for each action
 */

const VERSION = 1;

/** @returns {State} */
function emptyState() {
  const settings = { name: "", detail: /** @type {Detail} */ ("standard"), text: true };
  return { version: VERSION, ...settings, documents: [], waiting: [], media: {}, whole: null };
}

/** @param {Unplaced[]} hotspots */
export const mediaIn = (hotspots) =>
  hotspots.flatMap(({ actions }) => actions.flatMap((action) => action.src ?? []));

/** @param {Document} document */
const mediaOf = ({ edits, unplaced = [] }) => mediaIn([...Object.values(edits).flat(), ...unplaced]);

/**
 * The media files of some documents' edits. Any other came in a pack, and is in its part.
 * @param {Project} project
 * @param {Document[]} documents
 */
export async function attachedFiles({ state: { media }, storage }, documents) {
  const files = [];
  for (const id of new Set(documents.flatMap(mediaOf))) {
    if (id in media || (await storage.get(id))) files.push({ id, name: media[id] ?? id });
  }
  return files;
}

/**
 * A document's edits as Python takes them.
 * @param {Document} document
 * @param {number} first the place of its first page in some pack
 */
export function editsOf({ edits }, first) {
  return Object.entries(edits).map(([at, hotspots]) => ({ page: first + Number(at), hotspots }));
}

/**
 * A pack has no password, so a PDF that needs one keeps back its words unless the author says.
 * @param {Pick<Document, "locked" | "disclosed">} document
 * @param {{text: boolean}} settings
 */
export const wantsText = ({ locked, disclosed }, { text }) =>
  text && (!locked || Boolean(disclosed));

/** @param {string} name */
export const stemOf = (name) => name.replace(/^.*\//, "").replace(/(?<=.)\.[^.]*$/, "");

/**
 * @template {object} T
 * @param {T} target
 * @param {Partial<T>} values
 * @returns {import("./history.js").Change} gives the target those values
 */
function assignment(target, values) {
  const before = Object.fromEntries(Object.keys(values).map((k) => [k, Reflect.get(target, k)]));
  return { redo: () => Object.assign(target, values), undo: () => Object.assign(target, before) };
}

/** @param {Waiting} file */
const adding = ({ name, path, batch }) => ({ name: `adding ${name ?? path}`, series: batch });

/** Dispatches "change", and "draft" when its `draft` changes. */
export class Project extends EventTarget {
  #history = new History();

  /**
   * @param {import("./storage.js").Storage} storage
   * @param {State} state
   * @param {Draft | null} draft
   */
  constructor(storage, state, draft) {
    super();
    this.storage = storage;
    this.state = state;
    this.draft = draft;
  }

  /** @param {import("./storage.js").Storage} storage */
  static async load(storage) {
    const state = /** @type {State | undefined} */ (await storage.load("project")) ?? emptyState();
    const draft = /** @type {Draft | undefined} */ (await storage.load("draft"));
    const hasPage = draft && state.documents.some(({ id }) => id === draft.document);
    const project = new Project(storage, state, hasPage ? draft : null);
    // What only Undo could have brought back is now out of reach.
    if (storage.whole) await project.#sweep();
    return project;
  }

  get name() {
    return this.state.name.trim() || stemOf(this.state.documents[0]?.name ?? "") || "pack";
  }

  get pages() {
    return this.state.documents.reduce((sum, document) => sum + document.pages.length, 0);
  }

  get canUndo() {
    return this.#history.canUndo;
  }

  get canRedo() {
    return this.#history.canRedo;
  }

  /** Call it after any change to `state`. It resolves once the change is stored. */
  changed() {
    const saved = this.storage.save("project", this.state);
    this.dispatchEvent(new Event("change"));
    return saved;
  }

  /**
   * Store what is being typed at once, since a phone may end the page without warning.
   * @param {Draft | null} draft
   */
  keepDraft(draft) {
    this.draft = draft;
    void this.storage.save("draft", draft);
    this.dispatchEvent(new Event("draft"));
  }

  /**
   * @param {Document} document
   * @param {number} index of the page
   * @param {{before: Hotspot[], after: Hotspot[], placed?: Unplaced}} hotspots both lists, since
   *   its part may change, and the one that is then no longer set aside
   * @param {string} [series] steps in a row of one series on one page are undone together
   */
  setHotspots(document, index, { before, after, placed }, series) {
    const unplaced = document.unplaced?.filter((each) => each !== placed);
    const aside = assignment(document, placed ? { unplaced } : {});
    const page = `${document.name}, ${pageName(document.pages[index].label)}`;
    this.#perform(
      {
        name: `a change to the hotspots of ${page}`,
        series: series && `${document.id} ${index} ${series}`,
        place: [document, index],
      },
      {
        redo() {
          document.edits[index] = after;
          aside.redo();
        },
        undo() {
          document.edits[index] = before;
          aside.undo();
        },
      },
    );
  }

  /**
   * Put files in line to be indexed. Undo takes those that still wait out of it.
   * @param {Waiting[]} files one batch
   */
  enqueue(files) {
    const [{ state }, [{ batch, path }]] = [this, files];
    let waiting = files;
    this.#perform(
      { name: `adding ${files.length > 1 ? counted(files.length, "file") : path}`, series: batch },
      {
        redo: () => state.waiting.push(...waiting.map((file) => ({ ...file, starts: 0 }))),
        undo() {
          waiting = state.waiting.filter((file) => file.batch === batch);
          state.waiting = state.waiting.filter((file) => file.batch !== batch);
        },
        isSpent: () => !state.waiting.some((file) => file.batch === batch),
      },
    );
  }

  /**
   * @param {Waiting} file
   * @param {Document[]} documents that it holds
   */
  append(file, documents) {
    const { state } = this;
    const added = new Set(documents);
    this.#perform(adding(file), {
      redo: () => {
        for (const document of documents) {
          document.name = this.freeName(document.name);
          state.documents.push(document);
        }
      },
      undo: () => (state.documents = state.documents.filter((each) => !added.has(each))),
    });
  }

  /**
   * Change a document or the settings, as a part of adding a file.
   * @template {Document | State} T
   * @param {Waiting} file
   * @param {T} target
   * @param {Partial<T>} values
   */
  amend(file, target, values) {
    this.#perform(adding(file), assignment(target, values));
  }

  /**
   * @param {Document} document
   * @param {boolean} keepsEarlier
   */
  keepEarlier(document, keepsEarlier) {
    const name = `${keepsEarlier ? "keeping" : "dropping"} the earlier pages of ${document.name}`;
    this.#perform({ name }, assignment(document, { keepsEarlier }));
  }

  /** @param {Document} document */
  discardUnplaced(document) {
    const name = `discarding the hotspots that were set aside from ${document.name}`;
    this.#perform({ name }, assignment(document, { unplaced: [] }));
  }

  /** @param {Document} document */
  remove(document) {
    const { state } = this;
    const place = state.documents.indexOf(document);
    this.#perform(
      { name: `removing ${document.name}` },
      {
        redo: () => (state.documents = state.documents.filter((each) => each !== document)),
        undo: () => {
          document.name = this.freeName(document.name);
          state.documents.splice(place, 0, document);
        },
      },
    );
  }

  /**
   * @param {Document} old
   * @param {Document} next its new version
   */
  replace(old, next) {
    const { state } = this;
    /** @type {(from: Document, to: Document) => void} */
    const swap = (from, to) => {
      to.name = from.name;
      state.documents = state.documents.map((each) => (each === from ? to : each));
    };
    const change = { redo: () => swap(old, next), undo: () => swap(next, old) };
    this.#perform({ name: `replacing ${old.name}` }, change);
  }

  /**
   * @param {Document[]} incoming
   * @returns {Map<Document, Document>} for those that are here already, the one that is here
   */
  copiesOf(incoming) {
    /** @param {Document} document */
    const pagesOf = ({ sha256, pages }) => `${sha256} ${pages[0].number} ${pages.length}`;
    const here = this.state.documents.filter((each) => each.sha256);
    const byPages = new Map(here.map((each) => [pagesOf(each), each]));
    // One file may be here under two names.
    const byName = new Map(here.map((each) => [`${pagesOf(each)} ${each.name}`, each]));
    return new Map(
      incoming.flatMap((each) => {
        const own = byName.get(`${pagesOf(each)} ${each.name}`) ?? byPages.get(pagesOf(each));
        return own ? [[each, own]] : [];
      }),
    );
  }

  /** @param {string} name which gets a number if a document has it already */
  freeName(name) {
    const taken = new Set(this.state.documents.map((document) => document.name));
    let free = name;
    for (let n = 2; taken.has(free); n++) free = name.replace(/(\.[^./]*)?$/, ` (${n})$1`);
    return free;
  }

  /** @param {"undo" | "redo"} way */
  step(way) {
    const step = this.#history[way]();
    if (step) this.changed();
    return step;
  }

  /** @type {History["perform"]} */
  #perform(label, change) {
    this.#history.perform(label, change);
    this.changed();
  }

  #sweep() {
    const { documents, waiting, whole } = this.state;
    const wanted = new Set([
      ...documents.flatMap((each) => [each.id, each.part, each.source?.id, ...mediaOf(each)]),
      ...waiting.map((file) => file.id),
      ...(this.draft?.files ?? []).map((file) => file?.id),
      whole?.id,
    ]);
    if (!documents.length) Object.assign(this.state, { name: "", whole: null });
    const media = Object.entries(this.state.media).filter(([name]) => wanted.has(name));
    this.state.media = Object.fromEntries(media);
    // A thumbnail's id is its document's, and then more after a slash.
    return this.storage.sweep((id) => wanted.has(id.split("/")[0]));
  }
}
