/** The debug view's overlay layer: the frame's points and inliers, and each stage's time. */

import { render } from "preact";

/** The figures are averaged over this long, so that they can be read. */
const UPDATE_INTERVAL_MS = 500;
/** Sides are in CSS pixels. The two kinds of dot differ in size as well as in colour. */
const POINT = { colour: "#ff3d81", side: 3 };
const INLIER = { colour: "#00b85c", side: 5 };

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Point[]} points in the frame
 * @param {{colour: string, side: number}} style
 */
function drawPoints(context, scene, points, { colour, side }) {
  context.fillStyle = colour;
  for (const point of points) {
    const [x, y] = scene.frameToScreen(...point);
    context.fillRect(x - side / 2, y - side / 2, side, side);
  }
}

export class DebugLayer {
  usesPose = false;
  #panel;
  /** @type {Result[]} Since the figures were last rendered. */
  #results = [];
  /** @type {number | null} */
  #renderedMs = null;

  /** @param {HTMLElement} panel */
  constructor(panel) {
    this.#panel = panel;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Scene} scene
   */
  draw(context, scene) {
    const { result } = scene;
    if (!result?.debug) return this.clear();
    drawPoints(context, scene, result.debug.points, POINT);
    drawPoints(context, scene, result.debug.inliers, INLIER);
    if (result !== this.#results.at(-1)) this.#results.push(result);
    const nowMs = performance.now();
    const elapsedMs = nowMs - (this.#renderedMs ?? -Infinity);
    if (elapsedMs < UPDATE_INTERVAL_MS && !scene.frozen) return;
    this.#renderFigures(scene, result, result.debug, elapsedMs);
    this.#results = [result];
    this.#renderedMs = nowMs;
  }

  clear() {
    render(null, this.#panel);
    this.#results = [];
    this.#renderedMs = null;
  }

  /**
   * @param {Scene} scene
   * @param {Result} result
   * @param {import("../../engine/protocol.js").DebugInfo} debug
   * @param {number} elapsedMs
   */
  #renderFigures({ frame, frozen }, { matches, tracked }, { points, inliers }, elapsedMs) {
    const results = frozen ? this.#results.slice(-1) : this.#results;
    /** @type {Map<string, number>} */
    const means = new Map();
    for (const [name, ms] of results.flatMap(({ debug }) => Object.entries(debug?.stages ?? {}))) {
      means.set(name, (means.get(name) ?? 0) + ms / results.length);
    }
    const rows = [
      [tracked ? "tracking" : matches.length ? "found" : "searching", ""],
      ["frame", `${frame.width}×${frame.height}`],
      ["fps", frozen ? "–" : ((1000 * (results.length - 1)) / elapsedMs).toFixed(0)],
      ["points", String(points.length), POINT.colour],
      ["inliers", String(inliers.length), INLIER.colour],
      ...[...means].map(([name, ms]) => [name, `${ms.toFixed(1)} ms`]),
    ];
    const cells = rows.map(([name, value, color]) => [
      <dt style={{ color }}>{name}</dt>,
      <dd>{value}</dd>,
    ]);
    render(cells, this.#panel);
  }
}
