/** The viewer's entries in the browser's history: one for each page that was opened. */

import { siteUrl } from "../../site.js";
import { closeAll } from "../../ui/back.js";

/** How many entries back the app's screen that led here is, or null if none did. */
let stepsBack = document.referrer.startsWith(siteUrl("./")) && history.length > 1 ? 0 : null;

/** Record the distance back in a new history entry, or read an old one's. Call it on each page. */
export function recordHistoryEntry() {
  const { state } = history;
  if (state && "steps" in state) stepsBack = state.steps;
  else if (stepsBack !== null) stepsBack += 1;
  history.replaceState({ ...state, steps: stepsBack }, "");
}

/** Go back to the scanner, however many pages were turned; or home, from a shared address. */
export async function leaveViewer() {
  await closeAll();
  if (stepsBack === null) location.assign(siteUrl("./"));
  else history.go(-stepsBack);
}
