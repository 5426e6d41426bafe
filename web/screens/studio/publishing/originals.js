/** The documents' own files, for a site that publishes them. */

import { PythonFile } from "../../../documents/client.js";
import { newId } from "../../../marks/store.js";
import { listText } from "../../../strings/formatting.js";
import { draw } from "../page-images.js";
import { python, storedFile } from "../python.js";

/** @import {Document, Project} from "../state/project.js" */

/** Pixels, at most, of a page that is drawn: Safari allows a canvas 16 million. */
const DRAWN_SIDE = 4000;

/** @param {Document} document an image that readers' browsers cannot show, such as a TIFF */
async function drawnPages(document) {
  const files = [];
  for (const [index, { size }] of document.pages.entries()) {
    const jpeg = await draw(document, index, Math.min(DRAWN_SIDE, Math.max(...size)), null);
    files.push(new PythonFile(newId(), document.name, () => jpeg));
  }
  return files;
}

/**
 * As in a folder that `--originals` names, a file is kept back if its words are.
 * @param {Project} project
 */
const publishedIn = ({ originals, text, documents }) =>
  documents.filter((document) => originals && text && document.source && document.text);

/**
 * @param {Project} project
 * @returns {Promise<object[]>} what `read_originals` takes, in paragraph_py/studio/originals.py
 */
export async function originalsOf(project) {
  const originals = [];
  for (const document of publishedIn(project)) {
    const { source, name, sha256, pages } = document;
    if (!source) continue;
    const path = storedFile(source.id, name);
    const mustBeDrawn = await python.ask("originals:must_be_drawn", path, pages.length);
    originals.push(mustBeDrawn ? { sha256, drawn: await drawnPages(document) } : { sha256, path });
  }
  return originals;
}

/**
 * @param {Project} project
 * @returns {string} what an author who publishes the originals should know
 */
export function originalsNotice(project) {
  const published = publishedIn(project);
  const [pdfs, others] = [
    published.filter(({ source }) => source?.kind === "pdf"),
    project.documents.filter((each) => project.originals && !published.includes(each)),
  ].map((documents) => listText(documents.map(({ name }) => name)));
  const notices = [
    pdfs &&
      `The site publishes the whole file of ${pdfs}, with any hidden text, comments, ` +
        "attachments and metadata.",
    published.some(({ source }) => source?.kind !== "pdf") &&
      "The site publishes each picture, without metadata such as where it was taken.",
    published.some(({ locked }) => locked) && "Readers will be asked for a locked PDF’s password.",
    others && `Not published, since the file is not here or its words are kept back: ${others}.`,
  ];
  return notices.filter(Boolean).join(" ");
}
