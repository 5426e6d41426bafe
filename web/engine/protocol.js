/** The types of the values that pass between the page, the engine's worker and Python. */

/**
 * @typedef {{document: string, page: number, label: string}} PageName
 *
 * @typedef {object} Bend A mesh of the shifts that a curl adds to a point on the page, before the
 *   homography is applied.
 * @property {number} columns of nodes, spread evenly from edge to edge
 * @property {number} rows
 * @property {number[]} shifts dx, dy for each node, row by row, in the page's unit
 *
 * @typedef {object} MatchFields
 * @property {string} title the document's
 * @property {string} pack the pack's id
 * @property {number} index the page's index in its pack, from 0
 * @property {number} inliers
 * @property {number[][]} homography 3 x 3, page to frame
 * @property {Bend | null} bend
 * @property {number[][]} [pose] if asked for: 4 x 4 by rows, from the page to the camera (x right,
 *   y down, z ahead), in the page's unit
 * @property {[number, number]} size of the page, in its `unit`
 * @property {Rect} trim the part of the page that is left once the paper is trimmed
 * @property {string} unit
 * @property {Point[]} outline the page's edge, in frame pixels
 * @property {boolean} ambiguous whether near-duplicates look the same in this view
 * @property {PageName[]} alternatives those pages
 * @property {number} confidence from 0 to 1: the probability that the picture shows this print
 *
 * @typedef {PageName & MatchFields} Match
 * @typedef {{points: Point[], inliers: Point[], stages: Record<string, number>}} DebugInfo
 *
 * @typedef {object} Result
 * @property {Match[]} matches
 * @property {number} ms
 * @property {string | null} reason why there is no match, in English
 * @property {import("../strings/translate.js").Phrase} [phrase] the same, as a catalogue key
 * @property {string | null} [hint] the same, in the reader's language
 * @property {PageName[]} similar pages of which the picture shows another version
 * @property {boolean} [tracked] whether the pages were tracked from the previous frame
 * @property {boolean} [moving] false while the view is still
 * @property {boolean} [unknown] the picture is good enough, but no pack has its page
 * @property {number} [focal] the focal length that goes with the matches' `pose`, in frame pixels
 * @property {boolean} [isOriginal] the picture is a page of an original, so nothing was recognised
 * @property {DebugInfo} [debug]
 * @property {any} [pen]
 * @property {Picture} [picture] sent back after `mayTransfer`; the caller closes it
 * @property {boolean} [wasSkipped] the frame was unchanged, and this repeats the last result
 *
 * @typedef {object} FindOptions
 * @property {boolean} [live] for successive frames of a video
 * @property {number} [time] when the frame was taken, in seconds
 * @property {boolean} [debug]
 * @property {boolean} [pose] also give each match's `pose`, and the result's `focal`
 * @property {number} [focal] in frame pixels; by default it is estimated from the frames
 * @property {object | null} [pen]
 * @property {boolean} [skipIfUnchanged] skip a frame that looks like the last one searched
 * @property {boolean} [mayTransfer] the picture may be transferred to the worker, in which case it
 *   comes back as the result's `picture`
 * @property {boolean} [reset] forget the frames before this one
 *
 * @typedef {ImageBitmap | VideoFrame} Picture
 */

export {};
