/** Making a mark, and the card on which one is changed or deleted. */

import { defaultColour, EditionNotice, MarkEditor, NotSaved } from "../../marks/editor.jsx";
import { nameOf } from "../../marks/names.js";
import { paintMarks } from "../../marks/paint.js";
import { newMark } from "../../marks/placement.js";
import { putMarks, removeMarks } from "../../marks/store.js";
import { t } from "../../strings/translate.js";
import { Button, takeFocus } from "../../ui/button.jsx";
import { Card } from "./card.jsx";
import { CopyButton } from "./word-actions.jsx";

/**
 * Open a new note. It is stored once something is written in it.
 * @param {Reader} reader
 * @param {Page} page
 * @param {{rects: Rect[], quote?: string}} place
 */
export async function addNote(reader, page, place) {
  const note = await newMark(page.sheet, { kind: "note", colour: defaultColour("note"), ...place });
  // The card opens within the tap, or a phone would not raise its keyboard.
  reader.open(<MarkCard reader={reader} page={page} group={[note]} isDraft />);
}

/**
 * Highlight or underline some words. Marks of that kind which they overlap become one with it.
 * @param {Reader} reader
 * @param {Page} page
 * @param {"highlight" | "underline"} kind
 * @param {WordRun} run
 */
export async function markWords(reader, page, kind, [first, last]) {
  const { text } = page.sheet;
  const overlapped = page.marks.flatMap((mark) => {
    // Another program may have written a comment on it, which a merger would lose.
    const run = mark.kind === kind && !mark.text && text.runUnder(mark.rects ?? []);
    return run && run[0] <= last && first <= run[1] ? { mark, run } : [];
  });
  const whole = overlapped.find(({ run }) => run[0] <= first && last <= run[1]);
  if (whole) return reader.openThing(page, { marks: [whole.mark] });

  const ends = [first, last, ...overlapped.flatMap(({ run }) => run)];
  /** @type {WordRun} */
  const run = [Math.min(...ends), Math.max(...ends)];
  const colour = overlapped[0]?.mark.colour ?? defaultColour(kind);
  const fields = { kind, colour, quote: text.textOf(run), rects: text.rectsOf(run) };
  const mark = await newMark(page.sheet, fields);
  reader.openThing(page, { marks: [mark] });
  try {
    await putMarks(mark);
    if (overlapped.length) await removeMarks(...overlapped.map((old) => old.mark.id));
  } catch {
    reader.say(<NotSaved />);
  }
}

/** @param {{reader: Reader, taken: Mark[]}} props */
function DeletedCard({ reader, taken }) {
  const restore = () =>
    putMarks(...taken).then(
      () => reader.close(),
      () => reader.say(<NotSaved />),
    );
  return (
    <Card reader={reader} title={t("marks.deletedTitle", { name: nameOf(taken) })}>
      <Button ref={takeFocus} icon="undo" onClick={restore}>
        {t("common.undo")}
      </Button>
    </Card>
  );
}

/** @param {{reader: Reader, page: Page, group: Mark[], isDraft?: boolean}} props */
export function MarkCard({ reader, page, group, isDraft }) {
  const [{ id, kind, quote }] = group;
  async function remove() {
    const taken = await removeMarks(...group.map(({ id }) => id)).catch(() => null);
    if (!taken) reader.say(<NotSaved />);
    else if (taken.length) reader.open(<DeletedCard reader={reader} taken={taken} />);
    else reader.close();
  }
  const isPainted = !isDraft || page.marks.some((mark) => mark.id === id);
  /** @type {Tool} */
  const tool = { paint: (brush, each) => each === page && !isPainted && paintMarks(brush, group) };
  return (
    <Card reader={reader} title={nameOf(group)} tool={tool}>
      {quote && (
        <div class="row spread">
          <p class="quote" dir="auto">
            {quote}
          </p>
          {kind !== "note" && <CopyButton reader={reader} text={quote} />}
        </div>
      )}
      <EditionNotice group={group} />
      <MarkEditor group={group} say={reader.say} isDraft={isDraft} focus={isDraft}>
        <Button icon="delete" onClick={remove}>
          {t("common.delete")}
        </Button>
      </MarkEditor>
    </Card>
  );
}
