/**
 * The publisher's project, as it is stored. A project is never changed in place, so Undo can keep
 * earlier ones, and a view can tell what has changed by identity.
 */

/**
 * The property names of these types are keys in the browser's storage, and must not change.
 * A "part" is a pack that holds the indexed pages of one file that was added.
 *
 * @typedef {"compact" | "standard" | "fine"} Detail
 * @typedef {{kind: string, page?: number}
 *   & Partial<Record<"href" | "text" | "src" | "label", string>>} Action
 * @typedef {{title: string, untitled?: boolean, id?: string, when?: string, actions: Action[]}}
 *   UnplacedHotspot a hotspot with no rectangle. If `untitled`, Python generated its title.
 * @typedef {UnplacedHotspot & {rect: Rect, rects?: Rect[], quote?: string}} Hotspot
 * @typedef {{number: number, label: string, size: [number, number], hotspots: number}} PageInfo
 * @typedef {{document: string, index: number}} PageRef a document's id, and a page's index in it
 * @typedef {{id: string, kind: "pdf" | "image" | "tiff" | "heif"}} Source
 *
 * @typedef {object} Document
 * @property {string} id
 * @property {string} name
 * @property {{title?: string, language?: string}} [given] the publisher's, in place of the file's
 * @property {string} sha256
 * @property {PageInfo[]} pages
 * @property {Source | null} source its stored file; null if it came in a pack
 * @property {string} part the id of the stored pack that holds its pages
 * @property {number} first the index of its first page in that pack
 * @property {Detail} detail
 * @property {boolean} text whether it was indexed with its words
 * @property {boolean} [locked] whether it is a PDF that needs a password
 * @property {boolean} [disclosed] whether the publisher chose to publish a locked PDF's words
 * @property {boolean} hasWords
 * @property {number} [reading] the version of the text extraction; absent for the first, which
 *   kept hidden words
 * @property {string[]} [earlier] the labels of earlier editions' pages that its part also holds
 * @property {boolean} [keepsEarlier] whether to publish those, so that printed copies still scan
 * @property {string} warning
 * @property {Record<number, Hotspot[]>} edits each edited page's hotspots, by the page's index;
 *   other pages have those in `part`
 * @property {UnplacedHotspot[]} [unplaced] hotspots that a new edition has no place for
 * @property {string} [batch] the batch of files that it was added in
 * @property {string} [versionOf] the id of a document of which it seems to be a new edition
 *
 * @typedef {object} QueuedFile a file that is not indexed yet
 * @property {string} id of its blob
 * @property {string} path with the folders that it was dropped in
 * @property {string} [name] in the pack
 * @property {string} [replaces] the id of the document of which it is a new edition
 * @property {boolean} [disclosed] as for a document; by default, that of the document it replaces
 * @property {string} [batch] shared by files that were added together, and are undone together
 * @property {number} starts how many times indexing it has begun
 *
 * @typedef {object} Finding a page that `paragraph check` lists
 * @property {string} document its name
 * @property {number} page
 * @property {"blank" | "few_words" | "regular" | "identical" | "look_alike" | "no_text"} problem
 * @property {string} reason
 * @property {string} remedy
 * @property {string[]} like the pages that it resembles
 *
 * @typedef {{id: string, name: string}} StoredFile
 *
 * @typedef {object} SiteSettings by their names in paragraph_py/site/settings.py, which checks them
 * @property {string} [title]
 * @property {string} [description]
 * @property {StoredFile} [logo]
 * @property {string} [colour]
 * @property {string} [address]
 * @property {string} [language]
 * @property {StoredFile} [strings]
 *
 * @typedef {object} Project
 * @property {number} version
 * @property {string} name of the pack; if empty, the first document's
 * @property {Detail} detail
 * @property {boolean} text
 * @property {SiteSettings} site
 * @property {boolean} originals whether the site publishes the documents' own files
 * @property {Document[]} documents
 * @property {QueuedFile[]} waiting
 * @property {Record<string, string>} media the file name that each attached file came with
 * @property {{recipe: string, id: string, verdicts?: Finding[]} | null} whole all parts joined
 *   into one pack, with the `joinKey` that it was made for and its findings
 *
 * @typedef {object} FormState the editor's form; stored as the "draft" unless `pristine`
 * @property {string} document its id
 * @property {number} index of the page
 * @property {number} place its index among the page's hotspots; a new one's is past the last
 * @property {Hotspot} hotspot
 * @property {({id: string, name: string} | null)[]} files the one newly chosen for each action
 * @property {number} [placing] its index in the document's `unplaced`, if it comes from there
 * @property {boolean} [pristine] whether nothing has been typed since it was opened or saved
 */

/** @type {Project} */
export const EMPTY_PROJECT = {
  version: 1,
  name: "",
  detail: "standard",
  text: true,
  site: {},
  originals: false,
  documents: [],
  waiting: [],
  media: {},
  whole: null,
};

/**
 * Return a file's name without its folders or its suffix.
 * @param {string} name
 */
export const fileStem = (name) => name.replace(/^.*\//, "").replace(/(?<=.)\.[^.]*$/, "");

/** @param {Project} project */
export const packName = ({ name, documents }) =>
  name.trim() || fileStem(documents[0]?.name ?? "") || "pack";

/** @param {Document[]} documents */
export const countPages = (documents) => documents.reduce((n, each) => n + each.pages.length, 0);

/** @type {(project: Project, id: string | undefined) => Document | undefined} */
export const findDocument = ({ documents }, id) => documents.find((each) => each.id === id);

/**
 * Return the documents, with the one of this id changed.
 * @type {(documents: Document[], id: string, changes: Partial<Document>) => Document[]}
 */
export const withDocumentChanged = (documents, id, changes) =>
  documents.map((each) => (each.id === id ? { ...each, ...changes } : each));

/**
 * Return the documents with more added. A name that is taken gets a number: "scan (2).jpg".
 * @param {Document[]} documents
 * @param {Document[]} added
 */
export function withDocumentsAdded(documents, added) {
  const taken = new Set(documents.map(({ name }) => name));
  const named = added.map((document) => {
    let { name } = document;
    for (let n = 2; taken.has(name); n++) name = document.name.replace(/(\.[^./]*)?$/, ` (${n})$1`);
    taken.add(name);
    return { ...document, name };
  });
  return [...documents, ...named];
}

/**
 * Find the document with the same pages of the same file. If there are two, prefer the same name.
 * @param {Document[]} documents
 * @param {Document} copy from a pack
 */
export function findCopy(documents, { sha256, pages, name }) {
  const same = documents
    .filter((each) => sha256 && each.sha256 === sha256)
    .filter((each) => each.pages[0].number === pages[0].number)
    .filter((each) => each.pages.length === pages.length);
  return same.find((each) => each.name === name) ?? same.at(0);
}

/**
 * Return the document that this one is offered as a new edition of. The offer ends once this one
 * has hotspots of its own, since replacing would lose them.
 * @param {Project} project
 * @param {Document} document
 */
export const offeredPredecessor = (project, { versionOf, edits }) =>
  versionOf && !Object.keys(edits).length ? findDocument(project, versionOf) : undefined;

/**
 * Return whether a document's file is stored, and the current settings would index it differently.
 * @param {Project} project
 * @param {Document} document
 * @returns {boolean}
 */
export function needsReindexing(project, { source, detail, text, reading, locked, disclosed }) {
  if (source && detail !== project.detail) return true;
  const shouldHaveText = project.text && (!locked || Boolean(disclosed));
  return source?.kind === "pdf" && (text !== shouldHaveText || !reading);
}

/**
 * Return a string that changes whenever the parts have to be joined again.
 * @param {Project} project
 */
export function joinKey({ documents, text }) {
  const parts = documents.map((each) => [each.part, each.first, each.name, each.keepsEarlier]);
  return JSON.stringify([text, parts]);
}

/**
 * Return the findings, or undefined until the current documents have been checked.
 * @param {Project} project
 */
export const currentFindings = (project) =>
  project.whole?.recipe === joinKey(project) ? project.whole.verdicts : undefined;

/**
 * Return a document's edited pages in the form that Python takes.
 * @param {Document} document
 * @param {number} first the index of its first page in the pack that Python is given
 */
export const pageEdits = ({ edits }, first) =>
  Object.entries(edits).map(([index, hotspots]) => ({ page: first + Number(index), hotspots }));

/**
 * Return the names of the media files that some hotspots use.
 * @param {UnplacedHotspot[]} hotspots
 */
export const hotspotMedia = (hotspots) =>
  hotspots.flatMap(({ actions }) => actions.flatMap((action) => action.src ?? []));

/**
 * Return the names of the media files that a document's edited and unplaced hotspots use.
 * @param {Document} document
 */
export const documentMedia = ({ edits, unplaced = [] }) =>
  hotspotMedia([...Object.values(edits).flat(), ...unplaced]);

/**
 * Drop what only Undo could have brought back, since Undo's history does not outlast a visit.
 * @param {Project} project
 * @param {FormState | null} unsavedForm
 * @returns {{project: Project, isNeeded: (blobId: string) => boolean}}
 */
export function pruneProject(project, unsavedForm) {
  const { documents, waiting } = project;
  const [name, whole] = documents.length ? [project.name, project.whole] : ["", null];
  // Consent to publish files is not carried over to another set of them.
  const originals = documents.length > 0 && project.originals;
  const siteFiles = Object.values(project.site).filter((each) => typeof each === "object");
  const neededIds = new Set([
    ...documents.flatMap((each) => [each.id, each.part, each.source?.id, ...documentMedia(each)]),
    ...[...waiting, ...(unsavedForm?.files ?? []), ...siteFiles, whole].map((file) => file?.id),
  ]);
  const media = Object.fromEntries(
    Object.entries(project.media).filter(([id]) => neededIds.has(id)),
  );
  // A thumbnail's id starts with its document's id and a slash.
  const isNeeded = (/** @type {string} */ id) => neededIds.has(id.split("/")[0]);
  return { project: { ...project, name, whole, media, originals }, isNeeded };
}
