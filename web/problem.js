/** Everything that can go wrong, in words for the reader. docs/troubleshooting.md lists the same. */

const PROBLEMS = {
  "camera-denied": {
    title: "The camera is blocked",
    remedy: "Allow the camera for this site in your browser’s settings.",
  },
  "camera-missing": {
    title: "No camera was found",
    remedy: "Connect a camera or open this page in your phone’s own browser.",
  },
  "camera-busy": {
    title: "The camera is busy",
    remedy: "Close the other app or tab that is using it, then try again.",
  },
  "camera-ended": {
    title: "The camera stopped",
    remedy: "It was unplugged, or another app took it. Scanning goes on when it is back.",
  },
  insecure: {
    title: "The camera needs HTTPS",
    remedy: "Browsers give no camera to a plain HTTP page. Use an https:// address.",
  },
  photo: {
    title: "That picture could not be read",
    remedy: "Choose a JPEG, PNG or WebP photo.",
  },
  download: {
    title: "The download failed",
    remedy: "Check your connection and try again. If it keeps failing, tell the site’s publisher.",
  },
  "not-found": {
    title: "The site is missing a file",
    remedy:
      "Reload. If that does not help, ask the site’s publisher to upload the whole site again.",
  },
  "not-saved": {
    title: "There is no connection, and this is not saved",
    remedy:
      "Connect and try again. To do without a network, choose “Save offline” on the home screen.",
  },
  "tools-not-saved": {
    title: "There is no connection, and this is not saved",
    remedy:
      "Connect and try again. To do without a network, save “The studio and PDF export” in the " +
      "library.",
  },
  address: {
    title: "That address gave no pack",
    remedy: "Check the address, or download the pack and add it as a file.",
  },
  "no-page": {
    title: "This site has no such page",
    remedy: "Check the address. The publisher may have removed the page, or its document.",
  },
  original: {
    title: "This page could not be drawn",
    remedy: "Try again, or download the file and open it in another app.",
  },
  outdated: {
    title: "This site has been updated",
    remedy: "Reload the page.",
  },
  evicted: {
    title: "Part of the saved copy is gone",
    remedy:
      "The browser removed it, or it is damaged. Connect, and choose Repair in the library. " +
      "Your notes are safe.",
  },
  full: {
    title: "There is not enough storage",
    remedy:
      "Free some space or remove a pack in the library, then try again. What is stored so far " +
      "is kept.",
  },
  "no-storage": {
    title: "This browser cannot save the site",
    remedy: "It needs HTTPS with a trusted certificate, and a window that is not private.",
  },
  pack: {
    title: "That pack cannot be used",
    remedy: "Choose a file made by “paragraph index” or the studio.",
  },
  start: {
    title: "The engine could not start",
    remedy:
      "Close other tabs and try again. It needs Safari 16.4, Chrome 112, Firefox 121 or later.",
  },
  crashed: {
    title: "The engine stopped",
    remedy: "The device may be short of memory. Close other tabs and try again.",
  },
  request: {
    title: "That did not work",
    remedy: "Try again. If it keeps failing, tell the site’s publisher.",
  },
  closed: {
    title: "The engine was closed",
    remedy: "Try again to start it.",
  },
};

/** @typedef {keyof typeof PROBLEMS} ProblemCode */

export class Problem extends Error {
  /**
   * @param {ProblemCode} code
   * @param {string} [detail] the technical cause, for whoever has to mend it
   */
  constructor(code, detail = "") {
    const { title, remedy } = PROBLEMS[code];
    super(`${title}. ${remedy}${detail && ` (${detail})`}`);
    this.name = "Problem";
    this.code = code;
    this.title = title;
    this.remedy = remedy;
    this.detail = detail;
  }

  /**
   * Keep a Problem as it is, and file anything else that was thrown under `code`.
   * @param {unknown} error
   * @param {ProblemCode} code
   */
  static from(error, code) {
    if (error instanceof Problem) return error;
    // The last line of a Python traceback is the one that says what happened.
    return new Problem(code, String(error).trim().split("\n").at(-1));
  }
}
