/** `<paragraph-scanner>` as a site defines it: a scanner with a `Reader`, unless it is `plain`. */

import { Scanner } from "../scanner/scanner.js";
import { Reader } from "./reader.jsx";

export class ReadingScanner extends Scanner {
  /** @type {SourceKind?} Of the current source. */
  #kind = null;
  /** @type {Reader?} */
  #reader = null;

  /** @type {Scanner["scanSource"]} */
  scanSource(kind, open) {
    this.#kind = kind;
    if (!this.#reader && !this.hasAttribute("plain")) {
      const dragMovesPicture = () =>
        this.#kind === "original" || (this.#kind === "drawn" && !this.frozen);
      this.#reader = new Reader(this, dragMovesPicture);
    }
    return super.scanSource(kind, open);
  }
}
