/**
 * The kinds of action that a hotspot can have: one row for each.
 *
 * To add a kind, add a row here and one to `ACTION_KINDS` in paragraph_py/content/actions.py. tsc
 * then points at whatever else the row needs, and tests/web/test_action_kinds.py fails if the two
 * tables disagree.
 */

import { isWordLabel } from "../strings/pages.js";
import { t } from "../strings/translate.js";

/**
 * @typedef {object} Presentation
 * @property {IconName} icon on its badge and its buttons
 * @property {(target: string) => string} label says what it does, given its `actionTarget`
 * @property {string} view its card's body: a key of `ACTION_VIEWS` in reader/cards/action-views.jsx
 * @property {boolean} [noBadge] for a kind so common that badges would line a table of contents
 */

/**
 * Which field of an action holds its target, and which targets are safe. A media type must never
 * be one that can run as a page when it is opened in a tab, as SVG and HTML can.
 * With `autoplay`, reader/playback/playback.js may start it when its page is found.
 * @typedef {{key: "href", schemes: readonly string[]}
 *   | {key: "src", mediaTypes: RegExp, autoplay?: boolean}
 *   | {key: "page" | "text"}} Target
 */

/** @satisfies {Record<string, Presentation & Target>} */
export const ACTION_KINDS = /** @type {const} */ ({
  link: {
    key: "href",
    schemes: ["http:", "https:"],
    icon: "link",
    label: (host) => t("reader.open", { host }),
    view: "link",
    noBadge: true,
  },
  telephone: {
    key: "href",
    schemes: ["tel:"],
    icon: "telephone",
    label: (number) => t("reader.call", { number }),
    view: "link",
  },
  email: {
    key: "href",
    schemes: ["mailto:"],
    icon: "email",
    label: (address) => t("reader.write", { address }),
    view: "link",
  },
  page: {
    key: "page",
    icon: "page",
    label: (label) =>
      isWordLabel(label) ? t("reader.see", { name: label }) : t("reader.seePage", { label }),
    view: "pagePreview",
    noBadge: true,
  },
  note: {
    key: "text",
    icon: "note",
    label: () => t("reader.note"),
    view: "text",
  },
  image: {
    key: "src",
    mediaTypes: /^image\/(png|jpeg|gif|webp|avif)$/,
    icon: "image",
    label: () => t("reader.image"),
    view: "player",
  },
  audio: {
    key: "src",
    mediaTypes: /^audio\/(mpeg|mp4|aac|ogg|webm|flac|wav|x-wav)$/,
    icon: "audio",
    label: () => t("reader.audio"),
    view: "player",
    autoplay: true,
  },
  video: {
    key: "src",
    mediaTypes: /^video\/(mp4|webm|ogg|quicktime)$/,
    icon: "video",
    label: () => t("reader.video"),
    view: "video",
    autoplay: true,
  },
  model: {
    key: "src",
    mediaTypes: /^model\/gltf-binary$/,
    icon: "model",
    label: () => t("reader.model"),
    view: "model",
    autoplay: true,
  },
});

/** @typedef {keyof typeof ACTION_KINDS} ActionKind */

/**
 * The kinds whose row has these values.
 * @template Values
 * @typedef {{
 *   [Kind in ActionKind]: (typeof ACTION_KINDS)[Kind] extends Values ? Kind : never
 * }[ActionKind]} KindsWith
 */

/**
 * @typedef {{kind: KindsWith<{key: "href"}>, href: string}} UrlAction
 * @typedef {{kind: KindsWith<{key: "src"}>, src: string, type: string}} MediaAction
 * @typedef {{kind: KindsWith<{key: "page"}>, page: number, label: string}} PageAction
 * @typedef {{kind: KindsWith<{key: "text"}>, text: string}} TextAction
 * @typedef {UrlAction | MediaAction | PageAction | TextAction} Action
 */
