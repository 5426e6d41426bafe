/** The models that stand on the open pages: a scanner's layer, which fetches three.js on demand. */

import { engine } from "../../engine/client.js";
import { Problem } from "../../problem.js";
import { importZipped } from "../../runtime/unpack.js";
import { plateRect } from "./media.jsx";

/**
 * @import {Media} from "../../content/actions.js"
 * @import {Figure} from "../../models/gltf-model.js"
 * @import {Viewer} from "../../models/viewer.js"
 * @typedef {{page: Page, hotspot: Hotspot, loading: Promise<Figure?>, figure?: Figure}} Model
 */

/** On the open pages together. Beyond that, the one that has stood longest makes way. */
const MOST_STANDING = 4;

/** @type {Promise<typeof import("../../models/viewer.js")>?} */
let code = null;

function viewerCode() {
  code ??= importZipped(engine.call("modelViewer"));
  code.catch(() => (code = null));
  return code;
}

export class Models {
  /** Set while an open page has a model, so that its pose is at hand when that is tapped. */
  usesPose = false;
  /** @type {Map<Media, Model>} */
  #models = new Map();
  /** @type {Viewer?} */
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
  standsOn(hotspot) {
    return [...this.#models.values()].some((model) => model.hotspot === hotspot && model.figure);
  }

  /**
   * Stand a model on its page, in the place of any other of that hotspot.
   * @param {Page} page
   * @param {Hotspot} hotspot
   * @param {Media} action
   * @returns {Promise<Figure?>} null if it was taken away before it had loaded
   */
  stand(page, hotspot, action) {
    const known = this.#models.get(action);
    if (known) return known.loading;
    this.remove((model) => model.hotspot === hotspot);
    const [oldest] = this.#models.values();
    if (this.#models.size === MOST_STANDING) this.remove((model) => model === oldest);
    const model = /** @type {Model} */ ({ page, hotspot });
    this.#models.set(action, model);
    model.loading = this.#load(model, action);
    // A tap tries again.
    model.loading.catch(() => this.remove((each) => each === model));
    return model.loading;
  }

  /** @param {(model: Model) => boolean} isUnwanted */
  remove(isUnwanted) {
    for (const [action, model] of this.#models) {
      if (!isUnwanted(model)) continue;
      this.#models.delete(action);
      if (model.figure) this.#viewer?.remove(model.figure);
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
    const standing = [...this.#models.values()].flatMap(({ page, hotspot, figure }) => {
      if (!figure || !page.shown?.pose) return [];
      const rect = plateRect(hotspot.rect, figure.footprint, page.sheet.size);
      return { figure, page: page.shown, rect };
    });
    this.#viewer?.draw(standing, scene);
  }

  /**
   * @param {Model} model
   * @param {Media} action
   */
  async #load(model, action) {
    const isWanted = () => this.#models.get(action) === model;
    const [{ Viewer }, glb] = await Promise.all([
      viewerCode(),
      model.page.media.file(action).then((file) => file.arrayBuffer()),
    ]);
    if (!isWanted()) return null;
    try {
      const viewer = (this.#viewer ??= new Viewer());
      viewer.canvas.className = "models";
      this.#holder.append(viewer.canvas);
      const figure = await viewer.add(glb);
      if (!isWanted()) return (viewer.remove(figure), null);
      figure.isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
      this.#redraw();
      return (model.figure = figure);
    } catch (error) {
      throw Problem.from(error, "model");
    }
  }
}
