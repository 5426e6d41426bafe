/** The documents' own files, for a site that publishes them. */

import { PythonFile } from "../../documents/client.js";
import { newId } from "../../marks/store.js";
import { draw } from "./pictures.js";
import { python, storedFile } from "./python.js";

/** @import {Document} from "./project.js" */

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
 * @param {Document[]} documents
 * @returns {Promise<object[]>} what `read_originals` takes, in paragraph_py/studio/originals.py
 */
export async function originalsOf(documents) {
  const originals = [];
  for (const document of documents) {
    const { source, name, sha256, pages } = document;
    if (!source) continue;
    const path = storedFile(source.id, name);
    const mustBeDrawn = await python.ask("originals:must_be_drawn", path, pages.length);
    originals.push(mustBeDrawn ? { sha256, drawn: await drawnPages(document) } : { sha256, path });
  }
  return originals;
}

/**
 * @param {Document[]} documents
 * @returns {string} what an author who publishes their originals should know
 */
export function originalsNotice(documents) {
  const published = documents.filter(({ source }) => source);
  const lacking = documents.filter(({ source }) => !source).map(({ name }) => name);
  const notices = [
    published.some(({ source }) => source?.kind === "pdf") &&
      "It publishes each PDF whole, with any hidden text, comments, attachments and metadata.",
    published.some(({ source }) => source?.kind !== "pdf") &&
      "It publishes each picture, without metadata such as where it was taken.",
    published.some(({ locked }) => locked) && "Readers will be asked for a locked PDF’s password.",
    lacking.length && `The studio has no original of ${lacking.join(", ")}, from a pack.`,
  ];
  return notices.filter(Boolean).join(" ");
}
