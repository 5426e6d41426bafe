/**
 * A failure that can be shown to a reader. Each code has a title and a remedy in the catalogue, and
 * in docs/troubleshooting.md. A worker has no catalogue, so it sends the page only the code.
 */

import { t } from "./strings/translate.js";

/**
 * @template Key
 * @typedef {Key extends `problem.${infer Code}.title` ? Code : never} ProblemCodeOf
 */
/** @typedef {ProblemCodeOf<StringKey>} ProblemCode */

export class Problem extends Error {
  /**
   * @param {ProblemCode} code
   * @param {string} [detail] the technical cause, in English
   */
  constructor(code, detail = "") {
    const [title, remedy] = [t(`problem.${code}.title`), t(`problem.${code}.remedy`)];
    super(t("problem.sentence", { title, remedy }) + (detail && ` (${detail})`));
    this.name = "Problem";
    this.code = code;
    this.title = title;
    this.remedy = remedy;
    this.detail = detail;
  }

  /**
   * Return a Problem as it is, or wrap any other error in a Problem with this code.
   * @param {unknown} error
   * @param {ProblemCode} code
   */
  static from(error, code) {
    if (error instanceof Problem) return error;
    // The last line of a Python traceback is the one that says what happened.
    return new Problem(code, String(error).trim().split("\n").at(-1));
  }
}
