/** Build the project's pack: join the documents' parts, and then apply the publisher's edits. */

import { attachedFiles, partFile, python, storedFile } from "../python.js";
import { joinKey, packName, pageEdits } from "../state/project.js";
import { storage } from "../state/store.js";

/** @import {Project} from "../state/project.js" */

/** @type {{recipe: string, id: Promise<string>} | null} the latest join, finished or not */
let latestJoin = null;

/**
 * Join the documents' parts into one pack, and return the id under which that is stored.
 * @param {Project} project
 */
async function joinParts({ documents, text }) {
  const parts = documents.map((each) => {
    const { name, first, keepsEarlier: keeps = false } = each;
    return { name, first, keeps, path: partFile(each) };
  });
  const bytes = await python.invokeLong("packs:join_parts", parts, text);
  return bytes ? storage.put(new Blob([bytes])) : documents[0].part;
}

/**
 * Return the joined pack of the project. The parts are joined only if they have changed.
 * @param {Project} project
 */
export async function joinedPack(project) {
  const [recipe, { whole }] = [joinKey(project), project];
  if (latestJoin?.recipe !== recipe) {
    latestJoin = {
      recipe,
      id: whole?.recipe === recipe ? Promise.resolve(whole.id) : joinParts(project),
    };
    latestJoin.id.catch(() => (latestJoin = null));
  }
  return storedFile(await latestJoin.id, `${packName(project)}.pack`);
}

/**
 * Return the pack to publish: the joined parts, with the edited hotspots, titles and languages.
 * @param {Project} project
 */
export async function buildPack(project) {
  const { documents } = project;
  let first = 0;
  const edits = documents.flatMap((document) => {
    first += document.pages.length;
    return pageEdits(document, first - document.pages.length);
  });
  const [whole, files] = [await joinedPack(project), await attachedFiles(documents)];
  const overrides = Object.fromEntries(documents.map((each) => [each.name, each.given ?? {}]));
  const bytes = await python.invokeLong("hotspots:export_pack", whole, edits, files, overrides);
  return new Blob([bytes], { type: "application/octet-stream" });
}
