/** Keeps the pages that are in view or recently were, each with its content, media and marks. */

import { hasBadge } from "../content/actions.js";
import { placeBadges } from "../content/badges.js";
import { loadPageContent } from "../content/page-content.js";
import { pageId } from "../content/page-id.js";
import { addToHistory } from "../marks/history.js";
import { marksOnPage } from "../marks/placement.js";
import { marksWhere, watchMarks } from "../marks/store.js";
import { isCoveredBy } from "../scanner/found-lost-events.js";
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
 * @property {Match} match the latest
 * @property {ScenePage?} onScreen its position in the latest frame, or null if it is not in that
 */

/** Two spreads, so that turning back fetches nothing. */
const MAX_CACHED = 4;
/** Before a page whose content failed to load is tried again. */
const RETRY_MS = 5000;
/** A video's search takes several frames, so print counts as unknown only after this long. */
const UNKNOWN_PAGE_MS = 700;

/**
 * Place a badge for each of a page's notes, and for each hotspot that gets one.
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
   * The pages last in view, in page order. They stay when the phone is lowered, until it sees other
   * print. The array is replaced, never mutated.
   * @type {Page[]}
   */
  current = [];
  /** Whether none of `current` is in view. */
  isOutOfView = false;
  /** @type {unknown} Why the content of a page in view failed to load. */
  error = null;
  /**
   * The least recently seen first. `page` is null while it loads.
   * @type {Map<string, {page: Page?}>}
   */
  #slots = new Map();
  #holder;
  #onChange;
  #redraw;
  /** When unknown print was first seen, since the last match. */
  #unknownSinceMs = Infinity;
  /** @type {Page[]} The pages that overlapped each other in the last frame that had any page. */
  #overlapping = [];
  /** @type {(() => void)?} */
  #unwatch = null;
  /** @type {"idle" | "busy" | "stale"} "stale" if the marks changed while they were being read. */
  #marksState = "idle";

  /**
   * @param {HTMLElement} holder the parent of the media overlays
   * @param {() => void} onChange called when a public field, or a current page's marks, change
   * @param {() => void} redraw
   */
  constructor(holder, onChange, redraw) {
    this.#holder = holder;
    this.#onChange = onChange;
    this.#redraw = redraw;
  }

  /** The loaded pages of the latest frame. */
  get inView() {
    return /** @type {(Page & {onScreen: ScenePage})[]} */ (
      this.current.filter((page) => page.onScreen)
    );
  }

  /**
   * Take each frame's scene: load new pages, move their media, and update `current`.
   * @param {Scene} scene
   */
  update(scene) {
    const scenePages = new Map(scene.pages.map((each) => [this.#touchSlot(each.match).page, each]));
    for (const page of this.#loadedPages()) {
      page.onScreen = scenePages.get(page) ?? null;
      page.match = page.onScreen?.match ?? page.match;
      page.media.updateTransforms(page.onScreen, scene.picture);
    }
    if (scenePages.size) this.#clipMedia(scene);
    const visible = this.#loadedPages().filter((page) => page.onScreen);
    const isOutOfView = !visible.length;
    // One page of a spread may come and go, and the chips should not change when it does.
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
   * Whether one of two overlapping pages has gone. In the middle of a turn, the old page and the
   * new are both seen, though they are not a spread.
   * @param {Page[]} visible
   * @returns {boolean}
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
   * Whether the scene shows a page, known or not, rather than darkness, blur or a desk.
   * @param {Scene} scene
   * @returns {boolean}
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
   * Clip the media to a picture that does not fill the scanner, such as a photo.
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

  /**
   * Return a page's slot, marked as the most recently seen. A new one starts loading.
   * @param {Match} match
   */
  #touchSlot(match) {
    const key = pageId(match);
    const existing = this.#slots.get(key);
    const slot = existing ?? { page: null };
    this.#slots.delete(key);
    this.#slots.set(key, slot);
    if (!existing) this.#load(key, slot, match);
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

  /** Release the least recently seen pages beyond `MAX_CACHED`. */
  #evict() {
    for (const [key, { page }] of [...this.#slots].slice(0, -MAX_CACHED)) {
      if (page?.onScreen) continue;
      page?.media.release();
      this.#slots.delete(key);
    }
  }

  /** Reload the cached pages' marks. Any number of changes meanwhile cause just one more pass. */
  async #readMarks() {
    const wasIdle = this.#marksState === "idle";
    this.#marksState = "stale";
    while (wasIdle && this.#marksState === "stale") {
      this.#marksState = "busy";
      for (const page of this.#loadedPages().reverse()) {
        // Without storage there are no marks. The reader is told why on trying to make one.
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
