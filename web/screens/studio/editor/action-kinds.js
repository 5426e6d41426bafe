/**
 * The kinds of action that the hotspot form offers, in the order of its menu.
 *
 * A new kind needs only an entry here, under its name in paragraph_py/content/actions.py.
 */

/**
 * @typedef {object} ActionKind
 * @property {string} menuLabel its name in the "On a tap" menu
 * @property {"href" | "text" | "page" | "src"} key the action's property that holds its value,
 *   which also chooses its field in action-fields.jsx
 * @property {string} [label] of an `href`, `text` or `page` field
 * @property {string} [scheme] the start of an `href`, which the publisher need not type or see
 * @property {"url" | "tel" | "email"} [inputMode] the phone's keyboard for an `href`
 * @property {string} [placeholder] an example of an `href`
 * @property {string} [accept] the file picker's filter for a `src`
 */

/**
 * The second half of this type makes tsc report a kind that the reader has and the studio lacks.
 * @type {Record<string, ActionKind>
 *   & Record<keyof typeof import("../../../content/action-kinds.js").ACTION_KINDS, ActionKind>}
 */
export const ACTION_KINDS = {
  link: {
    menuLabel: "Open a link",
    key: "href",
    label: "Web address",
    inputMode: "url",
    placeholder: "example.org",
  },
  note: { menuLabel: "Show a note", key: "text", label: "Note" },
  image: { menuLabel: "Show an image", key: "src", accept: "image/*" },
  audio: { menuLabel: "Play a sound", key: "src", accept: "audio/*" },
  video: { menuLabel: "Play a video", key: "src", accept: "video/*" },
  model: { menuLabel: "Stand a 3D model", key: "src", accept: ".glb,.gltf" },
  page: { menuLabel: "Point to a page", key: "page", label: "Page" },
  telephone: {
    menuLabel: "Call a number",
    key: "href",
    label: "Telephone number",
    scheme: "tel:",
    inputMode: "tel",
    placeholder: "+44 1632 960123",
  },
  email: {
    menuLabel: "Write an e-mail",
    key: "href",
    label: "E-mail address",
    scheme: "mailto:",
    inputMode: "email",
    placeholder: "name@example.org",
  },
};

/**
 * Return an address as people write it, without a scheme such as "tel:". A scheme that nothing
 * follows stays, since the publisher may be in the middle of typing it.
 * @param {string} href
 */
export function withoutScheme(href) {
  const schemes = Object.values(ACTION_KINDS).flatMap(({ scheme }) => scheme ?? []);
  return href.slice(schemes.find((each) => href.startsWith(each) && href !== each)?.length);
}
