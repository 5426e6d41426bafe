/** The messages below the pages. News lasts until the next one, others as long as their cause. */

import { stemOf } from "./project.js";

/**
 * @typedef {object} Notice
 * @property {string | ((project: import("./project.js").Project) => string)} text a function gives
 *   what there is left to say, and the notice is hidden while that is nothing
 * @property {boolean} [isFault]
 * @property {Error} [error] what was thrown
 * @property {string} [file] the name of the file that failed
 */

/** Older messages give way, so that a folder of bad files does not bury the page. */
const MOST_NOTICES = 200;

/** @param {Notice} notice */
const isNews = ({ isFault, text }) => !isFault && typeof text === "string";

/** @type {(notices: Notice[], notice: Notice) => Notice[]} the newest first */
export const withNotice = (notices, notice) =>
  [notice, ...notices.filter((each) => !isNews(each) && each.text !== notice.text)].slice(
    0,
    MOST_NOTICES,
  );

/** @param {Notice[]} notices of which a failed command's goes when the author moves on */
export const withoutFailedCommands = (notices) =>
  notices.filter(({ error, file }) => !error || file);

/**
 * New files end the failures of earlier ones. While the author mends several in turn, each ends
 * only its own, so that the rest of the list stays.
 * @param {Notice[]} notices
 * @param {string[]} paths of the new files
 */
export function withoutFailedFiles(notices, paths) {
  const stems = new Set(paths.map(stemOf));
  const mended = notices.filter(({ file }) => file && stems.has(stemOf(file)));
  return notices.filter((each) => (mended.length ? !mended.includes(each) : !each.file));
}
