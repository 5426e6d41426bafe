/** Making a mark, and the card on which one is changed or deleted. */

import { create } from "../ui/dom.js";
import { defaultColour, editionNotice, markEditor, nameOf, NOT_SAVED } from "../marks/editor.js";
import { newMark } from "../marks/placing.js";
import { putMarks, removeMarks, takeMarks } from "../marks/store.js";
import { button } from "../ui/icons.js";
import { copyButton } from "./word-actions.js";

/**
 * @import {Mark} from "../marks/format.js"
 * @import {Page} from "./pages.js"
 * @import {Panel} from "./panel.js"
 */

/**
 * @param {import("./reader.js").Reader} reader
 * @param {Page} page
 * @param {Omit<import("../marks/placing.js").Fields, "colour">} fields
 */
export async function addMark({ panel }, page, fields) {
  const note = fields.kind === "note" ? { text: "" } : {};
  const mark = await newMark(page.sheet, {
    colour: defaultColour(fields.kind),
    ...note,
    ...fields,
  });
  // The card opens within the tap, or a phone would not raise its keyboard.
  const storing = putMarks(mark);
  openMarks(panel, [mark], true);
  storing.catch(() => panel.say(NOT_SAVED));
}

/**
 * @param {Panel} panel
 * @param {Mark[]} group
 */
async function deleteMarks(panel, group) {
  const taken = await takeMarks(group.map(({ id }) => id));
  const restore = () => putMarks(...taken).then(() => panel.close());
  const undo = button("Undo", "undo", () => restore().catch(() => panel.say(NOT_SAVED)));
  const body = [create("div", { className: "row" }, undo)];
  panel.open({ title: `${nameOf(group)} deleted`, body, focus: undo });
}

/**
 * @param {Panel} panel
 * @param {Mark[]} group one mark, or a page's strokes
 * @param {boolean} [isNew]
 */
export function openMarks(panel, group, isNew = false) {
  const [{ id, quote }] = group;
  const { colours, note } = markEditor(group, (message) => panel.say(message));
  const remove = () => deleteMarks(panel, group).catch(() => panel.say(NOT_SAVED));
  const row = create("div", { className: "row spread" }, colours);
  row.append(button("Delete", "delete", remove));
  const quoted = create("p", { className: "quote", dir: "auto" }, quote ?? "");
  const copying = quote && !note && !isNew ? [copyButton(panel, quote)] : [];
  const words = create("div", { className: "row spread" }, quoted, ...copying);
  panel.open({
    title: nameOf(group),
    body: [words, editionNotice(group), note ?? [], row].flat(),
    focus: (isNew && note) || undefined,
    close() {
      // A note that was never written was a slip of the finger.
      if (isNew && note && !note.value.trim()) removeMarks(id).catch(() => {});
    },
  });
}
