/** The card that shows the text of the pages in view, to read, hear or copy. */

import { useMemo } from "preact/hooks";
import { pageNames } from "../../strings/pages.js";
import { t } from "../../strings/translate.js";
import { Button } from "../../ui/button.jsx";
import { Card } from "./card.jsx";
import { addNote } from "./mark-card.jsx";
import { CopyButton, SpeakButton } from "./word-actions.jsx";

/** How far from the corner a note on the whole page goes, as a share of the page's width. */
const NOTE_OFFSET = 0.05;

/** @param {{reader: Reader, pages: Page[]}} props */
export function TextCard({ reader, pages }) {
  const paragraphs = useMemo(
    () => pages.flatMap(({ content }) => content.text.paragraphs()),
    [pages],
  );
  const text = paragraphs.join("\n\n");
  const { language } = pages[0].content;
  // This lets a keyboard user add a note without selecting any words.
  const side = NOTE_OFFSET * pages[0].content.size[0];
  const note = () => addNote(reader, pages[0], { rects: [[0, side, side, 2 * side]] });
  function readAll() {
    reader.closeCard();
    reader.playback.setHandsFree(true);
  }
  return (
    <Card reader={reader} title={pageNames(pages)}>
      <div class="prose long" tabIndex={0}>
        {(text ? paragraphs : [t("reader.noText")]).map((words) => (
          <p dir="auto" lang={text ? language : undefined}>
            {words}
          </p>
        ))}
      </div>
      <div class="row">
        {text && <CopyButton reader={reader} text={text} />}
        {text && <SpeakButton reader={reader} text={text} documentLanguage={language} />}
        <Button icon="note" onClick={note}>
          {t("reader.note")}
        </Button>
      </div>
      {text && (
        <Button icon="audio" onClick={readAll}>
          {t("playing.handsFree")}
        </Button>
      )}
    </Card>
  );
}
