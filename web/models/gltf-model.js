/**
 * One glTF model: loads it from its bytes alone, measures and animates it, and fits it to a page.
 */

import { AnimationMixer, Box3, DataTexture, Group, LinearFilter, LoadingManager } from "three";
import { Matrix4, Mesh, MeshBasicMaterial, PlaneGeometry, SkinnedMesh, Texture } from "three";
import { Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/** @import {AnimationClip, Object3D} from "three" */

/** The number of times in an animation at which the model's bounds are measured. */
const ANIMATION_SAMPLES = 12;
/** A model's greatest height above the page, in lengths of its rectangle's longer side. */
const MAX_HEIGHT = 1.5;
/** As a share of the model's size: room for what moves between the samples. */
const MARGIN = 0.06;
/** The shadow texture's side in pixels, and its opacity at the centre, out of 255. */
const SHADOW = { side: 32, darkest: 110 };

/** Create a soft shadow, 1 unit across and facing up. Without one a model seems to float. */
function createShadow() {
  const { side, darkest } = SHADOW;
  const pixels = new Uint8Array(4 * side * side);
  for (let i = 0; i < side * side; i++) {
    const [x, y] = [i % side, Math.floor(i / side)].map((place) => (2 * place + 1) / side - 1);
    pixels[4 * i + 3] = darkest * Math.max(0, 1 - x * x - y * y);
  }
  const map = Object.assign(new DataTexture(pixels, side, side), { magFilter: LinearFilter });
  map.needsUpdate = true;
  const material = new MeshBasicMaterial({ map, transparent: true, depthWrite: false });
  return new Mesh(new PlaneGeometry().rotateX(-Math.PI / 2), material);
}

/**
 * Return the clips that animate nothing that an earlier one does. An exporter may give each object
 * a clip, or give one object several alternatives.
 * @param {AnimationClip[]} clips
 */
function nonConflictingClips(clips) {
  const moved = new Set();
  return clips.filter(({ tracks }) => {
    if (tracks.some(({ name }) => moved.has(name))) return false;
    for (const { name } of tracks) moved.add(name);
    return true;
  });
}

export class GltfModel {
  /** In glTF's axes: y is up, and z is towards the front. */
  group = Object.assign(new Group(), { matrixAutoUpdate: false });
  /** Contains the model throughout its animation, with a margin. */
  bounds = new Box3();
  /** Whether its animation runs. */
  isPlaying = true;
  #size = new Vector3();
  /** The centre of its underside. */
  #baseCentre = new Vector3();
  #mixer;

  /** @param {ArrayBuffer} glb */
  static async load(glb) {
    // Python has removed every URL. Only the loader's own blob URLs, for textures, are left.
    const manager = new LoadingManager().setURLModifier((url) => {
      if (url.startsWith("blob:")) return url;
      throw new Error("A model may fetch nothing.");
    });
    const { scene, animations } = await new GLTFLoader(manager).parseAsync(glb, "");
    return new GltfModel(scene, nonConflictingClips(animations));
  }

  /**
   * @param {Object3D} model
   * @param {AnimationClip[]} clips
   */
  constructor(model, clips) {
    this.#mixer = new AnimationMixer(model);
    for (const clip of clips) this.#mixer.clipAction(clip).play();
    const seconds = clips.reduce((longest, { duration }) => Math.max(longest, duration), 0);
    this.isAnimated = seconds > 0;
    for (let sample = this.isAnimated ? ANIMATION_SAMPLES - 1 : 0; sample >= 0; sample--) {
      this.#mixer.setTime((seconds * sample) / ANIMATION_SAMPLES);
      model.updateMatrixWorld(true);
      model.traverse((part) => part instanceof SkinnedMesh && part.computeBoundingBox());
      this.bounds.expandByObject(model);
    }
    const length = this.bounds.getSize(this.#size).length();
    if (!(length > 0 && length < Infinity)) throw new Error("The model has no size.");
    this.bounds.getCenter(this.#baseCentre).setY(this.bounds.min.y);
    this.bounds.expandByScalar(MARGIN * length);

    const shadow = createShadow();
    // Slightly below the model, to avoid z-fighting.
    shadow.position.copy(this.#baseCentre).y -= length / 200;
    shadow.scale.set(this.#size.x + MARGIN * length, 1, this.#size.z + MARGIN * length);
    this.group.add(shadow, model);
    // A skinned mesh would be culled by where it was when it was last measured.
    this.group.traverse((part) => (part.frustumCulled = false));
  }

  /**
   * Its width and depth, in its own units. Neither is zero.
   * @returns {Point}
   */
  get footprint() {
    const minSide = this.#size.length() / 100;
    return [Math.max(this.#size.x, minSide), Math.max(this.#size.z, minSide)];
  }

  /** Whether any material is metallic, which renders black without an environment map. */
  get isMetallic() {
    return this.#meshes().some(({ material }) => material.metalness > 0);
  }

  /** @param {number} seconds since the last call */
  advance(seconds) {
    if (this.isPlaying) this.#mixer.update(seconds);
  }

  /**
   * Return the transform that stands the model in a rectangle, facing the page's bottom edge.
   * @param {Rect} rect on the page, in the footprint's proportions
   * @returns {Matrix4}
   */
  modelToPage([left, top, right, bottom]) {
    const [width, height] = [right - left, bottom - top];
    const maxHeight = MAX_HEIGHT * Math.max(width, height);
    const scale = Math.min(width / this.footprint[0], maxHeight / this.#size.y);
    return new Matrix4()
      .makeRotationX(-Math.PI / 2) // a page's z leads into the paper
      .scale(new Vector3().setScalar(scale))
      .setPosition(left + width / 2, top + height / 2, 0)
      .multiply(new Matrix4().makeTranslation(this.#baseCentre.clone().negate()));
  }

  /** Free its memory on the GPU. */
  dispose() {
    for (const { geometry, material, skeleton } of this.#meshes()) {
      for (const texture of Object.values(material).filter((each) => each instanceof Texture)) {
        texture.dispose();
        texture.image?.close?.();
      }
      for (const each of [geometry, material, skeleton]) each?.dispose();
    }
  }

  /**
   * Return its meshes, lines and points. The loader gives each a single material.
   * @returns {any[]}
   */
  #meshes() {
    /** @type {Object3D[]} */
    const meshes = [];
    this.group.traverse((part) => "material" in part && meshes.push(part));
    return meshes;
  }
}
