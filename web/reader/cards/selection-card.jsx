/** Selecting words on the page, and the card of things to do with them. */

import { useState } from "preact/hooks";
import { BLUE, SELECTED_STYLE } from "../../content/paint.js";
import { centre, distance } from "../../content/rects.js";
import { t } from "../../strings/translate.js";
import { Button } from "../../ui/button.jsx";
import { useCloseOnBack } from "../../ui/dialog.jsx";
import { Card } from "./card.jsx";
import { addNote, markWords } from "./mark-card.jsx";
import { CopyButton, LookUpMenu, SpeakButton } from "./word-actions.jsx";

/** @import {Drag} from "../input/gestures.js" */

/** In CSS pixels. */
const HANDLE_RADIUS = 6;
const HANDLE_TOUCH_RADIUS = 24;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;

/**
 * Return the corners of the page's words at which a range starts and ends.
 * @param {Page} page
 * @param {WordRange} range
 * @returns {Point[]}
 */
function handlePositions({ content }, range) {
  return range.map((index, isEnd) => {
    const { text, rect } = content.text.words[index];
    const onRight = RIGHT_TO_LEFT.test(text) !== Boolean(isEnd);
    return [rect[onRight ? 2 : 0], rect[isEnd ? 3 : 1]];
  });
}

/**
 * @param {PagePainter} painter
 * @param {Page} page
 * @param {WordRange} range
 */
function paintSelection(painter, page, range) {
  painter.drawRects(page.content.text.rectsOf(range), SELECTED_STYLE);
  const context = Object.assign(painter.context, { fillStyle: BLUE });
  for (const handle of handlePositions(page, range)) {
    context.beginPath();
    context.arc(...painter.page.toScreen(...handle), HANDLE_RADIUS, 0, 2 * Math.PI);
    context.fill();
  }
}

/**
 * Start a drag that selects from a range of words to wherever the finger goes.
 * @param {Reader} reader
 * @param {Page} page
 * @param {WordRange} from
 * @param {Point} [offset] on the screen, from the finger to the point that it is dragging
 * @returns {Drag}
 */
export function dragSelection(reader, page, from, [dx, dy] = [0, 0]) {
  let range = from;
  reader.closeCard();
  reader.setTool({
    paint: (painter, each) => each === page && paintSelection(painter, page, range),
  });
  return {
    move([x, y]) {
      const word = page.onScreen
        ? page.content.text.nearestWord(page.onScreen.toPage(x + dx, y + dy))
        : null;
      if (typeof word === "number") range = [Math.min(from[0], word), Math.max(from[1], word)];
      reader.scanner.redraw();
    },
    end: () => reader.openCard(<SelectionCard reader={reader} page={page} range={range} />),
    cancel: () => reader.setTool({}),
  };
}

/**
 * Return a function that starts dragging the handle at a point, if there is one.
 * @param {Reader} reader
 * @param {Page} page
 * @param {WordRange} range
 * @param {Point} point on the screen
 * @returns {(() => Drag) | undefined}
 */
function handleDragAt(reader, page, range, point) {
  const { onScreen } = page;
  if (!onScreen) return;
  const gaps = handlePositions(page, range).map((handle) =>
    distance(onScreen.toScreen(...handle), point),
  );
  const end = gaps[1] <= gaps[0] ? 1 : 0;
  if (gaps[end] > HANDLE_TOUCH_RADIUS) return;
  const [x, y] = onScreen.toScreen(...centre(page.content.text.words[range[end]].rect));
  const fixed = range[1 - end];
  return () => dragSelection(reader, page, [fixed, fixed], [x - point[0], y - point[1]]);
}

/** @param {{reader: Reader, page: Page, range: WordRange}} props */
export function SelectionCard({ reader, page, range }) {
  const [isLookingUp, setLookingUp] = useState(false);
  useCloseOnBack(() => setLookingUp(false), isLookingUp);
  const quote = page.content.text.textOf(range);
  const note = () => addNote(reader, page, { quote, rects: page.content.text.rectsOf(range) });
  /** @type {CardTool} */
  const tool = {
    paint: (painter, each) => each === page && paintSelection(painter, page, range),
    dragAt: (point) => handleDragAt(reader, page, range, point),
  };
  return (
    <Card key={isLookingUp} reader={reader} title={quote} tool={tool}>
      {isLookingUp ? (
        <LookUpMenu text={quote} documentLanguage={page.content.language} />
      ) : (
        <div class="tools">
          <CopyButton reader={reader} text={quote} />
          <SpeakButton reader={reader} text={quote} documentLanguage={page.content.language} />
          <Button icon="find" onClick={() => setLookingUp(true)}>
            {t("reader.lookUp")}
          </Button>
          <Button icon="highlight" onClick={() => markWords(reader, page, "highlight", range)}>
            {t("reader.highlight")}
          </Button>
          <Button icon="underline" onClick={() => markWords(reader, page, "underline", range)}>
            {t("reader.underline")}
          </Button>
          <Button icon="note" onClick={note}>
            {t("reader.note")}
          </Button>
        </div>
      )}
    </Card>
  );
}
