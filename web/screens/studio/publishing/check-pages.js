/** Find the pages that will be hard to scan, in the background, as `paragraph check` does. */

import { python, waitForPython } from "../python.js";
import { currentFindings, joinKey } from "../state/project.js";
import { isBusy, showError, state, updateProject, waitForState } from "../state/store.js";
import { joinedPack } from "./build-pack.js";

let isChecking = false;

/** Check the current documents, unless that is done. Call it after each update. */
export async function checkPages() {
  const { project } = state;
  if (isChecking || isBusy() || !project.documents.length || currentFindings(project)) return;
  const recipe = joinKey(project);
  isChecking = true;
  try {
    await waitForPython();
    const file = await joinedPack(project);
    const verdicts = await python.invokeLong("packs:list_findings", file);
    updateProject({ whole: { recipe, id: file.id, verdicts } });
  } catch (/** @type {any} */ error) {
    // Cancel ends the worker. After any other failure, the same documents would fail again.
    if (error.code !== "closed") {
      if (joinKey(state.project) === recipe) showError(error);
      await waitForState(() => joinKey(state.project) !== recipe);
    }
  }
  isChecking = false;
  void checkPages();
}
