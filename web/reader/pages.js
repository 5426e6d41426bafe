/** The pages in view and those lately in view, each with its content, media and marks. */

import { placeBadges } from "../content/badges.js";
import { iconOf } from "../content/paint.js";
import { loadSheet } from "../content/page-content.js";
import { remember } from "../marks/history.js";
import { marksOn } from "../marks/placement.js";
import { marksWith, watchMarks } from "../marks/store.js";
import { isCovered, keyOf } from "../scanner/found-lost-events.js";
import { PageMedia } from "./layers/media.jsx";

/**
 * @typedef {{hotspot: Hotspot, marks?: undefined} | {hotspot?: undefined, marks: Mark[]}} Thing
 *   what a tap can open: a hotspot, a mark, or a page's strokes
 *
 * @typedef {object} Page
 * @property {Sheet} sheet
 * @property {PageMedia} media
 * @property {Mark[]} marks
 * @property {Mark[]} unplaced the marks of its document that this edition has no place for
 * @property {(Thing & {square: Rect})[]} badges
 * @property {Match} match as it was last seen
 * @property {ScenePage?} shown where it lies in the latest frame
 */

/** Two spreads, so that glancing back fetches nothing. */
const MOST_KEPT = 4;
/** Before a page whose content failed is tried again. */
const RETRY_MS = 5000;
/** A video's search takes several frames, so only print that stays unknown this long is so. */
const UNKNOWN_MS = 700;

/**
 * Links go without a badge: a table of contents would be lined with them.
 * @param {Page} page
 * @returns {Page["badges"]}
 */
function badgesOf({ sheet, marks }) {
  const hotspots = sheet.hotspots.filter((hotspot) => !["link", "page"].includes(iconOf(hotspot)));
  const things = [
    ...hotspots.map((hotspot) => ({ hotspot, rect: hotspot.rects[0] })),
    ...marks.flatMap((mark) =>
      mark.kind === "note" && mark.rects ? { marks: [mark], rect: mark.rects[0] } : [],
    ),
  ];
  const words = sheet.text.words.map(({ rect }) => rect);
  const squares = placeBadges(
    things.map(({ rect }) => rect),
    words,
    sheet.size,
  );
  return squares.flatMap((square, i) => (square ? { ...things[i], square } : []));
}

export class Pages {
  /**
   * Those last in view, in page order. They stay when the phone is lowered, but not once it sees
   * other print. The array is replaced, never changed.
   * @type {Page[]}
   */
  current = [];
  /** Whether none of them is in view. */
  isAway = false;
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
  #stacked = [];
  /** @type {(() => void)?} */
  #unwatch = null;
  /** @type {"idle" | "busy" | "stale"} of reading the marks */
  #marking = "idle";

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
    return /** @type {(Page & {shown: ScenePage})[]} */ (this.current.filter((page) => page.shown));
  }

  /** @param {Scene} scene each frame's */
  see(scene) {
    const shown = new Map(scene.pages.map((each) => [this.#slotOf(each.match).page, each]));
    for (const page of this.#kept()) {
      page.shown = shown.get(page) ?? null;
      page.match = page.shown?.match ?? page.match;
      page.media.place(page.shown, scene.picture);
    }
    if (shown.size) this.#clip(scene);
    const now = this.#kept().filter((page) => page.shown);
    const isAway = !now.length;
    // One page of a spread may come and go, and the row should not jump when it does.
    const hasTurned = !now.every((page) => this.current.includes(page)) || this.#hasLifted(now);
    const seesOtherPrint = this.#seesOtherPrint(scene);
    if (hasTurned || (isAway && seesOtherPrint && this.current.length)) {
      this.current = now.sort((a, b) => a.sheet.index - b.sheet.index);
      if (hasTurned) this.error = null;
      for (const { sheet } of now) remember(sheet);
      this.#evict();
    } else if (isAway === this.isAway) return;
    this.isAway = isAway;
    this.#onChange();
  }

  /**
   * In the midst of a turn, the old page and the new are both seen, though they are no spread.
   * @param {Page[]} now in view
   * @returns {boolean} whether one of two such pages has gone
   */
  #hasLifted(now) {
    if (!now.length) return false;
    const hasGone = this.#stacked.some((page) => !page.shown);
    this.#stacked = now.filter((a) => now.some((b) => a !== b && isCovered(a.match, b.match)));
    return hasGone;
  }

  /**
   * @param {Scene} scene
   * @returns {boolean} whether it has a page, known or not, rather than darkness, blur or a desk
   */
  #seesOtherPrint({ pages, result, frozen }) {
    if (pages.length) {
      this.#unknownSinceMs = Infinity;
      return true;
    }
    if (!result?.unknown && !result?.similar.length) return false;
    this.#unknownSinceMs = Math.min(this.#unknownSinceMs, performance.now());
    return frozen || performance.now() - this.#unknownSinceMs > UNKNOWN_MS;
  }

  /** Release everything. */
  clear() {
    for (const page of this.#kept()) page.media.release();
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
  #clip({ width, height, picture: { left, top, right, bottom } }) {
    const insets = [top, width - right, height - bottom, left].map(Math.round);
    const clip = insets.some(Boolean) ? `inset(${insets.join("px ")}px)` : "";
    this.#holder.style.clipPath = clip;
  }

  #kept() {
    return [...this.#slots.values()].flatMap(({ page }) => page ?? []);
  }

  /** @param {Match} match */
  #slotOf(match) {
    const key = keyOf(match);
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
    const isWanted = () => this.#slots.get(key) === slot;
    const redraw = this.#redraw;
    try {
      const sheet = await loadSheet(match);
      if (!isWanted()) return;
      const media = new PageMedia(sheet, this.#holder, redraw);
      slot.page = { sheet, media, match, marks: [], unplaced: [], badges: [], shown: null };
      slot.page.badges = badgesOf(slot.page);
    } catch (error) {
      if (!isWanted()) return;
      this.error = error;
      this.#onChange();
      setTimeout(() => isWanted() && this.#slots.delete(key) && redraw(), RETRY_MS);
      return;
    }
    this.#unwatch ??= watchMarks(() => this.#readMarks());
    this.#readMarks();
    redraw();
  }

  #evict() {
    for (const [key, { page }] of [...this.#slots].slice(0, -MOST_KEPT)) {
      if (page?.shown) continue;
      page?.media.release();
      this.#slots.delete(key);
    }
  }

  /** Changes that come while it reads cost one more reading between them. */
  async #readMarks() {
    const wasIdle = this.#marking === "idle";
    this.#marking = "stale";
    while (wasIdle && this.#marking === "stale") {
      this.#marking = "busy";
      for (const page of this.#kept().reverse()) {
        // Where nothing can be stored there are no marks, and making one says why.
        page.marks = await marksOn(page.sheet).catch(() => page.marks);
        const all = await marksWith("document", page.sheet.document).catch(() => page.unplaced);
        page.unplaced = all.filter(({ unplaced }) => unplaced && unplaced === page.sheet.sha256);
        page.badges = badgesOf(page);
        if (this.current.includes(page)) this.#onChange();
      }
    }
    if (wasIdle) this.#marking = "idle";
  }
}
