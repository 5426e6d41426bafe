/**
 * Draws 3D models over the picture, with three.js. This folder is a separate bundle, fetched when a
 * model is first shown, so it imports nothing else from the app.
 *
 * Tracking has priority. The canvas covers only the models, and if the GPU is still busy, a frame
 * just moves the last rendering along with the paper.
 */

import { Box2, DirectionalLight, HemisphereLight, Matrix4, PerspectiveCamera } from "three";
import { PMREMGenerator, Scene as World, Vector2, Vector3, Vector4, WebGLRenderer } from "three";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";
import { GltfModel } from "./gltf-model.js";

/** @typedef {{model: GltfModel, page: ScenePage, rect: Rect}} PlacedModel */

/** A still camera sends few frames, so an animation is redrawn after this long without one. */
const REDRAW_INTERVAL_MS = 40;
/** After a longer gap, as in a hidden tab, an animation resumes where it was. */
const MAX_STEP_MS = 250;
/** In device pixels: the step between the canvas's sizes, and its longest side. */
const CANVAS = { step: 64, longest: 1024 };
const MAX_PIXEL_RATIO = 2;
/** Intensities at which a matt surface that faces the reader has about its own colour. */
const LIGHT = { sun: 1.7, sky: 2.2, environment: 0.45 };
/** In pixels. */
const ENVIRONMENT_MAP_SIZE = 64;

/**
 * Return a model's transform to the camera. A pose assumes a flat page, so on a curled one the
 * model is shifted back onto its print.
 * @param {PlacedModel} standing
 * @param {Scene} scene
 * @param {Matrix4} projection
 * @returns {Matrix4}
 */
function modelToCamera({ model, page, rect }, scene, projection) {
  const pose = new Matrix4().fromArray(page.pose ?? []);
  const [x, y] = [(rect[0] + rect[2]) / 2, (rect[1] + rect[3]) / 2];
  const flat = new Vector3(x, y, 0).applyMatrix4(pose);
  const [across, down] = page.toScreen(x, y);
  const clip = flat.clone().applyMatrix4(projection);
  clip.set((2 * across) / scene.width - 1, 1 - (2 * down) / scene.height, clip.z);
  const correction = clip.applyMatrix4(projection.clone().invert()).sub(flat);
  if (flat.z < 0) pose.premultiply(new Matrix4().makeTranslation(correction));
  return pose.multiply(model.modelToPage(rect));
}

/**
 * Return the part of the picture that a model may cover, in CSS pixels.
 * @param {GltfModel} figure
 * @param {Scene} scene
 * @param {Matrix4} projection
 * @returns {Box2}
 */
function screenBounds({ bounds: { min, max }, group }, { width, height, picture }, projection) {
  const pictureBox = new Box2().setFromPoints([
    new Vector2(picture.left, picture.top),
    new Vector2(picture.right, picture.bottom),
  ]);
  const toClip = projection.clone().multiply(group.matrix);
  const corners = [min.x, max.x]
    .flatMap((x) => [min.y, max.y].flatMap((y) => [min.z, max.z].map((z) => new Vector4(x, y, z))))
    .map((corner) => corner.applyMatrix4(toClip));
  if (corners.every(({ w }) => w <= 0)) return new Box2();
  if (corners.some(({ w }) => w <= 0)) return pictureBox;
  const points = corners.map(({ x, y, w }) => new Vector2(1 + x / w, 1 - y / w));
  for (const point of points) point.multiply(new Vector2(width / 2, height / 2));
  return new Box2().setFromPoints(points).intersect(pictureBox);
}

/**
 * Return a matrix that makes one part of the view fill the whole viewport.
 * @param {Box2} box in CSS pixels
 * @param {Scene} scene
 * @returns {Matrix4}
 */
function cropMatrix(box, { width, height }) {
  const [size, middle] = [box.getSize(new Vector2()), box.getCenter(new Vector2())];
  return new Matrix4()
    .makeScale(width / size.x, height / size.y, 1)
    .setPosition((width - 2 * middle.x) / size.x, (2 * middle.y - height) / size.y, 0);
}

export class ModelViewer {
  #renderer = new WebGLRenderer({ alpha: true, antialias: true });
  #gl = /** @type {WebGL2RenderingContext} */ (this.#renderer.getContext());
  /** It is in the camera's axes, so the light comes from over the reader's shoulder. */
  #world = new World();
  #sky = new HemisphereLight("#fff", "#998");
  #camera = new PerspectiveCamera();
  /** @type {Set<GltfModel>} */
  #models = new Set();
  /** @type {WebGLSync?} Signalled when the GPU has finished the last rendering. */
  #fence = null;
  /** Settles once no model is being added. */
  #added = Promise.resolve();
  #drawnMs = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #idleTimer;
  canvas = this.#renderer.domElement;

  constructor() {
    const sun = new DirectionalLight("#fff", LIGHT.sun);
    this.#sky.position.set(0, 1, 1);
    sun.position.set(-1, 1.5, 1.5);
    this.#world.add(this.#sky, sun);
    this.#world.environmentIntensity = LIGHT.environment;
    this.canvas.addEventListener("webglcontextrestored", () => {
      this.#fence = this.#world.environment = null;
    });
  }

  /**
   * Load a model that Python has sanitised, and compile its shaders.
   * @param {ArrayBuffer} glb
   */
  add(glb) {
    const adding = GltfModel.load(glb).then(async (model) => {
      if (model.isMetallic) this.#world.environment ??= this.#createEnvironmentMap();
      await this.#renderer.compileAsync(model.group, this.#camera, this.#world);
      this.#models.add(model);
      this.#world.add(model.group);
      return model;
    });
    this.#added = Promise.allSettled([this.#added, adding]).then(() => {});
    return adding;
  }

  /** @param {GltfModel} model */
  remove(model) {
    this.#models.delete(model);
    this.#world.remove(model.group);
    model.dispose();
  }

  /**
   * Draw the models whose pages are in view. Each of those pages must have a pose.
   * @param {PlacedModel[]} placed
   * @param {Scene} scene
   */
  draw(placed, scene) {
    clearTimeout(this.#idleTimer);
    const projection = new Matrix4().fromArray(scene.projection);
    const box = new Box2();
    for (const { group } of this.#models) group.visible = false;
    for (const each of placed) {
      const { group } = each.model;
      group.matrix.copy(modelToCamera(each, scene, projection));
      group.visible = group.matrixWorldNeedsUpdate = true;
      box.union(screenBounds(each.model, scene, projection));
    }
    const size = box.getSize(new Vector2());
    const isVisible = size.x >= 1 && size.y >= 1;
    const isDue = isVisible && !document.hidden && !this.#isGpuBusy();
    if (isDue) this.#render(projection.premultiply(cropMatrix(box, scene)), size);
    const { width, height, style } = this.canvas;
    style.visibility = isVisible ? "visible" : "hidden";
    if (!isVisible) return;
    style.transform = `matrix(${[size.x / width, 0, 0, size.y / height, box.min.x, box.min.y]})`;
    if (!isDue || placed.some(({ model }) => model.isAnimated && model.isPlaying)) {
      this.#idleTimer = setTimeout(() => this.draw(placed, scene), REDRAW_INTERVAL_MS);
    }
  }

  /** Release the WebGL context, since browsers allow a page only a few. */
  async dispose() {
    clearTimeout(this.#idleTimer);
    this.canvas.remove();
    // three.js keeps polling the shaders that it is compiling, so wait for those.
    await this.#added;
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
  }

  #createEnvironmentMap() {
    const [generator, room] = [new PMREMGenerator(this.#renderer), new RoomEnvironment()];
    const { texture } = generator.fromScene(room, 0, 0.1, 100, { size: ENVIRONMENT_MAP_SIZE });
    generator.dispose();
    room.dispose();
    return texture;
  }

  #isGpuBusy() {
    const gl = this.#gl;
    if (gl.isContextLost()) return true;
    return Boolean(this.#fence && gl.getSyncParameter(this.#fence, gl.SYNC_STATUS) !== gl.SIGNALED);
  }

  /**
   * @param {Matrix4} projection
   * @param {Vector2} size in CSS pixels
   */
  #render(projection, size) {
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const needed = size.toArray().map((side) => Math.min(side * ratio, CANVAS.longest));
    const sides = [this.canvas.width, this.canvas.height];
    // Resizing allocates new buffers, so keep a size that is near enough.
    if (sides.some((side, i) => side < needed[i] || side > needed[i] + 2 * CANVAS.step)) {
      const [width, height] = needed.map((side) => Math.ceil(side / CANVAS.step) * CANVAS.step);
      this.#renderer.setSize(width, height, false);
    }
    const stepMs = Math.min(performance.now() - this.#drawnMs, MAX_STEP_MS);
    this.#drawnMs = performance.now();
    for (const model of this.#models) if (model.group.visible) model.advance(stepMs / 1000);
    // An environment map is slower, so only metal gets one. It then replaces the sky's light.
    this.#sky.intensity = this.#world.environment ? 0 : LIGHT.sky;
    this.#camera.projectionMatrix.copy(projection);
    this.#renderer.render(this.#world, this.#camera);
    const gl = this.#gl;
    gl.deleteSync(this.#fence);
    this.#fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
  }
}
