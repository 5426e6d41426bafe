/** The pose of the page on the desk, and the projection of the tilted camera. */

/**
 * Desk coordinates are in page heights, from the point that the camera looks at; y is towards
 * the viewer.
 * @typedef {object} Pose
 * @property {number} x of the page's centre
 * @property {number} y
 * @property {number} turn of the page, in degrees clockwise
 * @property {number} tilt of the camera, in degrees from straight down
 * @property {number} zoom 1 shows the whole page
 */

/** @type {Readonly<Pose>} a little askew, which invites a drag */
export const INITIAL_POSE = { x: 0, y: -0.07, turn: -7, tilt: 16, zoom: 1 };

/** @type {Record<keyof Pose, [number, number]>} */
export const POSE_LIMITS = {
  x: [-0.9, 0.9],
  y: [-0.9, 0.9],
  turn: [-180, 180],
  tilt: [0, 60],
  zoom: [0.6, 3],
};

/**
 * In lengths of the frame's longer side. With the tilt's limit, it keeps the horizon out of view.
 */
const FOCAL_LENGTH = 1.3;
/** The largest shares of the frame's width and height that a page's height spans at zoom 1. */
const FILL = { width: 1.05, height: 0.74 };

export const RADIANS_PER_DEGREE = Math.PI / 180;

/**
 * Return the pose with its turn within half a circle, and each value within its limits.
 * @param {Pose} pose
 * @returns {Pose}
 */
export function clampPose(pose) {
  const clamped = { ...pose, turn: pose.turn - 360 * Math.round(pose.turn / 360) };
  for (const key of /** @type {(keyof Pose)[]} */ (Object.keys(POSE_LIMITS))) {
    clamped[key] = Math.min(Math.max(clamped[key], POSE_LIMITS[key][0]), POSE_LIMITS[key][1]);
  }
  return clamped;
}

/**
 * Project a row of the frame onto the desk. The camera only pitches, so the row sees a straight
 * line of the desk at one scale.
 * @param {Pose} pose
 * @param {Size} frame
 * @param {number} row in frame pixels
 * @returns {{y: number, step: number}} the line's place on the desk, and the length of one pixel
 */
export function rowToDesk({ tilt, zoom }, { width, height }, row) {
  const pixelsPerUnit = zoom * Math.min(FILL.width * width, FILL.height * height);
  const focal = FOCAL_LENGTH * Math.max(width, height);
  const [sin, cos] = [Math.sin(tilt * RADIANS_PER_DEGREE), Math.cos(tilt * RADIANS_PER_DEGREE)];
  const below = row - height / 2;
  const y = (below * focal) / (focal * cos + below * sin);
  return { y: y / pixelsPerUnit, step: (1 - (y * sin) / focal) / pixelsPerUnit };
}

/**
 * @param {Pose} pose
 * @param {Size} frame
 * @param {{x: number, y: number}} point in frame pixels
 */
export function frameToDesk(pose, frame, point) {
  const { y, step } = rowToDesk(pose, frame, point.y);
  return { x: (point.x - frame.width / 2) * step, y };
}
