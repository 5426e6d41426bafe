/** The words of the pages in view, as text to read, hear or copy. */

import { create } from "../dom.js";
import { pageName } from "../scanner/wording.js";
import { NO_TEXT } from "./finding.js";
import { button } from "./icons.js";
import { addMark } from "./mark-card.js";
import { copyButton, speakButton } from "./word-actions.js";

/** @import {PageText} from "./text.js" */

/** Of a line's height: a wider gap after it, or a step back up the page, ends a paragraph. */
const PARAGRAPH_GAP = 0.9;
/** Of the page's width: how far from its corner a note on the whole page is pinned. */
const CORNER = 0.05;

/**
 * @param {PageText} text
 * @returns {string[]}
 */
function paragraphsOf(text) {
  const paragraphs = [];
  let first = 0;
  for (const [index, { rect, after }] of text.words.entries()) {
    const next = text.words[index + 1]?.rect;
    const step = next ? Math.abs(next[1] - rect[3]) : Infinity;
    if (next && (after !== "\n" || step <= PARAGRAPH_GAP * (rect[3] - rect[1]))) continue;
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
  const note = () => addMark(reader, pages[0], { kind: "note", rects: [[0, side, side, 2 * side]] });
  row.append(button("Note", "note", note));
  panel.open({
    title: pages.map(({ sheet }) => pageName(sheet.label)).join(", "),
    body: [prose, row],
    close: () => life.abort(),
  });
}
