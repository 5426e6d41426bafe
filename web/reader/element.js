/** `<paragraph-scanner>` as a site defines it: a scanner that is given a reading layer. */

import { Scanner } from "../scanner/scanner.js";

export class ReadingScanner extends Scanner {
  /** @type {import("../scanner/frames.js").SourceKind?} of the latest source */
  #kind = null;
  #hasReader = false;

  /** @type {Scanner["show"]} */
  show(kind, open) {
    this.#kind = kind;
    if (!this.hasAttribute("plain")) this.#addReader();
    return super.show(kind, open);
  }

  /** Its modules load while the engine does, so that they do not hold up the camera. */
  async #addReader() {
    const { Reader } = await import("./reader.js");
    if (!this.#hasReader) new Reader(this, () => this.#kind === "drawn" && !this.frozen);
    this.#hasReader = true;
  }
}
