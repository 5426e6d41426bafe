/** Shows the page that the pen is over, with its stored marks and this visit's strokes. */

import { loadPageContent } from "../../content/page-content.js";
import { marksOnPage } from "../../marks/placement.js";
import { watchMarks } from "../../marks/store.js";

/** The wait before a page that could not be fetched is asked for again. */
const RETRY_MS = 3000;

/** @type {(a?: PageKey | null, b?: PageKey | null) => boolean} */
const isSamePage = (a, b) => Boolean(a && a.pack === b?.pack && a.index === b.index);

export class CurrentPage {
  /** @type {Match | null} the page that the pen was last over */
  match = null;
  /** @type {Map<string, PageKey>} of each page that was seen, by its name */
  #keys = new Map();
  /** @type {Mark[]} the stored marks of the page that is shown */
  #stored = [];
  #loadCount = 0;
  #view;
  #ink;

  /**
   * @param {import("./page-view.jsx").PageView} view
   * @param {import("./ink.js").Ink} ink
   */
  constructor(view, ink) {
    this.#view = view;
    this.#ink = ink;
    ink.addEventListener("change", () => this.#showMarks());
    watchMarks(() => this.#load());
  }

  /** @param {{document: string, page: number}} name */
  findPageKey = ({ document, page }) => this.#keys.get(`${page} ${document}`);

  /**
   * Read a frame's matches, and load the page if the pen has moved to another.
   * @param {Match[]} matches with the one under the tip first
   */
  onMatches(matches) {
    for (const { document, page, pack, index } of matches) {
      this.#keys.set(`${page} ${document}`, { pack, index });
    }
    if (!matches.length || isSamePage(this.match, matches[0])) return;
    this.match = matches[0];
    this.#load();
  }

  /**
   * @param {Point | null} position of the tip
   * @param {boolean} follow
   */
  showPen(position, follow) {
    const { content } = this.#view;
    const { growing } = this.#ink;
    this.#view.showGrowing(isSamePage(growing?.page, content) ? growing : null);
    this.#view.showTip(isSamePage(this.match, content) ? position : null, follow);
  }

  async #load() {
    const [page, loadNumber] = [this.match, ++this.#loadCount];
    if (!page) return;
    try {
      const shown = this.#view.content;
      const content = shown && isSamePage(shown, page) ? shown : await loadPageContent(page);
      // Without storage there are no marks to show, and the pen still writes.
      const stored = await marksOnPage(content).catch(() => []);
      if (loadNumber !== this.#loadCount) return;
      if (content !== shown) this.#view.showPage(content);
      this.#stored = stored;
      this.#showMarks();
    } catch {
      setTimeout(() => loadNumber === this.#loadCount && this.#load(), RETRY_MS);
    }
  }

  /**
   * Show the page's marks. This visit's strokes show as written, whether or not they are stored
   * yet.
   */
  #showMarks() {
    const { strokes, growing } = this.#ink;
    const onThisPage = strokes.filter(({ page }) => isSamePage(page, this.#view.content));
    const ids = new Set(onThisPage.map(({ mark }) => mark?.id));
    const earlier = this.#stored.filter(({ id }) => !ids.has(id));
    this.#view.showMarks([...earlier, ...onThisPage.filter((stroke) => stroke !== growing)]);
  }
}
