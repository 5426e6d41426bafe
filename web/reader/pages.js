/** The pages in view and those lately in view, each with its content, media and marks. */

import { hasBadge } from "../content/actions.js";
import { placeBadges } from "../content/badges.js";
import { loadPageContent } from "../content/page-content.js";
import { addToHistory } from "../marks/history.js";
import { marksOnPage } from "../marks/placement.js";
import { marksWhere, watchMarks } from "../marks/store.js";
import { isCoveredBy, pageId } from "../scanner/found-lost-events.js";
import { PageMedia } from "./layers/media.jsx";

/**
 * @typedef {{hotspot: Hotspot, marks?: undefined} | {hotspot?: undefined, marks: Mark[]}} TapTarget
 *   what a tap can open: a hotspot, a mark, or a page's strokes
 *
 * @typedef {object} Page
 * @property {PageContent} content
 * @property {PageMedia} media
 * @property {Mark[]} marks
 * @property {Mark[]} unplaced the marks of its document that this edition has no place for
 * @property {(TapTarget & {square: Rect})[]} badges
 * @property {Match} match as it was last seen
 * @property {ScenePage?} onScreen where it lies in the latest frame
 */

/** Two spreads, so that glancing back fetches nothing. */
const MAX_CACHED = 4;
/** Before a page whose content failed is tried again. */
const RETRY_MS = 5000;
/** A video's search takes several frames, so only print that stays unknown this long is so. */
const UNKNOWN_PAGE_MS = 700;

/**
 * Links go without a badge: a table of contents would be lined with them.
 * @param {Page} page
 * @returns {Page["badges"]}
 */
function layOutBadges({ content, marks }) {
  const hotspots = content.hotspots.filter(hasBadge);
  const targets = [
    ...hotspots.map((hotspot) => ({ hotspot, rect: hotspot.rects[0] })),
    ...marks.flatMap((mark) =>
      mark.kind === "note" && mark.rects ? { marks: [mark], rect: mark.rects[0] } : [],
    ),
  ];
  const words = content.text.words.map(({ rect }) => rect);
  const squares = placeBadges(
    targets.map(({ rect }) => rect),
    words,
    content.size,
  );
  return squares.flatMap((square, i) => (square ? { ...targets[i], square } : []));
}

export class PageCache {
  /**
   * Those last in view, in page order. They stay when the phone is lowered, but not once it sees
   * other print. The array is replaced, never changed.
   * @type {Page[]}
   */
  current = [];
  /** Whether none of them is in view. */
  isOutOfView = false;
  /** @type {unknown} why the content of a page in view is missing */
  error = null;
  /** @type {Map<string, {page: Page?}>} the longest unseen first; null while loading */
  #slots = new Map();
  #holder;
  #onChange;
  #redraw;
  /** When print was first seen that is no known page, since the last match. */
  #unknownSinceMs = Infinity;
  /** @type {Page[]} those that lay on one another in the last frame with any */
  #overlapping = [];
  /** @type {(() => void)?} */
  #unwatch = null;
  /** @type {"idle" | "busy" | "stale"} of reading the marks */
  #marksState = "idle";

  /**
   * @param {HTMLElement} holder for media
   * @param {() => void} onChange called when a public field, or a current page's marks, have changed
   * @param {() => void} redraw
   */
  constructor(holder, onChange, redraw) {
    this.#holder = holder;
    this.#onChange = onChange;
    this.#redraw = redraw;
  }

  /** The pages of the latest frame. */
  get inView() {
    return /** @type {(Page & {onScreen: ScenePage})[]} */ (
      this.current.filter((page) => page.onScreen)
    );
  }

  /** @param {Scene} scene each frame's */
  update(scene) {
    const shown = new Map(scene.pages.map((each) => [this.#touchSlot(each.match).page, each]));
    for (const page of this.#loadedPages()) {
      page.onScreen = shown.get(page) ?? null;
      page.match = page.onScreen?.match ?? page.match;
      page.media.updateTransforms(page.onScreen, scene.picture);
    }
    if (shown.size) this.#clipMedia(scene);
    const visible = this.#loadedPages().filter((page) => page.onScreen);
    const isOutOfView = !visible.length;
    // One page of a spread may come and go, and the row should not jump when it does.
    const hasTurned =
      !visible.every((page) => this.current.includes(page)) || this.#hasTurnEnded(visible);
    const showsAnyPage = this.#showsAnyPage(scene);
    if (hasTurned || (isOutOfView && showsAnyPage && this.current.length)) {
      this.current = visible.sort((a, b) => a.content.index - b.content.index);
      if (hasTurned) this.error = null;
      for (const { content } of visible) addToHistory(content);
      this.#evict();
    } else if (isOutOfView === this.isOutOfView) return;
    this.isOutOfView = isOutOfView;
    this.#onChange();
  }

  /**
   * In the midst of a turn, the old page and the new are both seen, though they are no spread.
   * @param {Page[]} visible in view
   * @returns {boolean} whether one of two such pages has gone
   */
  #hasTurnEnded(visible) {
    if (!visible.length) return false;
    const hasGone = this.#overlapping.some((page) => !page.onScreen);
    this.#overlapping = visible.filter((a) =>
      visible.some((b) => a !== b && isCoveredBy(a.match, b.match)),
    );
    return hasGone;
  }

  /**
   * @param {Scene} scene
   * @returns {boolean} whether it has a page, known or not, rather than darkness, blur or a desk
   */
  #showsAnyPage({ pages, result, frozen }) {
    if (pages.length) {
      this.#unknownSinceMs = Infinity;
      return true;
    }
    if (!result?.unknown && !result?.similar.length) return false;
    this.#unknownSinceMs = Math.min(this.#unknownSinceMs, performance.now());
    return frozen || performance.now() - this.#unknownSinceMs > UNKNOWN_PAGE_MS;
  }

  /** Release everything. */
  clear() {
    for (const page of this.#loadedPages()) page.media.release();
    this.#slots.clear();
    this.current = [];
    this.error = null;
    this.#unwatch?.();
    this.#unwatch = null;
    this.#onChange();
  }

  /**
   * Keep media within a picture that does not fill the scanner, such as a photo.
   * @param {Scene} scene
   */
  #clipMedia({ width, height, picture: { left, top, right, bottom } }) {
    const insets = [top, width - right, height - bottom, left].map(Math.round);
    const clip = insets.some(Boolean) ? `inset(${insets.join("px ")}px)` : "";
    this.#holder.style.clipPath = clip;
  }

  #loadedPages() {
    return [...this.#slots.values()].flatMap(({ page }) => page ?? []);
  }

  /** @param {Match} match */
  #touchSlot(match) {
    const key = pageId(match);
    const known = this.#slots.get(key);
    const slot = known ?? { page: null };
    this.#slots.delete(key);
    this.#slots.set(key, slot);
    if (!known) this.#load(key, slot, match);
    return slot;
  }

  /**
   * @param {string} key
   * @param {{page: Page?}} slot
   * @param {Match} match
   */
  async #load(key, slot, match) {
    const isStillNeeded = () => this.#slots.get(key) === slot;
    const redraw = this.#redraw;
    try {
      const content = await loadPageContent(match);
      if (!isStillNeeded()) return;
      const media = new PageMedia(content, this.#holder, redraw);
      slot.page = { content, media, match, marks: [], unplaced: [], badges: [], onScreen: null };
      slot.page.badges = layOutBadges(slot.page);
    } catch (error) {
      if (!isStillNeeded()) return;
      this.error = error;
      this.#onChange();
      setTimeout(() => isStillNeeded() && this.#slots.delete(key) && redraw(), RETRY_MS);
      return;
    }
    this.#unwatch ??= watchMarks(() => this.#readMarks());
    this.#readMarks();
    redraw();
  }

  #evict() {
    for (const [key, { page }] of [...this.#slots].slice(0, -MAX_CACHED)) {
      if (page?.onScreen) continue;
      page?.media.release();
      this.#slots.delete(key);
    }
  }

  /** Changes that come while it reads cost one more reading between them. */
  async #readMarks() {
    const wasIdle = this.#marksState === "idle";
    this.#marksState = "stale";
    while (wasIdle && this.#marksState === "stale") {
      this.#marksState = "busy";
      for (const page of this.#loadedPages().reverse()) {
        // Where nothing can be stored there are no marks, and making one says why.
        page.marks = await marksOnPage(page.content).catch(() => page.marks);
        const all = await marksWhere("document", page.content.document).catch(() => page.unplaced);
        page.unplaced = all.filter(({ unplaced }) => unplaced && unplaced === page.content.sha256);
        page.badges = layOutBadges(page);
        if (this.current.includes(page)) this.#onChange();
      }
    }
    if (wasIdle) this.#marksState = "idle";
  }
}
