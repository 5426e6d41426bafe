/** Naming and editing marks, the same on the paper and in the notes. */

import { create } from "../ui/dom.js";
import { MOST_CHARACTERS } from "./format.js";
import { changeMarks } from "./store.js";

/** @import {Kind, Mark} from "./format.js" */

/** Pale for what lies over words, and strong for lines. The first is the default. */
const PALE = { Yellow: "#ffd21f", Green: "#4cd964", Blue: "#4ab8ff", Pink: "#ff6fae" };
const STRONG = { Red: "#e0301e", Blue: "#1a4fd6", Green: "#0a8a4a", Black: "#16211f" };
const NAMES = { highlight: "Highlight", underline: "Underline", note: "Note", ink: "Drawing" };

export const NOT_SAVED =
  "That was not saved: this browser’s storage is full or blocked. Free some space, or leave " +
  "private browsing, and try again.";

/** @param {Kind} kind */
export const paletteOf = (kind) => (kind === "ink" || kind === "underline" ? STRONG : PALE);

/** @param {Kind} kind */
export const defaultColour = (kind) => Object.values(paletteOf(kind))[0];

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count || "no"} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Mark[]} group one mark, or a page's strokes */
export function nameOf(group) {
  return NAMES[group[0].kind] + (group.length > 1 ? ` (${group.length} strokes)` : "");
}

/**
 * @param {Mark[]} group one mark, or a page's strokes
 * @returns {HTMLElement[]} what a new edition has done to it, if anything
 */
export function editionNotice(group) {
  const [{ corrected }] = group;
  /** @param {...(Node | string)} content */
  const notice = (...content) => [create("small", { className: "edition" }, ...content)];
  if (group.some((mark) => mark.unplaced)) return notice("Set aside: not in the new edition");
  return corrected ? notice("Now reads: ", create("bdi", {}, corrected)) : [];
}

/**
 * @param {Mark[]} marks
 * @returns {Mark[][]} each on its own, but a page's strokes together
 */
export function grouped(marks) {
  /** @type {Map<string, Mark[]>} */
  const groups = new Map();
  for (const mark of marks) {
    const key = mark.kind === "ink" ? `${mark.sha256} ${mark.page}` : mark.id;
    if (!groups.get(key)?.push(mark)) groups.set(key, [mark]);
  }
  return [...groups.values()];
}

/**
 * @param {Kind} kind
 * @param {string} chosen
 * @param {(colour: string) => void} onChoice
 */
export function colourPicker(kind, chosen, onChoice) {
  const radios = Object.entries(paletteOf(kind)).map(([title, colour]) => {
    const checked = colour === chosen;
    const radio = create("input", { type: "radio", name: "colour", title, checked });
    radio.onchange = () => onChoice(colour);
    radio.style.backgroundColor = colour;
    return radio;
  });
  // In a form of their own, so that two pickers are two groups.
  const picker = create("form", { className: "colours" }, ...radios);
  picker.onsubmit = (event) => event.preventDefault();
  picker.setAttribute("role", "radiogroup");
  picker.setAttribute("aria-label", "Colour");
  return picker;
}

/**
 * Controls that store each change as it is made, so that closing the tab loses nothing.
 * @param {Mark[]} group
 * @param {(message: string) => void} say
 */
export function markEditor(group, say) {
  const [{ kind, colour, text = "" }] = group;
  /** @param {Partial<Mark>} change */
  const save = (change) => {
    const edited = new Date().toISOString();
    // What is typed is kept even if the mark was never stored, or another tab has deleted it.
    changeMarks(group.map((mark) => [mark.id, { ...change, edited }, mark])).then(
      () => say(""),
      () => say(NOT_SAVED),
    );
  };
  const colours = colourPicker(kind, colour, (chosen) => save({ colour: chosen }));
  if (kind !== "note") return { colours, note: null };
  const note = create("textarea", { value: text, rows: 3, dir: "auto", placeholder: "Your note" });
  note.maxLength = MOST_CHARACTERS;
  note.setAttribute("aria-label", "Your note");
  note.oninput = () => save({ text: note.value });
  return { colours, note };
}
