/** The viewer's entries in the browser's history: one for each page that was opened. */

import { siteUrl } from "../../site.js";
import { closeAll } from "../../ui/back.js";

/** Entries back to the screen that led here, as of the page on show; null if it was no such. */
let steps = document.referrer.startsWith(siteUrl("./")) && history.length > 1 ? 0 : null;

/** Call it at each page. A new entry gets its count, and an old one gives its own back. */
export function countEntry() {
  const { state } = history;
  if (state && "steps" in state) steps = state.steps;
  else if (steps !== null) steps += 1;
  history.replaceState({ ...state, steps }, "");
}

/** Go back to the scanner, however many pages were turned; or home, from a shared address. */
export async function leave() {
  await closeAll();
  if (steps === null) location.assign(siteUrl("./"));
  else history.go(-steps);
}
