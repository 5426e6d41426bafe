/** Maps points between a page and the frame: by the bend's mesh, and then by the homography. */

import { clamp, corners } from "../content/rects.js";

/** Paper that is nearer than this share of the depth at mid-frame counts as behind the camera. */
const MIN_DEPTH = 0.02;
/** Inverting a bend iterates until the error is this many page units, or for this many steps. */
const INVERSE_TOLERANCE = 1e-4;
const MAX_INVERSE_STEPS = 40;

/**
 * Return a matrix times (x, y, 1).
 * @param {number[][]} matrix 3 x 3
 * @param {number} x
 * @param {number} y
 */
function transformPoint(matrix, x, y) {
  return matrix.map((row) => row[0] * x + row[1] * y + row[2]);
}

/**
 * @param {number[][]} matrix 3 x 3
 * @returns {number[][]} its inverse, up to a factor
 */
function adjugate(matrix) {
  /** @type {(row: number, column: number) => number} */
  const at = (row, column) => matrix[row % 3][column % 3];
  return [0, 1, 2].map((i) =>
    [0, 1, 2].map((j) => at(j + 1, i + 1) * at(j + 2, i + 2) - at(j + 1, i + 2) * at(j + 2, i + 1)),
  );
}

/**
 * Locate a position along one axis of the mesh.
 * @param {number} share from 0 to 1 across the page; it is clamped
 * @param {number} nodes
 * @returns {[number, number]} the node before it, and the share of the way to the next
 */
function meshCell(share, nodes) {
  const place = clamp(share, 0, 1) * (nodes - 1);
  const before = Math.min(Math.floor(place), nodes - 2);
  return [before, place - before];
}

export class Warp {
  #size;
  #bend;
  #pageToFrame;
  #frameToPage;

  /**
   * @param {Pick<Match, "homography" | "bend" | "size">} match
   * @param {Size} frame
   */
  constructor({ homography, bend, size }, frame) {
    this.#size = size;
    this.#bend = bend;
    this.#frameToPage = adjugate(homography);
    // Scale the homography so that depth is 1 at mid-frame, or at mid-page if the paper's horizon
    // lies between the two.
    const [x, y, w] = transformPoint(this.#frameToPage, frame.width / 2, frame.height / 2);
    const depthInView = transformPoint(homography, x / w, y / w)[2];
    const [[a, b, c], [d, e, f], [g, h, i]] = homography;
    // Print is never seen mirrored, so the determinant has the sign of the depths in front.
    const sign = Math.sign(a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g));
    const depthOfPage = Math.abs(transformPoint(homography, size[0] / 2, size[1] / 2)[2]);
    const depth = sign * (sign * depthInView > 0 ? Math.abs(depthInView) : depthOfPage);
    this.#pageToFrame = homography.map((row) => row.map((value) => value / depth));
  }

  /**
   * Map a point from the page to the frame.
   *
   * @param {number} x on the page
   * @param {number} y
   * @returns {Point} in the frame; far outside it for a point behind the camera
   */
  toFrame(x, y) {
    const [across, down, depth] = this.#project(x, y);
    return [across / Math.max(depth, MIN_DEPTH), down / Math.max(depth, MIN_DEPTH)];
  }

  /**
   * Map a point from the frame to the page. The bend is inverted by fixed-point iteration.
   *
   * @param {number} x in the frame
   * @param {number} y
   * @returns {Point} on the page
   */
  toPage(x, y) {
    const [across, down, scale] = transformPoint(this.#frameToPage, x, y);
    const [flatX, flatY] = [across / scale, down / scale];
    let [pageX, pageY] = [flatX, flatY];
    for (
      let step = 0, error = Infinity;
      step < MAX_INVERSE_STEPS && error > INVERSE_TOLERANCE;
      step++
    ) {
      const [dx, dy] = this.#bendShift(pageX, pageY);
      error = Math.hypot(pageX + dx - flatX, pageY + dy - flatY);
      [pageX, pageY] = [flatX - dx, flatY - dy];
    }
    return [pageX, pageY];
  }

  /**
   * @param {Rect} rect on the page
   * @returns {Point[]} its outline in the frame, clipped to what is in front of the camera
   */
  polygon(rect) {
    const edge = corners(rect).flatMap(([x, y], side, all) => {
      const [dx, dy] = [all[(side + 1) % 4][0] - x, all[(side + 1) % 4][1] - y];
      const steps = this.#segmentCount(dx, dy);
      return Array.from({ length: steps }, (_, step) =>
        this.#project(x + (dx * step) / steps, y + (dy * step) / steps),
      );
    });
    return edge.flatMap(([x, y, depth], index) => {
      const [nextX, nextY, nextDepth] = edge[(index + 1) % edge.length];
      /** @type {Point[]} */
      const kept = depth >= MIN_DEPTH ? [[x / depth, y / depth]] : [];
      if (depth >= MIN_DEPTH !== nextDepth >= MIN_DEPTH) {
        const share = (MIN_DEPTH - depth) / (nextDepth - depth);
        kept.push([(x + (nextX - x) * share) / MIN_DEPTH, (y + (nextY - y) * share) / MIN_DEPTH]);
      }
      return kept;
    });
  }

  /**
   * Return how many segments approximate a horizontal or vertical line: two for each mesh cell.
   * @param {number} dx
   * @param {number} dy
   */
  #segmentCount(dx, dy) {
    if (!this.#bend) return 1;
    const across = Math.min(1, Math.abs(dx) / this.#size[0]) * (this.#bend.columns - 1);
    const down = Math.min(1, Math.abs(dy) / this.#size[1]) * (this.#bend.rows - 1);
    return Math.max(1, Math.ceil(2 * (across + down)));
  }

  /**
   * Return a page point's homogeneous coordinates in the frame.
   * @param {number} x
   * @param {number} y
   */
  #project(x, y) {
    const [dx, dy] = this.#bendShift(x, y);
    return transformPoint(this.#pageToFrame, x + dx, y + dy);
  }

  /**
   * Return the bend's dx and dy at a page point, by bilinear interpolation.
   * @param {number} x
   * @param {number} y
   */
  #bendShift(x, y) {
    if (!this.#bend) return [0, 0];
    const { columns, rows, shifts } = this.#bend;
    const [column, across] = meshCell(x / this.#size[0], columns);
    const [row, down] = meshCell(y / this.#size[1], rows);
    /** @param {number} at */
    const along = (at) => shifts[at] * (1 - across) + shifts[at + 2] * across;
    const first = 2 * (row * columns + column);
    return [first, first + 1].map((at) => along(at) * (1 - down) + along(at + 2 * columns) * down);
  }
}
