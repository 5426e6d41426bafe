/** The progress bar that downloads and trials share. */

import { state, update } from "../state/store.js";

/** @import {Project} from "../state/project.js" */

/**
 * Run a download or a trial's start, and show its progress meanwhile.
 * @type {(title: string, work: (project: Project) => Promise<void>) => Promise<void>}
 */
export async function withProgress(title, work) {
  update({ publishing: { title } });
  await work(state.project).finally(() => update({ publishing: null }));
}
