/** The values that pass between the page and the worker. */

/**
 * @typedef {{document: string, page: number, label: string}} PageName
 *
 * @typedef {object} Placement
 * @property {string} title the document's
 * @property {number} inliers
 * @property {number[][]} homography 3 x 3, page to frame
 * @property {[number, number]} size of the page, in its own units
 * @property {[number, number][]} outline the page's edge, in frame pixels
 * @property {boolean} ambiguous whether other pages look the same in this view
 * @property {PageName[]} alternatives those pages
 *
 * @typedef {PageName & Placement} Match
 * @typedef {{matches: Match[], ms: number, reason: string | null}} Result
 * @typedef {{loaded: number, total: number}} Progress in bytes
 *
 * @typedef {ImageBitmap | VideoFrame} Picture
 * @typedef {{type: "start"} | {type: "find", picture: Picture, live: boolean}} Request
 * @typedef {{type: "progress", progress: Progress}
 *   | {type: "done", result?: Result}
 *   | {type: "failed", code: import("../problem.js").ProblemCode, detail: string}} Reply
 */

export {};
