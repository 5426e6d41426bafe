/** One page's media: fetched when the page is first seen, laid on the paper, and released. */

import { render } from "preact";
import { engine } from "../../engine/client.js";
import { PageVideo } from "../playback/page-video.js";
import { Icon } from "../../ui/button.jsx";
import { cssPerspectiveTransform } from "./css-perspective.js";
import { boundingRect, corners, overlaps, boxToRect } from "../../content/rects.js";

/**
 * @import {MediaAction} from "../../content/action-kinds.js"
 *
 * @typedef {object} MediaOverlay a picture or video on the paper
 * @property {Hotspot} hotspot
 * @property {MediaAction} action
 * @property {HTMLElement} element
 * @property {PageVideo?} video
 * @property {Rect?} rect on the page, once its shape is known
 * @property {Point} size of the element
 * @property {string} transform as last set; empty while hidden
 */

/** Of a page. Any more are fetched when they are tapped, and shown on their cards. */
const MAX_PRELOADED = 24;
/** Of a page: phones have few decoders. */
const MAX_VIDEOS = 4;
/** CSS pixels along a plate's longer side before it is laid down: about as it is seen. */
const ELEMENT_SIZE = 360;
/** Of the page's shorter side: a hotspot thinner than this is some words, and no frame. */
const MIN_FRAME_SIZE = 0.07;
/** Of the same: the longer side of a plate that hangs under such words. */
const BESIDE_TEXT_SIZE = 0.4;

/**
 * @param {Rect} rect a hotspot's
 * @param {Point} natural the picture's size, or a model's footprint
 * @param {Point} page the page's size
 * @returns {Rect} where the picture lies
 */
export function mediaRectOnPage([left, top, right, bottom], natural, page) {
  const shorter = Math.min(...page);
  const fitsInside = Math.min(right - left, bottom - top) >= MIN_FRAME_SIZE * shorter;
  const zoom = fitsInside
    ? Math.min((right - left) / natural[0], (bottom - top) / natural[1])
    : (BESIDE_TEXT_SIZE * shorter) / Math.max(...natural);
  const [width, height] = natural.map((side) => side * zoom);
  const x = Math.max(0, Math.min((left + right - width) / 2, page[0] - width));
  const besideText = bottom + height <= page[1] ? bottom : Math.max(0, top - height);
  const y = fitsInside ? (top + bottom - height) / 2 : besideText;
  return [x, y, x + width, y + height];
}

export class PageMedia {
  /** @type {MediaOverlay[]} */
  overlays = [];
  /** @type {Map<string, Promise<Blob>>} */
  #files = new Map();
  #lifetime = new AbortController();
  #content;
  #holder;
  #redraw;

  /**
   * @param {PageContent} content
   * @param {HTMLElement} holder covers the picture
   * @param {() => void} redraw
   */
  constructor(content, holder, redraw) {
    this.#content = content;
    this.#holder = holder;
    this.#redraw = redraw;
    this.#preload();
  }

  /** @param {MediaAction} action */
  fetchFile({ src, type }) {
    const { pack, index } = this.#content;
    const existing = this.#files.get(src);
    if (existing) return existing;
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
  updateTransforms(page, picture) {
    for (const overlay of this.overlays) {
      const quad = page && overlay.rect && corners(overlay.rect).map((at) => page.toScreen(...at));
      const isVisible = quad && overlaps(boundingRect(quad), boxToRect(picture));
      const transform = (isVisible && cssPerspectiveTransform(overlay.size, quad)) || "";
      if (transform === overlay.transform) continue;
      overlay.transform = overlay.element.style.transform = transform;
      overlay.element.classList.toggle("placed", Boolean(transform));
      if (overlay.video) overlay.video.isVisible = Boolean(transform);
    }
  }

  /**
   * @param {Hotspot} hotspot
   * @returns where its picture or video lies on the page, if it does
   */
  rectOf(hotspot) {
    return this.overlays.find((overlay) => overlay.hotspot === hotspot)?.rect;
  }

  /**
   * Return an action's video, if it is showing on the page.
   * @param {MediaAction} action
   */
  visibleVideo(action) {
    return this.overlays.find((overlay) => overlay.action === action && overlay.transform)?.video;
  }

  get isReleased() {
    return this.#lifetime.signal.aborted;
  }

  release() {
    this.#lifetime.abort();
    for (const { element } of this.overlays.splice(0)) element.remove();
    this.#files.clear();
  }

  async #preload() {
    const all = this.#content.hotspots.flatMap((hotspot) =>
      hotspot.actions.flatMap((action) => ("src" in action ? { hotspot, action } : [])),
    );
    // Pictures first: a video may take a minute.
    all.sort((a, b) => Number(b.action.kind === "image") - Number(a.action.kind === "image"));
    for (const { hotspot, action } of all.slice(0, MAX_PRELOADED)) {
      // A tap tries again, and says what went wrong.
      const file = await this.fetchFile(action).catch(() => null);
      if (this.#lifetime.signal.aborted) return;
      if (file) this.addOverlay(hotspot, action, file);
    }
  }

  /**
   * Lay a hotspot's first picture or video on the paper, unless it lies there already.
   * @param {Hotspot} hotspot
   * @param {MediaAction} action
   * @param {Blob} file
   * @returns {MediaOverlay | undefined} none for any other action, or for one video too many
   */
  addOverlay(hotspot, action, file) {
    const firstVisual = hotspot.actions.find(({ kind }) => kind === "image" || kind === "video");
    const existing = this.overlays.find((overlay) => overlay.action === action);
    if (existing || action !== firstVisual) return existing;
    const isVideo = action.kind === "video";
    if (isVideo && this.overlays.filter(({ video }) => video).length === MAX_VIDEOS) return;
    const { signal } = this.#lifetime;
    const video = isVideo ? new PageVideo(signal) : null;
    const mediaElement = video?.element ?? new Image();
    const element = Object.assign(document.createElement("div"), { className: "media-overlay" });
    if (video) render(<Icon name="muted" />, element);
    element.prepend(mediaElement);
    /** @type {MediaOverlay} */
    const overlay = { hotspot, action, element, video, rect: null, size: [1, 1], transform: "" };
    mediaElement.addEventListener(video ? "loadeddata" : "load", () =>
      this.#onMediaLoaded(overlay, mediaElement),
    );
    // The print shows rather than a black box.
    mediaElement.onemptied = mediaElement.onerror = () => {
      overlay.rect = null;
      this.#redraw();
    };
    video?.addEventListener("change", () => element.classList.toggle("audible", video.isAudible));
    const url = (mediaElement.src = URL.createObjectURL(file));
    signal.addEventListener("abort", () => URL.revokeObjectURL(url));
    this.overlays.push(overlay);
    this.#holder.append(element);
    // Safari on a phone fetches no frame until it is asked.
    video?.element.load();
    return overlay;
  }

  /**
   * @param {MediaOverlay} overlay
   * @param {HTMLImageElement | HTMLVideoElement} mediaElement
   */
  #onMediaLoaded(overlay, mediaElement) {
    /** @type {Point} */
    const natural =
      "videoWidth" in mediaElement
        ? [mediaElement.videoWidth, mediaElement.videoHeight]
        : [mediaElement.naturalWidth, mediaElement.naturalHeight];
    if (!natural[0]) return;
    const [width, height] = natural.map((side) => (side * ELEMENT_SIZE) / Math.max(...natural));
    Object.assign(overlay.element.style, { width: `${width}px`, height: `${height}px` });
    overlay.size = [width, height];
    overlay.rect = mediaRectOnPage(overlay.hotspot.rect, natural, this.#content.size);
    this.#redraw();
  }
}
