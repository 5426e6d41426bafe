/** Converts the engine's pose and focal length to WebGL's matrices: x right, y up, z backwards. */

/** The near and the far plane, in lengths of the longest page in view. */
const CLIP_PLANES = [0.02, 100];

/**
 * Convert the engine's page-to-camera pose to WebGL's axes and layout.
 *
 * @param {number[][]} pose 4 x 4 by rows, to a camera whose y is down and z ahead
 * @returns {number[]} column-major
 */
export function poseMatrix(pose) {
  const signs = [1, -1, -1, 1];
  return [0, 1, 2, 3].flatMap((column) => pose.map((row, i) => signs[i] * row[column]));
}

/**
 * Return the projection that puts camera coordinates where the frame shows them.
 *
 * @param {Pick<Scene, "width" | "height" | "frame" | "result" | "frameToScreen">} scene
 * @returns {number[]} column-major, from the camera to a canvas that covers the whole surface
 */
export function projectionMatrix({ width, height, frame, result, frameToScreen }) {
  // Without a pose there is nothing to draw, so any focal length will do.
  const focal = result?.focal ?? frame.width;
  const [x, y] = frameToScreen(frame.width / 2, frame.height / 2);
  const [right, down] = frameToScreen(frame.width / 2 + focal, frame.height / 2 + focal);
  const length = Math.max(1, ...(result?.matches.flatMap(({ size }) => size) ?? []));
  const [near, far] = CLIP_PLANES.map((depth) => depth * length);
  return [
    [(2 * (right - x)) / width, 0, 0, 0],
    [0, (2 * (down - y)) / height, 0, 0],
    [1 - (2 * x) / width, (2 * y) / height - 1, (near + far) / (near - far), -1],
    [0, 0, (2 * near * far) / (near - far), 0],
  ].flat();
}
