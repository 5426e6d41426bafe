/**
 * What passes between the Pen screen and paragraph_py/browser/pen.py with each frame. Positions in
 * the picture are shares of its width and height, since the worker may reduce a frame.
 *
 * @typedef {object} PenOptions
 * @property {Point} tip
 * @property {number | null} contact the height at which the tip touches
 * @property {boolean | null} down null leaves it to the height
 * @property {boolean} calibrate whether the tip is being held on one spot
 *
 * @typedef {object} StrokeUpdate what has changed in one stroke
 * @property {string} id
 * @property {string} document
 * @property {number} page
 * @property {number} width in the page's unit
 * @property {number} start the points from this one on are replaced
 * @property {Point[]} points
 *
 * @typedef {object} PenResult
 * @property {boolean} usable whether any pack is `fine`
 * @property {string[]} coarse documents, a few, of the packs that are not
 * @property {Point | null} position of the tip on the page
 * @property {number | null} height page units across the picture's diagonal, at the tip's scale
 * @property {string | null} writing the id of the stroke that is growing
 * @property {StrokeUpdate[]} strokes
 * @property {{views: number, advice?: StringKey, tip?: Point, contact?: number}} [calibration]
 */

export {};
