/** One page's media files, and the images and videos that are overlaid on the page as elements. */

import { render } from "preact";
import { boundingRect, boxToRect, corners, overlaps } from "../../content/rects.js";
import { engine } from "../../engine/client.js";
import { Icon } from "../../ui/button.jsx";
import { PageVideo } from "../playback/page-video.js";
import { cssPerspectiveTransform } from "./css-perspective.js";

/**
 * @import {MediaAction} from "../../content/action-kinds.js"
 *
 * @typedef {object} MediaOverlay an image or video that is shown on the page
 * @property {Hotspot} hotspot
 * @property {MediaAction} action
 * @property {HTMLElement} element
 * @property {PageVideo?} video
 * @property {Rect?} rect on the page, once it has loaded
 * @property {Point} size of the element
 * @property {string} transform as last set; empty while hidden
 */

/** Files per page. Any more are fetched when they are tapped, and shown on their cards. */
const MAX_PRELOADED = 24;
/** Per page, since phones have few decoders. */
const MAX_VIDEOS = 4;
/** An overlay's longer side before it is transformed, in CSS pixels: about its size on screen. */
const ELEMENT_SIZE = 360;
/** As a share of the page's shorter side. A thinner hotspot is a line of text, not a frame. */
const MIN_FRAME_SIZE = 0.07;
/** As the same share: the longer side of media that is shown below or above such a line. */
const BESIDE_TEXT_SIZE = 0.4;

/**
 * Return where a hotspot's media goes on the page: inside the hotspot, or beside it if it is thin.
 * @param {Rect} rect a hotspot's
 * @param {Point} natural the image's size, or a model's footprint
 * @param {Point} page the page's size
 * @returns {Rect}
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

  /**
   * Return an action's file, which is fetched only once.
   * @param {MediaAction} action
   */
  fetchFile({ src, type }) {
    const { pack, index } = this.#content;
    const existing = this.#files.get(src);
    if (existing) return existing;
    // Use the action's type, which has been checked, and not the blob's own.
    const fetching = engine
      .call("media", { pack, index }, src)
      .then((blob) => new Blob([/** @type {Blob} */ (blob)], { type }));
    this.#files.set(src, fetching);
    fetching.catch(() => this.#files.delete(src));
    return fetching;
  }

  /**
   * Move the overlays with the page. It only writes styles, so it forces no layout.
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
   * Return where a hotspot's image or video is on the page, if it is overlaid.
   * @param {Hotspot} hotspot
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
    // Images first, since a video may take a minute.
    all.sort((a, b) => Number(b.action.kind === "image") - Number(a.action.kind === "image"));
    for (const { hotspot, action } of all.slice(0, MAX_PRELOADED)) {
      // After a failure, a tap tries again and shows the error.
      const file = await this.fetchFile(action).catch(() => null);
      if (this.#lifetime.signal.aborted) return;
      if (file) this.addOverlay(hotspot, action, file);
    }
  }

  /**
   * Overlay a hotspot's first image or video on the page, unless it is there already.
   * @param {Hotspot} hotspot
   * @param {MediaAction} action
   * @param {Blob} file
   * @returns {MediaOverlay | undefined} undefined for any other action, or beyond `MAX_VIDEOS`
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
    // Hide the overlay, so that the print shows rather than a black box.
    mediaElement.onemptied = mediaElement.onerror = () => {
      overlay.rect = null;
      this.#redraw();
    };
    video?.addEventListener("change", () => element.classList.toggle("audible", video.isAudible));
    const url = (mediaElement.src = URL.createObjectURL(file));
    signal.addEventListener("abort", () => URL.revokeObjectURL(url));
    this.overlays.push(overlay);
    this.#holder.append(element);
    // Mobile Safari loads no frame until it is asked to.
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
