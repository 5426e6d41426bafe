/** The documents' own files, for a site that publishes them. */

import { PythonFile } from "../../../documents/client.js";
import { newId } from "../../../marks/store.js";
import { listText } from "../../../strings/formatting.js";
import { renderPage } from "../page-images.js";
import { python, storedFile } from "../python.js";

/** @import {Document, Project} from "../state/project.js" */

/** The longest side of a rendered page, in pixels. Safari allows a canvas 16 million. */
const MAX_RENDERED_SIDE = 4000;

/**
 * Render each page of an image that readers' browsers cannot show, such as a TIFF, as a JPEG.
 * @param {Document} document
 */
async function renderPages(document) {
  const files = [];
  for (const [index, { size }] of document.pages.entries()) {
    const jpeg = await renderPage(
      document,
      index,
      Math.min(MAX_RENDERED_SIDE, Math.max(...size)),
      null,
    );
    files.push(new PythonFile(newId(), document.name, () => jpeg));
  }
  return files;
}

/**
 * Return the documents whose files are published. As with `--originals` on a folder, a file is left
 * out if its words are.
 * @param {Project} project
 */
const publishedDocuments = ({ originals, text, documents }) =>
  documents.filter((document) => originals && text && document.source && document.text);

/**
 * Collect the files to publish.
 * @param {Project} project
 * @returns {Promise<object[]>} what `read_originals` takes, in paragraph_py/studio/originals.py
 */
export async function collectOriginals(project) {
  const originals = [];
  for (const document of publishedDocuments(project)) {
    const { source, name, sha256, pages } = document;
    if (!source) continue;
    const path = storedFile(source.id, name);
    const mustBeDrawn = await python.invoke("originals:must_be_drawn", path, pages.length);
    originals.push(mustBeDrawn ? { sha256, drawn: await renderPages(document) } : { sha256, path });
  }
  return originals;
}

/**
 * Return what a publisher who publishes the originals should know.
 * @param {Project} project
 * @returns {string}
 */
export function originalsNotice(project) {
  const published = publishedDocuments(project);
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
