/** Words chosen on the paper, and their card. */

import { create } from "../ui/dom.js";
import { button } from "../ui/icons.js";
import { addMark } from "./mark-card.js";
import { BLUE, CHOSEN } from "../content/paint.js";
import { centre, distance } from "../content/rects.js";
import { copyButton, lookUpMenu, speakButton } from "./word-actions.js";

/**
 * @import {Point} from "../marks/format.js"
 * @import {Drag} from "./gestures.js"
 * @import {Page} from "./pages.js"
 * @import {Brush} from "../content/paint.js"
 * @import {Reader} from "./reader.js"
 * @import {Run} from "../content/text.js"
 */

/** CSS pixels: a handle's radius, and how near it a finger must land. */
const HANDLE = 6;
const GRIP = 24;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;

/**
 * @param {Page} page
 * @param {Run} run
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
 * @param {Run} run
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
 * @param {Run} from
 * @param {Point} [offset] on the screen, from the finger to the place that it means
 * @returns {Drag}
 */
export function dragSelection(reader, page, from, [dx, dy] = [0, 0]) {
  let run = from;
  reader.panel.close();
  reader.showDraft((brush, each) => each === page && paintRun(brush, page, run));
  return {
    move([x, y]) {
      const word = page.shown ? page.sheet.text.nearest(page.shown.toPage(x + dx, y + dy)) : null;
      if (typeof word === "number") run = [Math.min(from[0], word), Math.max(from[1], word)];
      reader.scanner.redraw();
    },
    end() {
      reader.showDraft(null);
      openSelection(reader, page, run);
    },
    cancel: () => reader.showDraft(null),
  };
}

/**
 * @param {Reader} reader
 * @param {Page} page
 * @param {Run} run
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

/**
 * @param {Reader} reader
 * @param {Page} page
 * @param {Run} run
 */
export function openSelection(reader, page, run) {
  const { panel } = reader;
  const life = new AbortController();
  const quote = page.sheet.text.textOf(run);
  /** @param {"highlight" | "underline" | "note"} kind */
  const mark = (kind) => () =>
    addMark(reader, page, { kind, quote, rects: page.sheet.text.rectsOf(run) });
  const lookUp = () => {
    const menu = lookUpMenu(quote);
    tools.replaceWith(menu);
    menu.querySelector("a")?.focus();
  };
  const tools = create(
    "div",
    { className: "tools" },
    copyButton(panel, quote),
    speakButton(panel, quote, life.signal),
    button("Look up", "find", lookUp),
    button("Highlight", "highlight", mark("highlight")),
    button("Underline", "underline", mark("underline")),
    button("Note", "note", mark("note")),
  );
  panel.open({
    title: quote,
    body: [tools],
    paint: (brush, each) => each === page && paintRun(brush, page, run),
    handleAt: (point) => handleAt(reader, page, run, point),
    close: () => life.abort(),
  });
}
