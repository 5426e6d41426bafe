/**
 * The picture and the layers drawn over it, kept in step.
 *
 * A result is a frame or so older than the live video, and an overlay drawn from it would swim.
 * Predicting the pose magnifies its noise and still misses at every change of speed. So while a
 * page is in view, the stage covers the video with the very frame that was read.
 */

import { contextOf, resize, select } from "../ui/dom.js";
import { pictureSize } from "../engine/picture.js";
import { outlineLayer } from "./layers/outline.js";
import { buildScene } from "./scene.js";

/**
 * @typedef {object} Layer
 * @property {(context: CanvasRenderingContext2D, scene: Scene) => void} draw
 * @property {boolean} [usesPose] false spares the engine each page's pose
 */

/** With no newer result for this long, a live picture matters more than a matching one. */
const STALE_MS = 400;

/** @param {Layer} layer */
const usesPose = (layer) => layer.usesPose ?? true;

export class Stage {
  /** @type {Scene} the one last drawn */
  scene;
  #surface;
  #bottomControls;
  #sourceSlot;
  #heldFrame;
  #overlay;
  /** @type {Set<Layer>} */
  #layers = new Set([outlineLayer]);
  /** @type {Result | null} */
  #result = null;
  #frame = { width: 1, height: 1 };
  #frozen = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #staleTimer;
  #redrawRequest = 0;

  /**
   * @param {HTMLElement} surface
   * @param {HTMLElement} bottomControls the controls over its bottom
   */
  constructor(surface, bottomControls) {
    this.#surface = surface;
    this.#bottomControls = bottomControls;
    this.#sourceSlot = select(surface, ".stage", HTMLElement);
    this.#heldFrame = select(surface, ".held", HTMLCanvasElement);
    this.#overlay = select(surface, ".overlay", HTMLCanvasElement);
    this.scene = this.#buildScene();
    this.#setPictureState("live");
    new ResizeObserver(() => this.#drawLayers()).observe(surface);
    watchPixelRatio(new WeakRef(this));
  }

  /** Whether the engine must give each page's pose. */
  get needsPose() {
    return [...this.#layers].some(usesPose);
  }

  /** Whether that is so, and the frame on show was read without. */
  get lacksPose() {
    return this.needsPose && this.scene.pages.some(({ pose }) => !pose);
  }

  /** @param {HTMLElement | null} element shows a source's frames; null empties the stage */
  setSource(element) {
    element?.part.add("picture");
    this.#sourceSlot.replaceChildren(...(element ? [element] : []));
    this.#frozen = false;
    this.clearResult();
  }

  /** Take away what was found, and the frame in which it was found. */
  clearResult() {
    this.#result = null;
    this.#setPictureState("live");
    // Safari counts a canvas's memory until the canvas is collected or emptied.
    resize(this.#heldFrame, { width: 0, height: 0 });
    this.#drawLayers();
  }

  /**
   * Show a video's frame with what was found in it. Both reach the screen in one refresh.
   * @param {Picture} picture
   * @param {Result} result
   */
  showVideoFrame(picture, result) {
    if (result.matches.length || result.debug) {
      this.#holdFrame(picture, pictureSize(picture));
      this.#startStaleTimer();
    } else {
      this.#setPictureState("live");
    }
    this.#setResult(pictureSize(picture), result);
  }

  /**
   * Show what was found in a picture that stands still, and is on show already.
   * @param {Size} frame
   * @param {Result} result
   */
  showStill(frame, result) {
    this.#frozen = true;
    this.#setResult(frame, result);
  }

  /**
   * Keep the picture as it is.
   * @returns {boolean} false if there is none yet
   */
  freeze() {
    if (this.#result?.matches.length) {
      this.#setPictureState("held");
    } else {
      const live = this.#sourceSlot.firstElementChild;
      const isVideo = live instanceof HTMLVideoElement;
      if (!isVideo && !(live instanceof HTMLCanvasElement)) return false;
      const size = isVideo ? { width: live.videoWidth, height: live.videoHeight } : live;
      if (!size.width) return false;
      this.#holdFrame(live, size);
      this.#frame = { width: size.width, height: size.height };
      this.#result = null;
    }
    this.#frozen = true;
    this.#drawLayers();
    return true;
  }

  /** A copy of the picture on show. */
  copyPicture() {
    const isHeld = this.#surface.dataset.picture === "held";
    const shown = isHeld ? this.#heldFrame : this.#sourceSlot.firstElementChild;
    return createImageBitmap(/** @type {HTMLCanvasElement | HTMLVideoElement} */ (shown));
  }

  /** Let the next frame replace the frozen one. */
  unfreeze() {
    this.#frozen = false;
    this.#startStaleTimer();
    this.#drawLayers();
  }

  /**
   * @param {Layer} layer
   * @returns {() => void} takes it away again
   */
  addLayer(layer) {
    this.#layers.add(layer);
    this.redraw();
    return () => {
      this.#layers.delete(layer);
      this.redraw();
    };
  }

  /** Draw the layers again before the display's next refresh. */
  redraw() {
    this.#redrawRequest ||= requestAnimationFrame(() => this.#drawLayers());
  }

  /**
   * @param {CanvasImageSource} picture
   * @param {Size} size
   */
  #holdFrame(picture, size) {
    resize(this.#heldFrame, size);
    contextOf(this.#heldFrame, { alpha: false }).drawImage(picture, 0, 0);
    this.#setPictureState("held");
  }

  #startStaleTimer() {
    this.#staleTimer = setTimeout(() => this.#setPictureState("stale"), STALE_MS);
  }

  /** @param {"live" | "held" | "stale"} state the last is live, under an overlay that lags */
  #setPictureState(state) {
    clearTimeout(this.#staleTimer);
    if (this.#surface.dataset.picture !== state) this.#surface.dataset.picture = state;
  }

  /**
   * @param {Size} frame
   * @param {Result} result
   */
  #setResult(frame, result) {
    this.#frame = frame;
    this.#result = result;
    this.#drawLayers();
  }

  #buildScene() {
    const { clientWidth: width, clientHeight: height } = this.#surface;
    const { objectFit, objectPosition } = getComputedStyle(
      this.#sourceSlot.firstElementChild ?? this.#heldFrame,
    );
    Object.assign(this.#heldFrame.style, { objectFit, objectPosition });
    return buildScene({
      box: { width, height },
      covered: height - this.#bottomControls.offsetTop,
      fit: { objectFit, objectPosition },
      frame: this.#frame,
      result: this.#result,
      frozen: this.#frozen,
    });
  }

  #drawLayers() {
    cancelAnimationFrame(this.#redrawRequest);
    this.#redrawRequest = 0;
    const scene = (this.scene = this.#buildScene());
    const canvas = this.#overlay;
    const width = Math.round(scene.width * devicePixelRatio);
    const height = Math.round(scene.height * devicePixelRatio);
    resize(canvas, { width, height });
    const context = contextOf(canvas);
    context.clearRect(0, 0, width, height);
    const { left, top, right, bottom } = scene.picture;
    // A layer that has just been added waits for the next frame, which will have its pose.
    const isWaiting = this.lacksPose && !scene.frozen;
    for (const layer of this.#layers) {
      if (isWaiting && usesPose(layer)) continue;
      context.save();
      context.scale(width / scene.width, height / scene.height);
      context.beginPath();
      context.rect(left, top, right - left, bottom - top);
      context.clip();
      context.beginPath();
      try {
        layer.draw(context, scene);
      } catch (error) {
        // One layer's fault stops neither the others nor the scan.
        reportError(error);
      }
      context.restore();
    }
  }
}

/**
 * A window dragged to another display changes its pixel ratio and not its size.
 * @param {WeakRef<Stage>} stage weak, or the query would keep a discarded scanner alive
 */
function watchPixelRatio(stage) {
  const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
  const onChange = () => {
    stage.deref()?.redraw();
    if (stage.deref()) watchPixelRatio(stage);
  };
  query.addEventListener("change", onChange, { once: true });
}
