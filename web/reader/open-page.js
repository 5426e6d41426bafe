/** Going to a page of an original. */

import { closeAll } from "../ui/back.js";

/** @param {string} address a page's own. Cards close first, so that Back does not stop at them. */
export async function openPage(address) {
  await closeAll();
  location.assign(address);
}
