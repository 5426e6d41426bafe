/** Words chosen on the paper, and their card. */

import { useState } from "preact/hooks";
import { BLUE, CHOSEN } from "../../content/paint.js";
import { centre, distance } from "../../content/rects.js";
import { t } from "../../strings/translate.js";
import { Button } from "../../ui/button.jsx";
import { useCloseOnBack } from "../../ui/dialog.jsx";
import { Card } from "./card.jsx";
import { addNote, markWords } from "./mark-card.jsx";
import { CopyButton, LookUpMenu, SpeakButton } from "./word-actions.jsx";

/** @import {Drag} from "../input/gestures.js" */

/** CSS pixels: a handle's radius, and how near it a finger must land. */
const HANDLE = 6;
const GRIP = 24;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;

/**
 * @param {Page} page
 * @param {WordRun} run
 * @returns {Point[]} the corners at which the run starts and ends
 */
function handlesOf({ sheet }, run) {
  return run.map((index, isEnd) => {
    const { text, rect } = sheet.text.words[index];
    const onRight = RIGHT_TO_LEFT.test(text) !== Boolean(isEnd);
    return [rect[onRight ? 2 : 0], rect[isEnd ? 3 : 1]];
  });
}

/**
 * @param {Brush} brush
 * @param {Page} page
 * @param {WordRun} run
 */
function paintRun(brush, page, run) {
  brush.boxes(page.sheet.text.rectsOf(run), CHOSEN);
  const context = Object.assign(brush.context, { fillStyle: BLUE });
  for (const handle of handlesOf(page, run)) {
    context.beginPath();
    context.arc(...brush.page.toScreen(...handle), HANDLE, 0, 2 * Math.PI);
    context.fill();
  }
}

/**
 * Select from some words to wherever the finger goes.
 * @param {Reader} reader
 * @param {Page} page
 * @param {WordRun} from
 * @param {Point} [offset] on the screen, from the finger to the place that it means
 * @returns {Drag}
 */
export function dragSelection(reader, page, from, [dx, dy] = [0, 0]) {
  let run = from;
  reader.close();
  reader.setTool({ paint: (brush, each) => each === page && paintRun(brush, page, run) });
  return {
    move([x, y]) {
      const word = page.shown ? page.sheet.text.nearest(page.shown.toPage(x + dx, y + dy)) : null;
      if (typeof word === "number") run = [Math.min(from[0], word), Math.max(from[1], word)];
      reader.scanner.redraw();
    },
    end: () => reader.open(<SelectionCard reader={reader} page={page} run={run} />),
    cancel: () => reader.setTool({}),
  };
}

/**
 * @param {Reader} reader
 * @param {Page} page
 * @param {WordRun} run
 * @param {Point} point on the screen
 * @returns {(() => Drag) | undefined} starts a drag of the handle there
 */
function handleAt(reader, page, run, point) {
  const { shown } = page;
  if (!shown) return;
  const gaps = handlesOf(page, run).map((handle) => distance(shown.toScreen(...handle), point));
  const end = gaps[1] <= gaps[0] ? 1 : 0;
  if (gaps[end] > GRIP) return;
  const [x, y] = shown.toScreen(...centre(page.sheet.text.words[run[end]].rect));
  const fixed = run[1 - end];
  return () => dragSelection(reader, page, [fixed, fixed], [x - point[0], y - point[1]]);
}

/** @param {{reader: Reader, page: Page, run: WordRun}} props */
export function SelectionCard({ reader, page, run }) {
  const [isLookingUp, setLookingUp] = useState(false);
  useCloseOnBack(() => setLookingUp(false), isLookingUp);
  const quote = page.sheet.text.textOf(run);
  const note = () => addNote(reader, page, { quote, rects: page.sheet.text.rectsOf(run) });
  /** @type {Tool} */
  const tool = {
    paint: (brush, each) => each === page && paintRun(brush, page, run),
    handleAt: (point) => handleAt(reader, page, run, point),
  };
  return (
    <Card key={isLookingUp} reader={reader} title={quote} tool={tool}>
      {isLookingUp ? (
        <LookUpMenu text={quote} declared={page.sheet.language} />
      ) : (
        <div class="tools">
          <CopyButton reader={reader} text={quote} />
          <SpeakButton reader={reader} text={quote} declared={page.sheet.language} />
          <Button icon="find" onClick={() => setLookingUp(true)}>
            {t("reader.lookUp")}
          </Button>
          <Button icon="highlight" onClick={() => markWords(reader, page, "highlight", run)}>
            {t("reader.highlight")}
          </Button>
          <Button icon="underline" onClick={() => markWords(reader, page, "underline", run)}>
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
