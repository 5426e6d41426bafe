/** One page's media: fetched when the page is first seen, laid on the paper, and released. */

import { render } from "preact";
import { engine } from "../../engine/client.js";
import { Film } from "../playback/page-video.js";
import { Icon } from "../../ui/button.jsx";
import { perspective } from "./css-perspective.js";
import { around, corners, overlaps, rectOf } from "../../content/rects.js";

/**
 * @import {Media} from "../../content/actions.js"
 *
 * @typedef {object} Plate a picture or video on the paper
 * @property {Hotspot} hotspot
 * @property {Media} action
 * @property {HTMLElement} element
 * @property {Film?} film
 * @property {Rect?} rect on the page, once its shape is known
 * @property {Point} size of the element
 * @property {string} transform as last set; empty while hidden
 */

/** Of a page. Any more are fetched when they are tapped, and shown on their cards. */
const MOST_PRELOADED = 24;
/** Of a page: phones have few decoders. */
const MOST_FILMS = 4;
/** CSS pixels along a plate's longer side before it is laid down: about as it is seen. */
const PLATE_SIZE = 360;
/** Of the page's shorter side: a hotspot thinner than this is some words, and no frame. */
const THINNEST_FRAME = 0.07;
/** Of the same: the longer side of a plate that hangs under such words. */
const HANGING_SIZE = 0.4;

/**
 * @param {Rect} rect a hotspot's
 * @param {Point} natural the picture's size, or a model's footprint
 * @param {Point} page the page's size
 * @returns {Rect} where the picture lies
 */
export function plateRect([left, top, right, bottom], natural, page) {
  const shorter = Math.min(...page);
  const framed = Math.min(right - left, bottom - top) >= THINNEST_FRAME * shorter;
  const zoom = framed
    ? Math.min((right - left) / natural[0], (bottom - top) / natural[1])
    : (HANGING_SIZE * shorter) / Math.max(...natural);
  const [width, height] = natural.map((side) => side * zoom);
  const x = Math.max(0, Math.min((left + right - width) / 2, page[0] - width));
  const hanging = bottom + height <= page[1] ? bottom : Math.max(0, top - height);
  const y = framed ? (top + bottom - height) / 2 : hanging;
  return [x, y, x + width, y + height];
}

export class PageMedia {
  /** @type {Plate[]} */
  plates = [];
  /** @type {Map<string, Promise<Blob>>} */
  #files = new Map();
  #life = new AbortController();
  #sheet;
  #holder;
  #redraw;

  /**
   * @param {Sheet} sheet
   * @param {HTMLElement} holder covers the picture
   * @param {() => void} redraw
   */
  constructor(sheet, holder, redraw) {
    this.#sheet = sheet;
    this.#holder = holder;
    this.#redraw = redraw;
    this.#preload();
  }

  /** @param {Media} action */
  file({ src, type }) {
    const { pack, index } = this.#sheet;
    const known = this.#files.get(src);
    if (known) return known;
    // The checked type replaces whatever the blob says of itself.
    const fetching = engine
      .call("media", { pack, index }, src)
      .then((blob) => new Blob([/** @type {Blob} */ (blob)], { type }));
    this.#files.set(src, fetching);
    fetching.catch(() => this.#files.delete(src));
    return fetching;
  }

  /**
   * Move the plates with the paper. It writes styles, and reads none.
   * @param {ScenePage?} page null while it is out of view
   * @param {Box} picture
   */
  place(page, picture) {
    for (const plate of this.plates) {
      const quad = page && plate.rect && corners(plate.rect).map((at) => page.toScreen(...at));
      const seen = quad && overlaps(around(quad), rectOf(picture));
      const transform = (seen && perspective(plate.size, quad)) || "";
      if (transform === plate.transform) continue;
      plate.transform = plate.element.style.transform = transform;
      plate.element.classList.toggle("laid", Boolean(transform));
      if (plate.film) plate.film.seen = Boolean(transform);
    }
  }

  /**
   * @param {Hotspot} hotspot
   * @returns where its picture or video lies on the page, if it does
   */
  rectOf(hotspot) {
    return this.plates.find((plate) => plate.hotspot === hotspot)?.rect;
  }

  get isReleased() {
    return this.#life.signal.aborted;
  }

  release() {
    this.#life.abort();
    for (const { element } of this.plates.splice(0)) element.remove();
    this.#files.clear();
  }

  async #preload() {
    const all = this.#sheet.hotspots.flatMap((hotspot) =>
      hotspot.actions.flatMap((action) => ("src" in action ? { hotspot, action } : [])),
    );
    // Pictures first: a video may take a minute.
    all.sort((a, b) => Number(b.action.kind === "image") - Number(a.action.kind === "image"));
    for (const { hotspot, action } of all.slice(0, MOST_PRELOADED)) {
      // A tap tries again, and says what went wrong.
      const file = await this.file(action).catch(() => null);
      if (this.#life.signal.aborted) return;
      if (file) this.lay(hotspot, action, file);
    }
  }

  /**
   * Lay a hotspot's first picture or video on the paper, unless it lies there already.
   * @param {Hotspot} hotspot
   * @param {Media} action
   * @param {Blob} file
   * @returns {Plate | undefined} none for any other action, or for one video too many
   */
  lay(hotspot, action, file) {
    const lying = hotspot.actions.find(({ kind }) => kind === "image" || kind === "video");
    const known = this.plates.find((plate) => plate.action === action);
    if (known || action !== lying) return known;
    const isVideo = action.kind === "video";
    if (isVideo && this.plates.filter(({ film }) => film).length === MOST_FILMS) return;
    const { signal } = this.#life;
    const film = isVideo ? new Film(signal) : null;
    const content = film?.element ?? new Image();
    const element = Object.assign(document.createElement("div"), { className: "plate" });
    if (film) render(<Icon name="muted" />, element);
    element.prepend(content);
    /** @type {Plate} */
    const plate = { hotspot, action, element, film, rect: null, size: [1, 1], transform: "" };
    content.addEventListener(film ? "loadeddata" : "load", () => this.#shape(plate, content));
    // The print shows rather than a black box.
    content.onemptied = content.onerror = () => {
      plate.rect = null;
      this.#redraw();
    };
    film?.addEventListener("change", () => element.classList.toggle("sounding", film.sounding));
    const url = (content.src = URL.createObjectURL(file));
    signal.addEventListener("abort", () => URL.revokeObjectURL(url));
    this.plates.push(plate);
    this.#holder.append(element);
    // Safari on a phone fetches no frame until it is asked.
    film?.element.load();
    return plate;
  }

  /**
   * @param {Plate} plate
   * @param {HTMLImageElement | HTMLVideoElement} content
   */
  #shape(plate, content) {
    /** @type {Point} */
    const natural =
      "videoWidth" in content
        ? [content.videoWidth, content.videoHeight]
        : [content.naturalWidth, content.naturalHeight];
    if (!natural[0]) return;
    const [width, height] = natural.map((side) => (side * PLATE_SIZE) / Math.max(...natural));
    Object.assign(plate.element.style, { width: `${width}px`, height: `${height}px` });
    plate.size = [width, height];
    plate.rect = plateRect(plate.hotspot.rect, natural, this.#sheet.size);
    this.#redraw();
  }
}
