/** Typing a word to light it up on the paper, on whichever page comes into view. */

import { create } from "../ui/dom.js";
import { button, iconButton } from "../ui/icons.js";
import { ORANGE } from "../content/paint.js";
import { openSelection } from "./selection.js";

/**
 * @import {Rect} from "../marks/format.js"
 * @import {Page} from "./pages.js"
 * @typedef {{page: Page, run: import("../content/text.js").Run, rects: Rect[]}} Hit
 */

const FOUND = { fill: "rgb(255 150 0 / 42%)" };
const CURRENT = { edge: ORANGE };
export const NO_TEXT = "The pack has no words for this page.";

export class Finding {
  title = "Find on the page";
  bare = true;
  focus = create("input", { type: "search", dir: "auto", placeholder: "Type a word" });
  #reader;
  /** @type {Hit[]} */
  #hits = [];
  #current = 0;
  #next = iconButton("Next", "next", () => this.#step());
  #select = button("Select", null, () => this.#choose(this.#hits[this.#current]));

  /** @param {import("./reader.js").Reader} reader */
  constructor(reader) {
    this.#reader = reader;
    const input = Object.assign(this.focus, { enterKeyHint: "next", autocapitalize: "none" });
    // Some browsers check spelling on a server.
    input.spellcheck = false;
    input.setAttribute("aria-label", "Words to find");
    input.oninput = () => this.update();
    input.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && this.#step());
    this.#next.disabled = this.#select.disabled = true;
    this.body = [create("div", { className: "row" }, input, this.#next, this.#select)];
  }

  update() {
    this.#hits = this.#reader.pages.current.flatMap((page) => {
      const { text } = page.sheet;
      return text.find(this.focus.value).map((run) => ({ page, run, rects: text.rectsOf(run) }));
    });
    this.#current = 0;
    this.#next.disabled = this.#select.disabled = !this.#hits.length;
    this.#report();
  }

  /**
   * @param {import("../content/paint.js").Brush} brush
   * @param {Page} page
   */
  paint(brush, page) {
    const rects = this.#hits.flatMap((hit) => (hit.page === page ? hit.rects : []));
    brush.boxes(rects, FOUND);
    const current = this.#hits[this.#current];
    if (current?.page === page) brush.boxes(current.rects, CURRENT);
  }

  /** @returns {import("./arrows.js").Target[]} */
  targets() {
    return this.#hits.flatMap((hit) => {
      const on = hit.page.shown;
      return on ? { on, rect: hit.rects[0], icon: "find", open: () => this.#choose(hit) } : [];
    });
  }

  /** @param {Hit} hit */
  #choose({ page, run }) {
    openSelection(this.#reader, page, run);
  }

  #step() {
    this.#current = (this.#current + 1) % Math.max(1, this.#hits.length);
    this.#report();
  }

  #report() {
    const { panel, pages, scanner } = this.#reader;
    const hasText = pages.current.some(({ sheet }) => sheet.text.words.length);
    const missing = hasText ? "Not on this page. Turn the page to go on looking." : NO_TEXT;
    const count = this.#hits.length;
    const found = count ? `${this.#current + 1} of ${count}` : missing;
    panel.say(this.focus.value.trim() ? found : "");
    scanner.redraw();
  }
}
