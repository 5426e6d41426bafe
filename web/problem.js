/** Everything that can go wrong, in words for the reader. docs/app.md lists the same. */

const PROBLEMS = {
  "camera-denied": {
    title: "The camera is blocked",
    remedy: "Allow the camera for this site in your browser’s settings, or choose a photo.",
  },
  "camera-missing": {
    title: "No camera was found",
    remedy: "Connect a camera or open this page in your phone’s own browser, or choose a photo.",
  },
  "camera-busy": {
    title: "The camera is busy",
    remedy: "Close the other app or tab that is using it, then try again.",
  },
  "camera-ended": {
    title: "The camera stopped",
    remedy: "It was unplugged, or another app took it. Try again.",
  },
  insecure: {
    title: "The camera needs HTTPS",
    remedy:
      "Browsers give no camera to a plain HTTP page. Use an https:// address, or choose a photo.",
  },
  photo: {
    title: "That picture could not be read",
    remedy: "Choose a JPEG, PNG or WebP photo.",
  },
  download: {
    title: "The download failed",
    remedy: "Check your connection and try again. If it keeps failing, tell the site’s publisher.",
  },
  start: {
    title: "The engine could not start",
    remedy:
      "Close other tabs and try again. It needs Safari 16.4, Chrome 112, Firefox 114 or later.",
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
