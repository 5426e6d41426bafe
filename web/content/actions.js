/** Checks and labels hotspots' actions, by the table in action-kinds.js. */

import { ACTION_KINDS } from "./action-kinds.js";

/**
 * @import {Action, ActionKind, Presentation, Target, UrlAction} from "./action-kinds.js"
 *
 * @typedef {object} Hotspot
 * @property {Rect} rect around all of its `rects`, in the page's unit
 * @property {Rect[]} rects
 * @property {string} title
 * @property {Action[]} actions
 * @property {string} [id] its publisher's name for it
 * @property {"found"} [when] set if it starts without a tap
 */

/** @type {Map<string, Presentation & Target>} A Map, since a pack may name any kind at all. */
const ROWS = new Map(Object.entries(ACTION_KINDS));

/**
 * Return an action that opens a URL, or null unless some kind allows the URL's scheme. The scheme
 * decides the kind, whatever a pack calls it.
 * @param {string} href
 * @returns {UrlAction?}
 */
export function safeUrlAction(href) {
  let url;
  try {
    url = new URL(href);
  } catch {
    return null;
  }
  for (const [kind, row] of ROWS) {
    if (row.key === "href" && row.schemes.includes(url.protocol)) {
      return /** @type {UrlAction} */ ({ kind, href: url.href });
    }
  }
  return null;
}

/**
 * Return an action from a pack if it is of a known kind and its target is safe, or else null.
 * @param {any} action
 * @returns {Action?}
 */
function safeAction(action) {
  const row = ROWS.get(action.kind);
  if (row?.key === "href") return safeUrlAction(action.href);
  if (row?.key === "src") return row.mediaTypes.test(action.type) ? action : null;
  return row ? action : null;
}

/**
 * Drop the unsafe actions of a pack's hotspots, and any hotspot that is then left without one. Give
 * a title to those that lack it. Python has checked them too, but a pack is not trusted.
 * @param {Hotspot[]} hotspots
 * @returns {Hotspot[]}
 */
export function safeHotspots(hotspots) {
  return hotspots.flatMap((hotspot) => {
    const actions = hotspot.actions.flatMap((action) => safeAction(action) ?? []);
    if (!actions.length) return [];
    return { ...hotspot, actions, title: hotspot.title.trim() || actionLabel(actions[0]) };
  });
}

/**
 * Return where an action leads, to show to a reader: a web link's host, another URL's number or
 * address, or a page's label. It is "" for other actions.
 * @param {Action} action
 */
export function actionTarget(action) {
  if ("label" in action) return action.label;
  if (!("href" in action)) return "";
  // The parser leaves out a misleading "user@", and gives a look-alike host in punycode.
  const { host, pathname } = new URL(action.href);
  return action.kind === "link" ? host : pathname.replaceAll("%20", " ");
}

/** @type {(action: {kind: ActionKind}) => Presentation} */
const presentationOf = ({ kind }) => ACTION_KINDS[kind];

/**
 * Return what an action does, in the reader's language, as in "Open example.org".
 * @param {Action} action
 */
export const actionLabel = (action) => presentationOf(action).label(actionTarget(action));

/** @param {Action} action */
export const actionIcon = (action) => presentationOf(action).icon;

/**
 * Whether an action may start when its page is found, without a tap.
 * @param {{kind: string}} action
 */
export function canAutoplay({ kind }) {
  const row = ROWS.get(kind);
  return row?.key === "src" && Boolean(row.autoplay);
}

/**
 * @param {Hotspot} hotspot
 * @returns {IconName}
 */
export const hotspotIcon = ({ actions }) => (actions.length > 1 ? "menu" : actionIcon(actions[0]));

/** @param {Hotspot} hotspot */
export const hasBadge = ({ actions }) => actions.length > 1 || !presentationOf(actions[0]).noBadge;
