/** The pages in view and those lately in view, each with its content, media and marks. */

import { remember } from "../marks/history.js";
import { marksOn } from "../marks/placing.js";
import { listMarks, watchMarks } from "../marks/store.js";
import { PageMedia } from "./media.js";
import { loadSheet } from "../content/sheet.js";

/**
 * @import {Mark} from "../marks/format.js"
 * @import {Match} from "../engine/protocol.js"
 * @import {Scene, ScenePage} from "../scanner/scene.js"
 * @import {Sheet} from "../content/sheet.js"
 *
 * @typedef {object} Page
 * @property {Sheet} sheet
 * @property {PageMedia} media
 * @property {Mark[]} marks
 * @property {Mark[]} unplaced the marks of its document that this edition has no place for
 * @property {ScenePage?} shown where it lies in the latest frame
 *
 * @typedef {object} Listener
 * @property {() => void} turned `current` has changed
 * @property {() => void} marked some page's marks have
 * @property {() => void} redraw
 * @property {(error: unknown) => void} failed
 */

/** Two spreads, so that glancing back fetches nothing. */
const MOST_KEPT = 4;
/** Before a page whose content failed is tried again. */
const RETRY_MS = 5000;

export class Pages {
  /** @type {Page[]} those last in view, in page order. They stay when the phone is lowered. */
  current = [];
  /** @type {Map<string, {page: Page?}>} the longest unseen first; null while loading */
  #slots = new Map();
  #holder;
  #listener;
  /** @type {(() => void)?} */
  #unwatch = null;
  /** @type {"idle" | "busy" | "stale"} of reading the marks */
  #marking = "idle";

  /**
   * @param {HTMLElement} holder for media
   * @param {Listener} listener
   */
  constructor(holder, listener) {
    this.#holder = holder;
    this.#listener = listener;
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
      page.media.place(page.shown, scene.picture);
    }
    if (shown.size) this.#clip(scene);
    const now = this.#kept().filter((page) => page.shown);
    // One page of a spread may come and go, and the list should not jump when it does.
    if (now.every((page) => this.current.includes(page))) return;
    this.current = now.sort((a, b) => a.sheet.index - b.sheet.index);
    for (const { sheet, shown } of now) remember({ ...sheet, title: shown?.match.title ?? "" });
    this.#evict();
    this.#listener.turned();
  }

  /** Release everything. */
  clear() {
    for (const page of this.#kept()) page.media.release();
    this.#slots.clear();
    this.current = [];
    this.#unwatch?.();
    this.#unwatch = null;
    this.#listener.turned();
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
    const key = `${match.index} ${match.pack}`;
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
    const { redraw, failed } = this.#listener;
    try {
      const sheet = await loadSheet(match);
      if (!isWanted()) return;
      const media = new PageMedia(sheet, this.#holder, redraw);
      slot.page = { sheet, media, marks: [], unplaced: [], shown: null };
    } catch (error) {
      if (isWanted()) failed(error);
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
        const all = await listMarks(page.sheet.document).catch(() => page.unplaced);
        page.unplaced = all.filter(({ unplaced }) => unplaced && unplaced === page.sheet.sha256);
        if (this.current.includes(page)) this.#listener.marked();
      }
    }
    if (wasIdle) this.#marking = "idle";
  }
}
