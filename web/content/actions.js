/** Hotspots as the reader may use them. A pack is untrusted, so each action is checked again. */

import { isWordLabel } from "../strings/pages.js";
import { t } from "../strings/translate.js";

/**
 * @typedef {{kind: "link" | "telephone" | "email", href: string}} UrlAction
 * @typedef {{kind: "image" | "audio" | "video" | "model", src: string, type: string}} MediaAction
 * @typedef {{kind: "page", page: number, label: string}} PageAction
 * @typedef {UrlAction | MediaAction | PageAction | {kind: "note", text: string}} Action
 *
 * @typedef {object} Hotspot
 * @property {Rect} rect
 * @property {Rect[]} rects
 * @property {string} title
 * @property {Action[]} actions
 * @property {string} [id] its author's name for it
 * @property {"found"} [when] if it does not wait for a tap
 */

/** The kinds of action that may start without a tap. */
export const UNASKED = ["audio", "video", "model"];

/** @type {Map<string, UrlAction["kind"]>} */
const SCHEMES = new Map([
  ["http:", "link"],
  ["https:", "link"],
  ["tel:", "telephone"],
  ["mailto:", "email"],
]);
/** None of these can run as a page, as SVG or HTML could if it were opened in a tab. */
const MEDIA_TYPES = {
  image: /^image\/(png|jpeg|gif|webp|avif)$/,
  audio: /^audio\/(mpeg|mp4|aac|ogg|webm|flac|wav|x-wav)$/,
  video: /^video\/(mp4|webm|ogg|quicktime)$/,
  model: /^model\/gltf-binary$/,
};

/**
 * @param {string} href
 * @returns {UrlAction?} named for its scheme, whatever the pack calls it
 */
export function safeUrlAction(href) {
  try {
    const url = new URL(href);
    const kind = SCHEMES.get(url.protocol);
    return kind ? { kind, href: url.href } : null;
  } catch {
    return null;
  }
}

/**
 * @param {Action} action
 * @returns {Action?}
 */
function safeAction(action) {
  switch (action.kind) {
    case "link":
    case "telephone":
    case "email":
      return safeUrlAction(action.href);
    case "image":
    case "audio":
    case "video":
    case "model":
      return MEDIA_TYPES[action.kind].test(action.type) ? action : null;
    case "page":
    case "note":
      return action;
    default:
      return null;
  }
}

/**
 * @param {Hotspot[]} hotspots from a pack
 * @returns {Hotspot[]} those that have a safe action, each with a title
 */
export function safeHotspots(hotspots) {
  return hotspots.flatMap((hotspot) => {
    const actions = hotspot.actions.flatMap((action) => safeAction(action) ?? []);
    if (!actions.length) return [];
    return { ...hotspot, actions, title: hotspot.title.trim() || actionLabel(actions[0]) };
  });
}

/**
 * Where an address leads. The URL parser leaves out a misleading "user@", and gives a look-alike
 * host in punycode.
 * @param {UrlAction} address
 */
export function destinationText({ kind, href }) {
  const { host, pathname } = new URL(href);
  return kind === "link" ? host : pathname.replaceAll("%20", " ");
}

/** @param {Action} action */
export function actionLabel(action) {
  switch (action.kind) {
    case "link":
      return t("reader.open", { host: destinationText(action) });
    case "telephone":
      return t("reader.call", { number: destinationText(action) });
    case "email":
      return t("reader.write", { address: destinationText(action) });
    case "page":
      return isWordLabel(action.label)
        ? t("reader.see", { name: action.label })
        : t("reader.seePage", { label: action.label });
    default:
      return t(`reader.${action.kind}`);
  }
}
