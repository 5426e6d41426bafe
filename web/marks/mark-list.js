/** Every mark, by document and page, to read, edit, delete and export. */

import { openExport } from "./export.js";
import { create } from "../ui/dom.js";
import { button, iconButton } from "../ui/icons.js";
import { saveFile } from "../ui/save-file.js";
import { pageName } from "../strings/pages.js";
import { counted, editionNotice, grouped, markEditor, nameOf, NOT_SAVED } from "./editor.js";
import { boundsOf, marksFile } from "./format.js";
import { allMarks, putMarks, takeMarks, watchMarks } from "./store.js";
import { thumbnail } from "./thumbnail.js";

/**
 * @import {Mark} from "./format.js"
 * @typedef {object} Listener
 * @property {(...content: (Node | string)[]) => void} say
 * @property {(count: number) => void} counted
 * @property {() => void} failed
 */

/** Rows shown at first, and added by each "Show more". */
const BATCH = 200;
const EMPTY = "No marks yet. Scan a page, then tap a word to highlight it or to leave a note.";

/** @param {Mark[]} marks */
export function saveMarks(marks) {
  saveFile(marksFile(marks), `paragraph-marks-${new Date().toISOString().slice(0, 10)}.json`);
}

/**
 * @param {Mark[]} marks oldest first
 * @returns {Mark[][]} those of each file in page order, the latest marked first
 */
function byFile(marks) {
  /** @type {Map<string, Mark[]>} */
  const files = new Map();
  for (const mark of marks.toReversed()) {
    // One that is set aside is listed with the others, which have moved to the new edition.
    const key = `${mark.unplaced ?? mark.sha256}/${mark.document}`;
    if (!files.get(key)?.push(mark)) files.set(key, [mark]);
  }
  const top = (/** @type {Mark} */ mark) => (mark.rects ? boundsOf(mark)[1] : mark.size[1]);
  return [...files.values()].map((own) =>
    own.reverse().sort((a, b) => a.page - b.page || top(a) - top(b)),
  );
}

export class MarkList {
  element = create("div", { className: "marks" });
  #listener;
  #rows = BATCH;
  /** An open editor is not drawn again, which would take the caret. */
  #editors = 0;
  /** @type {Mark[]} all that were deleted here since the last Undo */
  #deleted = [];

  /**
   * @param {AbortSignal} signal stops it from following the store
   * @param {Listener} listener
   */
  constructor(signal, listener) {
    this.#listener = listener;
    const unwatch = watchMarks(() => this.#editors || this.#show());
    signal.addEventListener("abort", unwatch);
    this.#show();
  }

  async #show() {
    const marks = await allMarks().catch(this.#listener.failed);
    if (!marks) return;
    this.#editors = 0;
    this.#listener.counted(marks.length);
    this.element.replaceChildren(marks.length ? "" : create("p", { className: "empty" }, EMPTY));
    const names = new Set();
    let room = this.#rows;
    for (const own of byFile(marks)) {
      const groups = grouped(own);
      if (room > 0) {
        const rows = groups.slice(0, room).map((group) => this.#row(group));
        this.element.append(this.#section(own, rows, names.has(own[0].document)));
      }
      names.add(own[0].document);
      room -= groups.length;
    }
    const more = () => {
      this.#rows += BATCH;
      this.#show();
    };
    if (room < 0) this.element.append(button("Show more", null, more));
  }

  /**
   * @param {Mark[]} marks one file's
   * @param {HTMLElement[]} rows
   * @param {boolean} isNamesake
   */
  #section(marks, rows, isNamesake) {
    const heading = create("h3", {}, create("bdi", {}, marks[0].document));
    if (isNamesake) heading.append(" ", create("small", {}, "(another edition or file)"));
    const draw = () => openExport(marks);
    const exports = [
      button("Save as PDF or SVG", null, draw),
      button("Save as JSON", null, () => saveMarks(marks)),
    ];
    const row = create("div", { className: "row" }, ...exports);
    return create("section", {}, heading, create("ul", {}, ...rows), row);
  }

  /** @param {Mark[]} group */
  #row(group) {
    const [{ kind, label, colour, quote, text }] = group;
    const name = `${nameOf(group)}, ${pageName(label)}`;
    const content = create("div", { className: "content" }, create("small", {}, name));
    const note = create("p", { className: "prose", dir: "auto" }, text ?? "");
    if (quote) content.append(create("blockquote", { dir: "auto" }, quote));
    content.append(kind === "ink" ? thumbnail(group) : note, ...editionNotice(group));
    content.style.borderColor = colour;
    const edit = iconButton(`Edit: ${name}`, "edit", () => {
      const editor = markEditor(group, (message) => this.#say(message));
      const done = button("Done", null, () => this.#show());
      this.#editors += 1;
      edit.hidden = true;
      if (editor.note) note.replaceWith(editor.note);
      content.append(create("div", { className: "row spread" }, editor.colours, done));
      (editor.note ?? done).focus();
    });
    const remove = iconButton(`Delete: ${name}`, "delete", () => this.#delete(group));
    return create("li", {}, content, edit, remove);
  }

  /** @param {Mark[]} group */
  async #delete(group) {
    this.#editors = 0;
    try {
      this.#deleted = this.#deleted.concat(await takeMarks(group.map(({ id }) => id)));
      this.#say()?.focus({ preventScroll: true });
    } catch {
      this.#say(NOT_SAVED);
    }
  }

  async #restore() {
    const marks = this.#deleted;
    try {
      await putMarks(...marks);
      this.#deleted = this.#deleted.slice(marks.length);
      this.#say();
    } catch {
      this.#say(NOT_SAVED);
    }
  }

  /**
   * Show a message, and go on offering Undo while there is something to restore.
   * @param {string} [message]
   * @returns {HTMLElement | void} the Undo button
   */
  #say(message = "") {
    const groups = byFile(this.#deleted).flatMap(grouped);
    if (!groups.length) return this.#listener.say(message);
    const what = groups.length > 1 ? counted(groups.length, "mark") : nameOf(groups[0]);
    const undo = button("Undo", "undo", () => this.#restore());
    this.#listener.say(`${message} ${what} deleted.`.trim(), undo);
    return undo;
  }
}
