/** "Download pack" and "Download site". */

import { saveFile } from "../../../ui/save-file.js";
import { packName } from "../state/project.js";
import { showNotice, state, update } from "../state/store.js";
import { buildPack } from "./build-pack.js";
import { buildSiteZip } from "./build-site.js";
import { originalsNotice } from "./originals.js";
import { withProgress } from "./progress.js";

/** @import {Project} from "../state/project.js" */

/**
 * Save a file, and tell the publisher what to do with it.
 * @type {(project: Project, file: Blob, name: string, nextStep: string) => void}
 */
function saveAndExplain({ text, documents }, file, name, nextStep) {
  saveFile(file, name);
  const hasText = text && documents.some((each) => each.hasWords);
  const warning = hasText ? " It holds the pages’ text, so publishing it publishes that." : "";
  showNotice(`Downloaded ${name}. ${nextStep}${warning}`);
}

export const downloadPack = () =>
  withProgress("Making the pack", async (project) => {
    const nextStep = "Readers can add it in the app’s library.";
    saveAndExplain(project, await buildPack(project), `${packName(project)}.pack`, nextStep);
  });

export function downloadSite() {
  const [title, detail] = ["Making the site", "Collecting the app’s files…"];
  return withProgress(title, async (project) => {
    const zip = await buildSiteZip(project, await buildPack(project), ({ loaded, total }) => {
      if (state.publishing) update({ publishing: { title, detail, share: loaded / total } });
    });
    const nextStep = "Unzip it, and upload all of it to any web host with HTTPS.";
    saveAndExplain(project, zip, `${packName(project)}-site.zip`, nextStep);
    if (project.originals) showNotice(originalsNotice(project));
  });
}
