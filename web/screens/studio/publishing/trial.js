/** Starting and ending a trial, in which the publisher scans with the project's pack. */

import { engine } from "../../../engine/client.js";
import { newId } from "../../../marks/store.js";
import { state, update } from "../state/store.js";
import { buildPack } from "./build-pack.js";
import { withProgress } from "./progress.js";

/** @import {PageRef} from "../state/project.js" */

/**
 * Build the pack, and open the scanner with it alone.
 * @param {PageRef} [start] the page that the simulated camera shows first
 */
export const startTrial = (start) =>
  withProgress("Starting the scanner", async (project) => {
    const [blob] = await Promise.all([buildPack(project), engine.ready()]);
    // A new id each time, since the reader caches pages by their pack's id.
    const pack = `studio-${newId()}`;
    await engine.call("tryPack", pack, blob);
    update({ trial: { pack, documents: project.documents, start } });
    // The publisher may have left the editor while waiting.
    if (start && !state.editor) endTrial();
  });

export function endTrial() {
  if (state.trial) engine.call("dropPack", state.trial.pack).catch(() => {});
  update({ trial: null });
}
