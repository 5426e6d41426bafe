/** Keeps the view on the page that the pen is over, with that page's marks and fresh ink. */

import { marksOnPage } from "../../marks/placement.js";
import { watchMarks } from "../../marks/store.js";
import { loadPageContent } from "../../content/page-content.js";

/** Before a page that could not be fetched is asked for again. */
const RETRY_MS = 3000;

/** @type {(a?: PageKey | null, b?: PageKey | null) => boolean} */
const same = (a, b) => Boolean(a && a.pack === b?.pack && a.index === b.index);

export class Pages {
  /** @type {Match | null} the page that the pen was last over */
  current = null;
  /** @type {Map<string, PageKey>} of each page that was seen, by its name */
  #keys = new Map();
  /** @type {Mark[]} those of the page on show */
  #stored = [];
  #loads = 0;
  #paper;
  #ink;

  /**
   * @param {import("./page-view.jsx").Paper} paper
   * @param {import("./ink.js").Ink} ink
   */
  constructor(paper, ink) {
    this.#paper = paper;
    this.#ink = ink;
    ink.addEventListener("change", () => this.#showMarks());
    watchMarks(() => this.#load());
  }

  /** @param {{document: string, page: number}} name */
  keyOf = ({ document, page }) => this.#keys.get(`${page} ${document}`);

  /** @param {Match[]} matches a frame's, the one under the tip first */
  see(matches) {
    for (const { document, page, pack, index } of matches) {
      this.#keys.set(`${page} ${document}`, { pack, index });
    }
    if (!matches.length || same(this.current, matches[0])) return;
    this.current = matches[0];
    this.#load();
  }

  /**
   * @param {Point | null} position of the tip
   * @param {boolean} follow
   */
  showPen(position, follow) {
    const { sheet } = this.#paper;
    const { growing } = this.#ink;
    this.#paper.showGrowing(same(growing?.page, sheet) ? growing : null);
    this.#paper.showTip(same(this.current, sheet) ? position : null, follow);
  }

  async #load() {
    const [page, load] = [this.current, ++this.#loads];
    if (!page) return;
    try {
      const shown = this.#paper.sheet;
      const sheet = shown && same(shown, page) ? shown : await loadPageContent(page);
      // Without storage there are no marks to show, and the pen still writes.
      const stored = await marksOnPage(sheet).catch(() => []);
      if (load !== this.#loads) return;
      if (sheet !== shown) this.#paper.showSheet(sheet);
      this.#stored = stored;
      this.#showMarks();
    } catch {
      setTimeout(() => load === this.#loads && this.#load(), RETRY_MS);
    }
  }

  /** A stroke of this visit shows as it was written, whether or not it has been stored yet. */
  #showMarks() {
    const { strokes, growing } = this.#ink;
    const own = strokes.filter(({ page }) => same(page, this.#paper.sheet));
    const ids = new Set(own.map(({ mark }) => mark?.id));
    const earlier = this.#stored.filter(({ id }) => !ids.has(id));
    this.#paper.showMarks([...earlier, ...own.filter((stroke) => stroke !== growing)]);
  }
}
