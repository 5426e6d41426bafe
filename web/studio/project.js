/** The work in the studio, which is stored after every change, and the history of its edits. */

/**
 * @typedef {"compact" | "standard" | "fine"} Detail
 * @typedef {[number, number, number, number]} Rect left, top, right, bottom
 * @typedef {{kind: string, page?: number}
 *   & Partial<Record<"href" | "text" | "src" | "label", string>>} Action
 * @typedef {{rect: Rect, rects?: Rect[], quote?: string}} Place
 * @typedef {Place & {title: string, untitled?: boolean, actions: Action[]}} Hotspot if untitled,
 *   Python made the title up from the actions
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
 * @property {boolean} hasWords
 * @property {string} warning
 * @property {Record<number, Hotspot[]>} edits by the place of the page; others are as in `part`
 *
 * @typedef {object} Waiting a file that is not indexed yet
 * @property {string} id of its blob
 * @property {string} path with the folders that it was dropped in
 * @property {string} [name] in the pack
 * @property {string} [replaces] the id of the document of which it is a new version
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
 * @typedef {{undo(): void, redo(): void, place?: [Document, number], series?: string}} Step
 */

const VERSION = 1;

/** @returns {State} */
function emptyState() {
  const settings = { name: "", detail: /** @type {Detail} */ ("standard"), text: true };
  return { version: VERSION, ...settings, documents: [], waiting: [], media: {}, whole: null };
}

/** @param {Document} document */
export function mediaOf(document) {
  const actions = Object.values(document.edits).flatMap((all) => all.flatMap((h) => h.actions));
  return actions.flatMap((action) => action.src ?? []);
}

/**
 * A document's edits as Python takes them.
 * @param {Document} document
 * @param {number} first the place of its first page in some pack
 */
export function editsOf({ edits }, first) {
  return Object.entries(edits).map(([at, hotspots]) => ({ page: first + Number(at), hotspots }));
}

/** @param {string} name */
export const stemOf = (name) => name.replace(/^.*\//, "").replace(/(?<=.)\.[^.]*$/, "");

/** Dispatches "change". */
export class Project extends EventTarget {
  /** @type {Step[]} */
  #done = [];
  /** @type {Step[]} */
  #undone = [];

  /**
   * @param {import("./storage.js").Storage} storage
   * @param {State} state
   */
  constructor(storage, state) {
    super();
    this.storage = storage;
    this.state = state;
  }

  /** @param {import("./storage.js").Storage} storage */
  static async load(storage) {
    const state = /** @type {State | undefined} */ (await storage.loadProject());
    const project = new Project(storage, state ?? emptyState());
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
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  /** Call it after any change to `state`. It resolves once the change is stored. */
  changed() {
    const saved = this.storage.saveProject(this.state);
    this.dispatchEvent(new Event("change"));
    return saved;
  }

  /**
   * @param {Document} document
   * @param {number} index of the page
   * @param {{before: Hotspot[], after: Hotspot[]}} hotspots both, since its part may change
   * @param {string} [series] steps in a row of one series on one page are undone together
   */
  setHotspots(document, index, { before, after }, series) {
    const step = {
      series: series && `${document.id} ${index} ${series}`,
      place: /** @type {[Document, number]} */ ([document, index]),
      redo: () => void (document.edits[index] = after),
      undo: () => void (document.edits[index] = before),
    };
    const joined = step.series && step.series === this.#done.at(-1)?.series && this.#done.pop();
    this.#perform(joined ? { ...step, undo: joined.undo } : step);
  }

  /** @param {Document} document */
  remove(document) {
    const { state } = this;
    const place = state.documents.indexOf(document);
    this.#perform({
      redo: () => (state.documents = state.documents.filter((each) => each !== document)),
      undo: () => {
        document.name = this.freeName(document.name);
        state.documents.splice(place, 0, document);
      },
    });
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
    this.#perform({ redo: () => swap(old, next), undo: () => swap(next, old) });
  }

  /** @param {string} name which gets a number if a document has it already */
  freeName(name) {
    const taken = new Set(this.state.documents.map((document) => document.name));
    let free = name;
    for (let n = 2; taken.has(free); n++) free = name.replace(/(\.[^./]*)?$/, ` (${n})$1`);
    return free;
  }

  /** @returns {Step | undefined} what was undone */
  undo() {
    return this.#move(this.#done, this.#undone, "undo");
  }

  /** @returns {Step | undefined} */
  redo() {
    return this.#move(this.#undone, this.#done, "redo");
  }

  /** @param {Step} step */
  #perform(step) {
    this.#undone = [step];
    this.redo();
  }

  /**
   * @param {Step[]} from
   * @param {Step[]} to
   * @param {"undo" | "redo"} way
   */
  #move(from, to, way) {
    const step = from.pop();
    if (!step) return undefined;
    step[way]();
    to.push(step);
    this.changed();
    return step;
  }

  #sweep() {
    const { documents, waiting, whole } = this.state;
    const wanted = new Set([
      ...documents.flatMap((each) => [each.id, each.part, each.source?.id, ...mediaOf(each)]),
      ...waiting.map((file) => file.id),
      whole?.id,
    ]);
    if (!documents.length) Object.assign(this.state, { name: "", whole: null });
    const media = Object.entries(this.state.media).filter(([name]) => wanted.has(name));
    this.state.media = Object.fromEntries(media);
    // A thumbnail's id is its document's, and then more after a slash.
    return this.storage.sweep((id) => wanted.has(id.split("/")[0]));
  }
}
