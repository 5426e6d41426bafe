/** Navigates to a page of an original. */

import { closeAll } from "../ui/back.js";

/**
 * Go to a page's URL. Open cards are closed first, so that Back does not stop at them.
 * @param {string} url
 */
export async function openOriginalPage(url) {
  await closeAll();
  location.assign(url);
}

/**
 * If an action is a reference such as "See page 57", and the site has that page, go there.
 * @param {Page} page
 * @param {import("../content/action-kinds.js").Action} action
 * @returns {boolean} whether it did
 */
export function followPageAction({ content }, action) {
  const url = action.kind === "page" && content.pageUrls[action.page];
  if (url) openOriginalPage(url);
  return Boolean(url);
}
