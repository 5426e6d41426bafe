/** Creates marks, and shows the card on which one is edited or deleted. */

import { defaultColour, EditionNotice, MarkEditor, NotSaved } from "../../marks/editor.jsx";
import { markName } from "../../marks/names.js";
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
  const note = await newMark(page.content, {
    kind: "note",
    colour: defaultColour("note"),
    ...place,
  });
  // The card must open during the tap, or a phone would not show its keyboard.
  reader.openCard(<MarkCard reader={reader} page={page} group={[note]} isDraft />);
}

/**
 * Highlight or underline a range of words, merging it with any marks of that kind that it overlaps.
 * @param {Reader} reader
 * @param {Page} page
 * @param {"highlight" | "underline"} kind
 * @param {WordRange} range
 */
export async function markWords(reader, page, kind, [first, last]) {
  const { text } = page.content;
  const overlapped = page.marks.flatMap((mark) => {
    // Skip a mark with a comment, as from another program, since merging would lose it.
    const range = mark.kind === kind && !mark.text && text.rangeUnder(mark.rects ?? []);
    return range && range[0] <= last && first <= range[1] ? { mark, range } : [];
  });
  const covering = overlapped.find(({ range }) => range[0] <= first && last <= range[1]);
  if (covering) return reader.openTarget(page, { marks: [covering.mark] });

  const ends = [first, last, ...overlapped.flatMap(({ range }) => range)];
  /** @type {WordRange} */
  const range = [Math.min(...ends), Math.max(...ends)];
  const colour = overlapped[0]?.mark.colour ?? defaultColour(kind);
  const fields = { kind, colour, quote: text.textOf(range), rects: text.rectsOf(range) };
  const mark = await newMark(page.content, fields);
  reader.openTarget(page, { marks: [mark] });
  try {
    await putMarks(mark);
    if (overlapped.length) await removeMarks(...overlapped.map((each) => each.mark.id));
  } catch {
    reader.showNotice(<NotSaved />);
  }
}

/**
 * Offers to undo a deletion.
 * @param {{reader: Reader, removed: Mark[]}} props
 */
function DeletedCard({ reader, removed }) {
  const restore = () =>
    putMarks(...removed).then(
      () => reader.closeCard(),
      () => reader.showNotice(<NotSaved />),
    );
  return (
    <Card reader={reader} title={t("marks.deletedTitle", { name: markName(removed) })}>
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
    const removed = await removeMarks(...group.map(({ id }) => id)).catch(() => null);
    if (!removed) reader.showNotice(<NotSaved />);
    else if (removed.length) reader.openCard(<DeletedCard reader={reader} removed={removed} />);
    else reader.closeCard();
  }
  const isPainted = !isDraft || page.marks.some((mark) => mark.id === id);
  /** @type {CardTool} */
  const tool = {
    paint: (painter, each) => each === page && !isPainted && paintMarks(painter, group),
  };
  return (
    <Card reader={reader} title={markName(group)} tool={tool}>
      {quote && (
        <div class="row spread">
          <p class="quote" dir="auto">
            {quote}
          </p>
          {kind !== "note" && <CopyButton reader={reader} text={quote} />}
        </div>
      )}
      <EditionNotice group={group} />
      <MarkEditor group={group} showMessage={reader.showNotice} isDraft={isDraft} focus={isDraft}>
        <Button icon="delete" onClick={remove}>
          {t("common.delete")}
        </Button>
      </MarkEditor>
    </Card>
  );
}
