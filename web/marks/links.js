/** Links out of the site. Each shows where it leads, and only the reader's own tap follows it. */

import { create } from "../ui/dom.js";
import { remember } from "./history.js";
import { icon } from "../ui/icons.js";

/**
 * @import {Address} from "../content/actions.js"
 * @import {Visit} from "./history.js"
 */

/**
 * @param {Address} address a checked one
 * @param {string} label
 * @param {Visit} [visit] for the history
 */
export function linkTo({ kind, href }, label, visit) {
  const link = create("a", { href, rel: "noopener noreferrer" }, icon(kind));
  link.append(create("span", { dir: "auto" }, label));
  if (kind === "link") link.target = "_blank";
  if (visit) link.onclick = link.onauxclick = () => remember({ ...visit, href });
  return link;
}

/**
 * Show a link's host beside its title, and read it out after the title.
 * @param {HTMLAnchorElement} link
 * @param {string} host
 */
export function withHost(link, host) {
  const small = create("small", { className: "host" }, create("bdi", { dir: "ltr" }, host));
  small.setAttribute("aria-hidden", "true");
  link.title = host;
  link.append(small);
  return link;
}
