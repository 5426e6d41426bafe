/** The controls that edit a mark, on a scanner's card and in the notebook. */

import { useId, useState } from "preact/hooks";
import { rich, t } from "../strings/translate.js";
import { takeFocus } from "../ui/button.jsx";
import { Failure } from "../ui/failure.jsx";
import { MAX_TEXT_LENGTH } from "./format.js";
import { changeMarks, removeMarks } from "./store.js";

/**
 * @import {MarkKind} from "./format.js"
 * @typedef {"yellow" | "green" | "blue" | "pink" | "red" | "black"} ColourName
 * @typedef {Partial<Record<ColourName, string>>} Palette
 */

/**
 * Pale colours are for marks that lie over words, and strong ones for lines. The first is the
 * default.
 */
const PALE_COLOURS = { yellow: "#ffd21f", green: "#4cd964", blue: "#4ab8ff", pink: "#ff6fae" };
const STRONG_COLOURS = { red: "#e0301e", blue: "#1a4fd6", green: "#0a8a4a", black: "#16211f" };

export function NotSaved() {
  return <Failure error={t("marks.notSaved")} />;
}

/**
 * Clear the message if saving succeeds, or show that it failed.
 * @param {(message: ComponentChildren) => void} showMessage
 * @param {Promise<unknown>} saving
 */
export const reportSaveResult = (showMessage, saving) =>
  saving.then(
    () => showMessage(null),
    () => showMessage(<NotSaved />),
  );

/** @param {MarkKind} kind */
export const paletteOf = (kind) =>
  kind === "ink" || kind === "underline" ? STRONG_COLOURS : PALE_COLOURS;

/** @param {MarkKind} kind */
export const defaultColour = (kind) => Object.values(paletteOf(kind))[0];

/**
 * Says if a new edition has changed a mark's words, or has no place for the mark.
 * @param {{group: Mark[]}} props
 */
export function EditionNotice({ group }) {
  const [{ corrected }] = group;
  if (group.some((mark) => mark.unplaced)) {
    return <small class="edition">{t("marks.setAside")}</small>;
  }
  return corrected ? (
    <small class="edition">{rich("marks.nowReads", { words: <bdi>{corrected}</bdi> })}</small>
  ) : null;
}

/** @param {{palette: Palette, chosen: string, onChoice(colour: string): void}} props */
export function ColourPicker({ palette, chosen, onChoice }) {
  const name = useId();
  return (
    <div class="colours" role="radiogroup" aria-label={t("marks.colour")}>
      {Object.entries(palette).map(([colourName, colour]) => (
        <input
          type="radio"
          name={name}
          title={t(`marks.${/** @type {ColourName} */ (colourName)}`)}
          aria-label={t(`marks.${/** @type {ColourName} */ (colourName)}`)}
          checked={colour === chosen}
          style={{ backgroundColor: colour }}
          onChange={() => onChoice(colour)}
        />
      ))}
    </div>
  );
}

/**
 * Edits a mark, and stores each change as it is made, so that closing the tab loses nothing.
 * @param {object} props
 * @param {Mark[]} props.group one mark, or a page's strokes
 * @param {(message: ComponentChildren) => void} props.showMessage
 * @param {boolean} [props.isDraft] whether it is a new note, which is stored only while it has text
 * @param {boolean} [props.focus] whether a note's text takes the focus
 * @param {ComponentChildren} props.children buttons to show beside the colours
 */
export function MarkEditor({ group, showMessage, isDraft, focus, children }) {
  const [{ id, kind }] = group;
  const [fields, setFields] = useState({ colour: group[0].colour, text: group[0].text });
  /** @param {Partial<typeof fields>} change */
  function save(change) {
    const updated = { ...fields, ...change };
    setFields(updated);
    const edit = { ...change, edited: new Date().toISOString() };
    const saving =
      isDraft && !updated.text?.trim()
        ? removeMarks(id)
        : // What is typed is kept even if the mark was never stored, or another tab has deleted it.
          changeMarks(group.map((mark) => [mark.id, edit, { ...mark, ...updated }]));
    reportSaveResult(showMessage, saving);
  }
  return (
    <>
      {kind === "note" && (
        <textarea
          ref={focus ? takeFocus : undefined}
          aria-label={t("marks.yourNote")}
          placeholder={t("marks.yourNote")}
          rows={3}
          dir="auto"
          maxLength={MAX_TEXT_LENGTH}
          value={fields.text}
          onInput={(event) => save({ text: event.currentTarget.value })}
        />
      )}
      <div class="row spread">
        <ColourPicker
          palette={paletteOf(kind)}
          chosen={fields.colour}
          onChoice={(colour) => save({ colour })}
        />
        {children}
      </div>
    </>
  );
}
