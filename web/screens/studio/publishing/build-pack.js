/** From the project to its pack: to check it, to try it, and to download it or a site. */

import { engine } from "../../../engine/client.js";
import { newId } from "../../../marks/store.js";
import { saveFile } from "../../../ui/save-file.js";
import { originalsNotice } from "./originals.js";
import { editsOf, packName, recipeOf, verdictsOf } from "../state/project.js";
import { siteZip } from "./build-site.js";
import { attachedFiles, partOf, python, started, storedFile } from "../python.js";
import { complain, isBusy, state, storage, tell, until, update, updateProject } from "../state/store.js";

/** @import {PageRef, Project} from "../state/project.js" */

/** @type {{recipe: string, id: Promise<string>} | null} the last joining of parts that was begun */
let joining = null;
let isChecking = false;

/** @param {Project} project */
async function join({ documents, text }) {
  const places = documents.map((each) => {
    const { name, first, keepsEarlier: keeps = false } = each;
    return { name, first, keeps, path: partOf(each) };
  });
  const bytes = await python.askLong("packs:join_parts", places, text);
  return bytes ? storage.put(new Blob([bytes])) : documents[0].part;
}

/** @param {Project} project whose parts are joined, unless that is done or under way */
async function wholeOf(project) {
  const [recipe, { whole }] = [recipeOf(project), project];
  if (joining?.recipe !== recipe) {
    joining = { recipe, id: whole?.recipe === recipe ? Promise.resolve(whole.id) : join(project) };
    joining.id.catch(() => (joining = null));
  }
  return storedFile(await joining.id, `${packName(project)}.pack`);
}

/** Get `check`'s verdicts on today's documents, if they have none. Call it after each update. */
export async function check() {
  const { project } = state;
  if (isChecking || isBusy() || !project.documents.length || verdictsOf(project)) return;
  const recipe = recipeOf(project);
  isChecking = true;
  try {
    await started();
    const file = await wholeOf(project);
    const verdicts = await python.askLong("packs:list_findings", file);
    updateProject({ whole: { recipe, id: file.id, verdicts } });
  } catch (/** @type {any} */ error) {
    // Cancel ends the worker. After any other failure, the same documents would fail again.
    if (error.code !== "closed") {
      if (recipeOf(state.project) === recipe) complain(error);
      await until(() => recipeOf(state.project) !== recipe);
    }
  }
  isChecking = false;
  void check();
}

/** @param {Project} project */
async function makePack(project) {
  const { documents } = project;
  let first = 0;
  const edits = documents.flatMap((document) => {
    first += document.pages.length;
    return editsOf(document, first - document.pages.length);
  });
  const [whole, files] = [await wholeOf(project), await attachedFiles(documents)];
  const given = Object.fromEntries(documents.map((each) => [each.name, each.given ?? {}]));
  const bytes = await python.askLong("hotspots:export_pack", whole, edits, files, given);
  return new Blob([bytes], { type: "application/octet-stream" });
}

/** @type {(title: string, work: (project: Project) => Promise<void>) => Promise<void>} */
async function finishing(title, work) {
  update({ finishing: { title } });
  await work(state.project).finally(() => update({ finishing: null }));
}

/** @type {(project: Project, file: Blob, name: string, next: string) => void} */
function download({ text, documents }, file, name, next) {
  saveFile(file, name);
  const hasText = text && documents.some((each) => each.hasWords);
  const warning = hasText ? " It holds the pages’ text, so publishing it publishes that." : "";
  tell(`Downloaded ${name}. ${next}${warning}`);
}

export const downloadPack = () =>
  finishing("Making the pack", async (project) => {
    const next = "Readers can add it in the app’s library.";
    download(project, await makePack(project), `${packName(project)}.pack`, next);
  });

export function downloadSite() {
  const [title, detail] = ["Making the site", "Collecting the app’s files…"];
  return finishing(title, async (project) => {
    const zip = await siteZip(project, await makePack(project), ({ loaded, total }) => {
      if (state.finishing) update({ finishing: { title, detail, share: loaded / total } });
    });
    const next = "Unzip it, and upload all of it to any web host with HTTPS.";
    download(project, zip, `${packName(project)}-site.zip`, next);
    if (project.originals) tell(originalsNotice(project));
  });
}

/** @param {PageRef} [start] the page to lay on the desk */
export const startTrial = (start) =>
  finishing("Starting the scanner", async (project) => {
    const [blob] = await Promise.all([makePack(project), engine.ready()]);
    // A new id each time, since the reading layer remembers pages by their pack's.
    const pack = `studio-${newId()}`;
    await engine.call("tryPack", pack, blob);
    update({ trial: { pack, documents: project.documents, start } });
    // The author may have left the editor while waiting.
    if (start && !state.editor) endTrial();
  });

export function endTrial() {
  if (state.trial) engine.call("dropPack", state.trial.pack).catch(() => {});
  update({ trial: null });
}
