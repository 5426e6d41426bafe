/**
 * Shows the picture, and draws the overlay layers on a canvas over it.
 *
 * A result is a frame or so older than the live video, so an overlay drawn from it would lag.
 * Predicting the pose magnifies its noise, and still misses at every change of speed. So while a
 * page is in view, the stage covers the video with the frame that the result came from.
 */

import { pictureSize } from "../engine/picture.js";
import { contextOf, resize, select } from "../ui/dom.js";
import { outlineLayer } from "./layers/outline.js";
import { buildScene } from "./scene.js";

/**
 * @typedef {object} Layer
 * @property {(context: CanvasRenderingContext2D, scene: Scene) => void} draw
 * @property {boolean} [usesPose] false saves the engine from computing each page's pose
 */

/** If no new result comes for this long, the live video is shown again, though the overlay lags. */
const STALE_MS = 400;

/** @param {Layer} layer */
const usesPose = (layer) => layer.usesPose ?? true;

export class Stage {
  /** @type {Scene} The scene that was last drawn. */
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
   * @param {HTMLElement} bottomControls which cover the bottom of the surface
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

  /** Whether any layer uses the pages' poses. */
  get needsPose() {
    return [...this.#layers].some(usesPose);
  }

  /** Whether a layer uses poses, but the current result has none. */
  get lacksPose() {
    return this.needsPose && this.scene.pages.some(({ pose }) => !pose);
  }

  /**
   * Show a source's element, or nothing.
   * @param {HTMLElement | null} element
   */
  setSource(element) {
    element?.part.add("picture");
    this.#sourceSlot.replaceChildren(...(element ? [element] : []));
    this.#frozen = false;
    this.clearResult();
  }

  /** Remove the current result, and the held frame that it came from. */
  clearResult() {
    this.#result = null;
    this.#setPictureState("live");
    // Safari counts a canvas's memory until the canvas is collected or emptied.
    resize(this.#heldFrame, { width: 0, height: 0 });
    this.#drawLayers();
  }

  /**
   * Show a video's frame and draw its result. Both reach the screen in the same refresh.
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
   * Draw the result of a photo or a frozen frame, which is already on screen.
   * @param {Size} frame
   * @param {Result} result
   */
  showStill(frame, result) {
    this.#frozen = true;
    this.#setResult(frame, result);
  }

  /**
   * Hold the current picture until `unfreeze`.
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

  /** Return a copy of the picture on screen. */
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
   * @returns {() => void} removes it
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
   * Cover the live video with a copy of one frame.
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

  /**
   * Tell the style sheet what to show: the live video, the held frame, or the live video under an
   * overlay that is "stale".
   * @param {"live" | "held" | "stale"} state
   */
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

  /** Build the scene, clear the overlay canvas, and call each layer's `draw`. */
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
    // A layer that was just added waits for the next frame, whose result will have poses.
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
        // An error in one layer must not stop the others, or the scan.
        reportError(error);
      }
      context.restore();
    }
  }
}

/**
 * Redraw when the pixel ratio changes. Moving a window to another display does not resize it.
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
