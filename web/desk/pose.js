/** Where the sample page lies, and how a tilted camera sees the desk. */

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

/** @type {Readonly<Pose>} askew, so that it looks like something to pick up */
export const START = { x: 0, y: -0.07, turn: -7, tilt: 16, zoom: 1 };

/** @type {Record<keyof Pose, [number, number]>} */
export const LIMITS = {
  x: [-0.9, 0.9],
  y: [-0.9, 0.9],
  turn: [-180, 180],
  tilt: [0, 60],
  zoom: [0.6, 3],
};

/** In frame long sides. With the tilt's limit, it keeps the horizon out of view. */
const FOCAL_LENGTH = 1.3;
/** The most of the frame's width and height that a page's height spans at zoom 1. */
const FILL = { width: 1.05, height: 0.74 };

export const RADIANS = Math.PI / 180;

/**
 * @param {Pose} pose
 * @returns {Pose}
 */
export function limited(pose) {
  const inside = { ...pose, turn: pose.turn - 360 * Math.round(pose.turn / 360) };
  for (const key of /** @type {(keyof Pose)[]} */ (Object.keys(LIMITS))) {
    inside[key] = Math.min(Math.max(inside[key], LIMITS[key][0]), LIMITS[key][1]);
  }
  return inside;
}

/**
 * The camera only pitches, so a row of the frame sees a straight line of the desk at one scale.
 * @param {Pose} pose
 * @param {Size} frame
 * @param {number} row in frame pixels
 * @returns {{y: number, step: number}} the line's place on the desk, and the length of one pixel
 */
export function lineOfSight({ tilt, zoom }, { width, height }, row) {
  const pixelsPerUnit = zoom * Math.min(FILL.width * width, FILL.height * height);
  const focal = FOCAL_LENGTH * Math.max(width, height);
  const [sin, cos] = [Math.sin(tilt * RADIANS), Math.cos(tilt * RADIANS)];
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
  const { y, step } = lineOfSight(pose, frame, point.y);
  return { x: (point.x - frame.width / 2) * step, y };
}
