/** Going to a page of an original. */

import { closeAll } from "../ui/back.js";

/** @param {string} url a page's own. Cards close first, so that Back does not stop at them. */
export async function openOriginalPage(url) {
  await closeAll();
  location.assign(url);
}

/**
 * Follow a reference such as "See page 57", if the site has that page.
 * @param {Page} page
 * @param {import("../content/action-kinds.js").Action} action
 * @returns {boolean} whether it did
 */
export function followPageAction({ content }, action) {
  const url = action.kind === "page" && content.pageUrls[action.page];
  if (url) openOriginalPage(url);
  return Boolean(url);
}
