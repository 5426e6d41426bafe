/** Where the frame and its pages are on the screen, in CSS pixels from the surface's corner. */

import { Warp } from "./warp.js";
import { poseMatrix, projectionMatrix } from "./webgl-matrices.js";

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Box
 * @typedef {{objectFit: string, objectPosition: string}} Fit as `getComputedStyle` gives them
 *
 * @typedef {object} ScenePage
 * @property {Match} match
 * @property {number[] | null} pose page to camera, if asked for: see webgl-matrices.js
 * @property {(x: number, y: number) => Point} toScreen from the page's units
 * @property {(x: number, y: number) => Point} toPage
 * @property {(rect: Rect) => Point[]} polygon a page rectangle's outline on the screen
 * @property {(rect: Rect) => Path2D} path the same, to fill or stroke
 *
 * @typedef {object} Scene
 * @property {number} width
 * @property {number} height
 * @property {boolean} frozen whether the picture is frozen, or is a photo
 * @property {ScenePage[]} pages
 * @property {number[]} projection from the camera to the surface
 * @property {Result | null} result of the frame on screen
 * @property {Size} frame the size of that frame, in its own pixels
 * @property {Box} picture the part of the surface that the frame covers
 * @property {Box} clear the part of that which the scanner's bottom controls leave free
 * @property {(x: number, y: number) => Point} frameToScreen
 * @property {(x: number, y: number) => Point} screenToFrame
 */

/**
 * Return the offset in pixels that one axis of a computed `object-position` gives.
 * @param {string} position such as "50%" or "calc(100% - 8px)"
 * @param {number} spare pixels by which the box is larger than the picture
 */
function parseOffset(position, spare) {
  const terms = position.replaceAll(" ", "").matchAll(/([-+]?[\d.]+(?:e[-+]?\d+)?)(%|px)/g);
  return [...terms].reduce((sum, [, n, unit]) => sum + +n * (unit === "%" ? spare / 100 : 1), 0);
}

/**
 * Return the offset and scale at which CSS's `object-fit` shows a frame in a box.
 * @param {Size} frame
 * @param {Size} box
 * @param {Fit} fit
 */
function placeFrame(frame, box, { objectFit, objectPosition }) {
  const stretch = [box.width / frame.width, box.height / frame.height];
  const [smaller, larger] = [Math.min(...stretch), Math.max(...stretch)];
  /** @type {Record<string, number | undefined>} "fill" has no single scale */
  const scales = { contain: smaller, cover: larger, none: 1, "scale-down": Math.min(1, smaller) };
  const [scaleX, scaleY] = stretch.map((fillScale) => scales[objectFit] ?? fillScale);
  const [x = "50%", y = "50%"] = objectPosition.match(/calc\(.*?\)|\S+/g) ?? [];
  const left = parseOffset(x, box.width - frame.width * scaleX);
  return {
    left,
    top: parseOffset(y, box.height - frame.height * scaleY),
    scaleX,
    scaleY,
  };
}

/**
 * Build the scene that the overlay layers are given for one frame.
 * @param {object} view
 * @param {Size} view.box
 * @param {number} view.covered pixels at the bottom of the box that are under the controls
 * @param {Fit} view.fit
 * @param {Size} view.frame
 * @param {Result | null} view.result
 * @param {boolean} view.frozen
 * @returns {Scene}
 */
export function buildScene({ box, covered, fit, frame, result, frozen }) {
  const { left, top, scaleX, scaleY } = placeFrame(frame, box, fit);
  /** @type {Scene["frameToScreen"]} */
  const frameToScreen = (x, y) => [left + x * scaleX, top + y * scaleY];
  /** @type {Scene["screenToFrame"]} */
  const screenToFrame = (x, y) => [(x - left) / scaleX, (y - top) / scaleY];

  /** @type {(match: Match) => ScenePage} */
  function scenePage(match) {
    const warp = new Warp(match, frame);
    /** @type {ScenePage["polygon"]} */
    const polygon = (rect) => warp.polygon(rect).map((point) => frameToScreen(...point));
    return {
      match,
      pose: match.pose ? poseMatrix(match.pose) : null,
      toScreen: (x, y) => frameToScreen(...warp.toFrame(x, y)),
      toPage: (x, y) => warp.toPage(...screenToFrame(x, y)),
      polygon,
      path(rect) {
        const path = new Path2D();
        for (const point of polygon(rect)) path.lineTo(...point);
        path.closePath();
        return path;
      },
    };
  }

  const [right, bottom] = frameToScreen(frame.width, frame.height);
  const picture = {
    left: Math.max(0, left),
    top: Math.max(0, top),
    right: Math.min(box.width, right),
    bottom: Math.min(box.height, bottom),
  };
  const clear = { ...picture, bottom: Math.min(picture.bottom, box.height - covered) };
  const pages = result?.matches.map(scenePage) ?? [];
  const scene = { ...box, frozen, pages, result, frame, picture, clear, frameToScreen };
  return { ...scene, screenToFrame, projection: projectionMatrix(scene) };
}
