/** The models that stand on the open pages: a scanner's layer, which fetches three.js on demand. */

import { engine } from "../../engine/client.js";
import { Problem } from "../../problem.js";
import { importGzipped } from "../../runtime/unpack.js";
import { mediaRectOnPage } from "./media.jsx";

/**
 * @import {MediaAction} from "../../content/action-kinds.js"
 * @import {GltfModel} from "../../models/gltf-model.js"
 * @import {ModelViewer} from "../../models/viewer.js"
 * @typedef {{page: Page, hotspot: Hotspot, loading: Promise<GltfModel?>, figure?: GltfModel}} ModelEntry
 */

/** On the open pages together. Beyond that, the one that has stood longest makes way. */
const MAX_MODELS = 4;

/** @type {Promise<typeof import("../../models/viewer.js")>?} */
let viewerModule = null;

function loadViewerModule() {
  viewerModule ??= importGzipped(engine.call("modelViewer"));
  viewerModule.catch(() => (viewerModule = null));
  return viewerModule;
}

export class ModelLayer {
  /** Set while an open page has a model, so that its pose is at hand when that is tapped. */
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
    return [...this.#entries.values()].some((entry) => entry.hotspot === hotspot && entry.figure);
  }

  /**
   * Stand a model on its page, in the place of any other of that hotspot.
   * @param {Page} page
   * @param {Hotspot} hotspot
   * @param {MediaAction} action
   * @returns {Promise<GltfModel?>} null if it was taken away before it had loaded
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
    // A tap tries again.
    entry.loading.catch(() => this.remove((each) => each === entry));
    return entry.loading;
  }

  /** @param {(entry: ModelEntry) => boolean} shouldRemove */
  remove(shouldRemove) {
    for (const [action, entry] of this.#entries) {
      if (!shouldRemove(entry)) continue;
      this.#entries.delete(action);
      if (entry.figure) this.#viewer?.remove(entry.figure);
      this.#redraw();
    }
  }

  /** Take all away, and give up the GPU. */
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
    const placed = [...this.#entries.values()].flatMap(({ page, hotspot, figure }) => {
      if (!figure || !page.onScreen?.pose) return [];
      const rect = mediaRectOnPage(hotspot.rect, figure.footprint, page.content.size);
      return { figure, page: page.onScreen, rect };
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
      const figure = await viewer.add(glb);
      if (!isStillNeeded()) return (viewer.remove(figure), null);
      figure.isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
      this.#redraw();
      return (entry.figure = figure);
    } catch (error) {
      throw Problem.from(error, "model");
    }
  }
}
