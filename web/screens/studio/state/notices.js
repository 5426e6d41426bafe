/**
 * The messages below the pages. A plain message lasts until the next; others, as long as their
 * cause.
 */

import { fileStem } from "./project.js";

/**
 * @typedef {object} Notice
 * @property {string | ((project: import("./project.js").Project) => string)} text
 *   a function is called at each render, and the notice is hidden while it returns ""
 * @property {boolean} [isError]
 * @property {Error} [error] what was thrown
 * @property {string} [file] the name of the file that failed
 */

/** Older notices are dropped, so that a folder of bad files does not bury the page. */
const MAX_NOTICES = 200;

/** @param {Notice} notice */
const isTransient = ({ isError, text }) => !isError && typeof text === "string";

/**
 * Return the notices, newest first, with one more.
 * @type {(notices: Notice[], notice: Notice) => Notice[]}
 */
export const withNotice = (notices, notice) =>
  [notice, ...notices.filter((each) => !isTransient(each) && each.text !== notice.text)].slice(
    0,
    MAX_NOTICES,
  );

/**
 * Remove the errors of commands, which are out of date once the publisher does something else.
 * @param {Notice[]} notices
 */
export const withoutFailedCommands = (notices) =>
  notices.filter(({ error, file }) => !error || file);

/**
 * Remove the errors of earlier files when new ones are added. If a new file has the name of one
 * that failed, only that error goes, so that the publisher can work through the list.
 * @param {Notice[]} notices
 * @param {string[]} paths of the new files
 */
export function withoutFailedFiles(notices, paths) {
  const stems = new Set(paths.map(fileStem));
  const retried = notices.filter(({ file }) => file && stems.has(fileStem(file)));
  return notices.filter((each) => (retried.length ? !retried.includes(each) : !each.file));
}
