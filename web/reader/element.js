/** `<paragraph-scanner>` as a site defines it: a scanner that is given a reading layer. */

import { Scanner } from "../scanner/scanner.js";
import { Reader } from "./reader.jsx";

export class ReadingScanner extends Scanner {
  /** @type {SourceKind?} of the latest source */
  #kind = null;
  /** @type {Reader?} */
  #reader = null;

  /** @type {Scanner["scanSource"]} */
  scanSource(kind, open) {
    this.#kind = kind;
    if (!this.#reader && !this.hasAttribute("plain")) {
      const moves = () => this.#kind === "original" || (this.#kind === "drawn" && !this.frozen);
      this.#reader = new Reader(this, moves);
    }
    return super.scanSource(kind, open);
  }
}
