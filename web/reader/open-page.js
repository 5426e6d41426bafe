/** Going to a page of an original. */

import { closeAll } from "../ui/back.js";

/** @param {string} address a page's own. Cards close first, so that Back does not stop at them. */
export async function openPage(address) {
  await closeAll();
  location.assign(address);
}

/**
 * Follow a reference such as "See page 57", if the site has that page.
 * @param {Page} page
 * @param {import("../content/actions.js").Action} action
 * @returns {boolean} whether it did
 */
export function followReference({ sheet }, action) {
  const address = action.kind === "page" && sheet.addresses[action.page];
  if (address) openPage(address);
  return Boolean(address);
}
