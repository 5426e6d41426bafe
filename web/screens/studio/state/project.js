/**
 * The work in the studio, as it is stored. A project is never changed in place, so Undo can keep
 * earlier ones, and a view can tell what has changed by identity.
 */

/**
 * @typedef {"compact" | "standard" | "fine"} Detail
 * @typedef {{kind: string, page?: number}
 *   & Partial<Record<"href" | "text" | "src" | "label", string>>} Action
 * @typedef {{title: string, untitled?: boolean, id?: string, when?: string, actions: Action[]}}
 *   Unplaced a hotspot without its place. If it is untitled, Python made the title up.
 * @typedef {Unplaced & {rect: Rect, rects?: Rect[], quote?: string}} Hotspot
 * @typedef {{number: number, label: string, size: [number, number], hotspots: number}} PageFacts
 * @typedef {{document: string, index: number}} PageRef a document's id, and a page of it, from 0
 * @typedef {{id: string, kind: "pdf" | "image" | "tiff" | "heif"}} Source
 *
 * @typedef {object} Document
 * @property {string} id
 * @property {string} name
 * @property {{title?: string, language?: string}} [given] by the author, over its file's own
 * @property {string} sha256
 * @property {PageFacts[]} pages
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
 * @property {string} [batch] that of the file that it was added as
 * @property {string} [versionOf] the id of a document of which it seems to be a new version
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
 * @property {string} document its name
 * @property {number} page
 * @property {"blank" | "few_words" | "regular" | "identical" | "look_alike" | "no_text"} problem
 * @property {string} reason
 * @property {string} remedy
 * @property {string[]} like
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
 * @property {Waiting[]} waiting
 * @property {Record<string, string>} media the file name that each attached file came with
 * @property {{recipe: string, id: string, verdicts?: Verdict[]} | null} whole the parts joined
 *
 * @typedef {object} Form what is in the editor's form; stored as the "draft" unless `pristine`
 * @property {string} document its id
 * @property {number} index of the page
 * @property {number} place among the page's hotspots; a new one's is past the others
 * @property {Hotspot} hotspot
 * @property {({id: string, name: string} | null)[]} files the one newly chosen for each action
 * @property {number} [placing] its place among the document's `unplaced`, if it comes from there
 * @property {boolean} [pristine] whether nothing has been typed since it was opened or saved
 */

/** @type {Project} */
export const EMPTY = {
  ...{ version: 1, name: "", detail: "standard", text: true, site: {}, originals: false },
  ...{ documents: [], waiting: [], media: {}, whole: null },
};

/** @param {string} name */
export const stemOf = (name) => name.replace(/^.*\//, "").replace(/(?<=.)\.[^.]*$/, "");

/** @param {Project} project */
export const packName = ({ name, documents }) =>
  name.trim() || stemOf(documents[0]?.name ?? "") || "pack";

/** @param {Document[]} documents */
export const countPages = (documents) => documents.reduce((n, each) => n + each.pages.length, 0);

/** @type {(project: Project, id: string | undefined) => Document | undefined} */
export const findDocument = ({ documents }, id) => documents.find((each) => each.id === id);

/** @type {(documents: Document[], id: string, changes: Partial<Document>) => Document[]} */
export const withChanges = (documents, id, changes) =>
  documents.map((each) => (each.id === id ? { ...each, ...changes } : each));

/**
 * Add documents. One whose name is taken gets a number, as in "scan (2).jpg".
 * @param {Document[]} documents
 * @param {Document[]} added
 */
export function withAdded(documents, added) {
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
 * @param {Document[]} documents
 * @param {Document} copy from a pack
 * @returns the one with the same pages of the same file, which may be here under two names
 */
export function findCopy(documents, { sha256, pages, name }) {
  const same = documents
    .filter((each) => sha256 && each.sha256 === sha256)
    .filter((each) => each.pages[0].number === pages[0].number)
    .filter((each) => each.pages.length === pages.length);
  return same.find((each) => each.name === name) ?? same.at(0);
}

/**
 * @param {Project} project
 * @param {Document} document
 * @returns the document that it is offered in place of. Its own hotspots would be lost, so the
 *   offer ends once it has any.
 */
export const offeredFor = (project, { versionOf, edits }) =>
  versionOf && !Object.keys(edits).length ? findDocument(project, versionOf) : undefined;

/**
 * @param {Project} project
 * @param {Document} document
 * @returns {boolean} whether its file is here, and would now be indexed differently
 */
export function isStale(project, { source, detail, text, reading, locked, disclosed }) {
  if (source && detail !== project.detail) return true;
  const wantsText = project.text && (!locked || Boolean(disclosed));
  return source?.kind === "pdf" && (text !== wantsText || !reading);
}

/** @param {Project} project all that its `whole` depends on */
export function recipeOf({ documents, text }) {
  const places = documents.map((each) => [each.part, each.first, each.name, each.keepsEarlier]);
  return JSON.stringify([text, places]);
}

/** @param {Project} project which has none until today's documents have been checked */
export const verdictsOf = (project) =>
  project.whole?.recipe === recipeOf(project) ? project.whole.verdicts : undefined;

/**
 * A document's edits as Python takes them.
 * @param {Document} document
 * @param {number} first the place of its first page in some pack
 */
export const editsOf = ({ edits }, first) =>
  Object.entries(edits).map(([at, hotspots]) => ({ page: first + Number(at), hotspots }));

/** @param {Unplaced[]} hotspots */
export const mediaIn = (hotspots) =>
  hotspots.flatMap(({ actions }) => actions.flatMap((action) => action.src ?? []));

/** @param {Document} document */
export const mediaOf = ({ edits, unplaced = [] }) =>
  mediaIn([...Object.values(edits).flat(), ...unplaced]);

/**
 * Leave out what only Undo could have brought back, which a new visit cannot reach.
 * @param {Project} project
 * @param {Form | null} draft
 * @returns {{project: Project, isWanted: (blob: string) => boolean}}
 */
export function pruned(project, draft) {
  const { documents, waiting } = project;
  const [name, whole] = documents.length ? [project.name, project.whole] : ["", null];
  // Consent to publish files is not carried over to another set of them.
  const originals = documents.length > 0 && project.originals;
  const siteFiles = Object.values(project.site).filter((each) => typeof each === "object");
  const wanted = new Set([
    ...documents.flatMap((each) => [each.id, each.part, each.source?.id, ...mediaOf(each)]),
    ...[...waiting, ...(draft?.files ?? []), ...siteFiles, whole].map((file) => file?.id),
  ]);
  const media = Object.fromEntries(Object.entries(project.media).filter(([id]) => wanted.has(id)));
  // A thumbnail's id is its document's, and then more after a slash.
  const isWanted = (/** @type {string} */ id) => wanted.has(id.split("/")[0]);
  return { project: { ...project, name, whole, media, originals }, isWanted };
}
