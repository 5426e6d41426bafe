/** The overlay layer for 3D models. It fetches three.js when the first model is shown. */

import { engine } from "../../engine/client.js";
import { Problem } from "../../problem.js";
import { importGzipped } from "../../runtime/unpack.js";
import { prefersReducedMotion } from "../playback/reduced-motion.js";
import { mediaRectOnPage } from "./media.jsx";

/**
 * @import {MediaAction} from "../../content/action-kinds.js"
 * @import {GltfModel} from "../../models/gltf-model.js"
 * @import {ModelViewer} from "../../models/viewer.js"
 *
 * @typedef {object} ModelEntry
 * @property {Page} page
 * @property {Hotspot} hotspot
 * @property {Promise<GltfModel?>} loading
 * @property {GltfModel} [model] once it has loaded
 */

/** On all pages together. A further one replaces the oldest. */
const MAX_MODELS = 4;

/** @type {Promise<typeof import("../../models/viewer.js")>?} */
let viewerModule = null;

function loadViewerModule() {
  viewerModule ??= importGzipped(engine.call("modelViewer"));
  viewerModule.catch(() => (viewerModule = null));
  return viewerModule;
}

export class ModelLayer {
  /** True while an active page has a model, so that the pose is ready when the model is tapped. */
  usesPose = false;
  /** @type {Map<MediaAction, ModelEntry>} */
  #entries = new Map();
  /** @type {ModelViewer?} */
  #viewer = null;
  #holder;
  #redraw;

  /**
   * @param {HTMLElement} holder covers the picture
   * @param {() => void} redraw
   */
  constructor(holder, redraw) {
    this.#holder = holder;
    this.#redraw = redraw;
  }

  /** @param {Hotspot} hotspot */
  hasModelOn(hotspot) {
    return [...this.#entries.values()].some((entry) => entry.hotspot === hotspot && entry.model);
  }

  /**
   * Show a model on its page, in place of any other model of that hotspot.
   * @param {Page} page
   * @param {Hotspot} hotspot
   * @param {MediaAction} action
   * @returns {Promise<GltfModel?>} null if it was removed before it had loaded
   */
  show(page, hotspot, action) {
    const existing = this.#entries.get(action);
    if (existing) return existing.loading;
    this.remove((entry) => entry.hotspot === hotspot);
    const [oldest] = this.#entries.values();
    if (this.#entries.size === MAX_MODELS) this.remove((entry) => entry === oldest);
    const entry = /** @type {ModelEntry} */ ({ page, hotspot });
    this.#entries.set(action, entry);
    entry.loading = this.#load(entry, action);
    // Forget a failure, so that a tap tries again.
    entry.loading.catch(() => this.remove((each) => each === entry));
    return entry.loading;
  }

  /** @param {(entry: ModelEntry) => boolean} shouldRemove */
  remove(shouldRemove) {
    for (const [action, entry] of this.#entries) {
      if (!shouldRemove(entry)) continue;
      this.#entries.delete(action);
      if (entry.model) this.#viewer?.remove(entry.model);
      this.#redraw();
    }
  }

  /** Remove all models, and release the WebGL context. */
  release() {
    this.remove(() => true);
    this.#viewer?.dispose();
    this.#viewer = null;
  }

  /**
   * @param {unknown} _context
   * @param {Scene} scene
   */
  draw(_context, scene) {
    const placed = [...this.#entries.values()].flatMap(({ page, hotspot, model }) => {
      if (!model || !page.onScreen?.pose) return [];
      const rect = mediaRectOnPage(hotspot.rect, model.footprint, page.content.size);
      return { model, page: page.onScreen, rect };
    });
    this.#viewer?.draw(placed, scene);
  }

  /**
   * @param {ModelEntry} entry
   * @param {MediaAction} action
   */
  async #load(entry, action) {
    const isStillNeeded = () => this.#entries.get(action) === entry;
    const [{ ModelViewer }, glb] = await Promise.all([
      loadViewerModule(),
      entry.page.media.fetchFile(action).then((file) => file.arrayBuffer()),
    ]);
    if (!isStillNeeded()) return null;
    try {
      const viewer = (this.#viewer ??= new ModelViewer());
      viewer.canvas.className = "models";
      this.#holder.append(viewer.canvas);
      const model = await viewer.add(glb);
      if (!isStillNeeded()) return (viewer.remove(model), null);
      model.isPlaying = !prefersReducedMotion();
      this.#redraw();
      return (entry.model = model);
    } catch (error) {
      throw Problem.from(error, "model");
    }
  }
}
