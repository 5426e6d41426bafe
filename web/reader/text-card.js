/** The words of the pages in view, as text to read, hear or copy. */

import { create } from "../ui/dom.js";
import { pageName } from "../strings/pages.js";
import { NO_TEXT } from "./finding.js";
import { button } from "../ui/icons.js";
import { addMark } from "./mark-card.js";
import { copyButton, speakButton } from "./word-actions.js";

/** @import {Rect} from "../marks/format.js" */
/** @import {PageText} from "../content/text.js" */

/** Of a line's height: a wider gap after it, or a step back up the page, ends a paragraph. */
const PARAGRAPH_GAP = 0.9;
/** Of the same: type that differs by more, such as a heading's, does too. */
const OTHER_TYPE = 0.1;
/** Of the page's width: how far from its corner a note on the whole page is pinned. */
const CORNER = 0.05;

/**
 * @param {Rect} end of a line
 * @param {Rect} start of the next
 */
function continues(end, start) {
  const [height, next] = [end[3] - end[1], start[3] - start[1]];
  const isLike = Math.abs(next - height) <= OTHER_TYPE * height;
  return isLike && Math.abs(start[1] - end[3]) <= PARAGRAPH_GAP * height;
}

/**
 * @param {PageText} text
 * @returns {string[]}
 */
function paragraphsOf(text) {
  const paragraphs = [];
  let first = 0;
  for (const [index, { rect, after }] of text.words.entries()) {
    const next = text.words[index + 1]?.rect;
    if (next && (after !== "\n" || continues(rect, next))) continue;
    paragraphs.push(text.textOf([first, index]));
    first = index + 1;
  }
  return paragraphs;
}

/** @param {import("./reader.js").Reader} reader */
export function openText(reader) {
  const { panel } = reader;
  const pages = reader.pages.current;
  const life = new AbortController();
  const paragraphs = pages.flatMap(({ sheet }) => paragraphsOf(sheet.text));
  const prose = create("div", { className: "prose long", tabIndex: 0 });
  for (const words of paragraphs.length ? paragraphs : [NO_TEXT]) {
    prose.append(create("p", { dir: "auto" }, words));
  }
  const row = create("div", { className: "row" });
  const all = paragraphs.join("\n\n");
  if (all) row.append(copyButton(panel, all), speakButton(panel, all, life.signal));
  // A keyboard's way to a note where there are no words to select.
  const side = CORNER * pages[0].sheet.size[0];
  const note = () =>
    addMark(reader, pages[0], { kind: "note", rects: [[0, side, side, 2 * side]] });
  row.append(button("Note", "note", note));
  panel.open({
    title: pages.map(({ sheet }) => pageName(sheet.label)).join(", "),
    body: [prose, row],
    close: () => life.abort(),
  });
}
