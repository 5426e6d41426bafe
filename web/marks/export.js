/** The dialog that saves marks as SVG, or into a copy of their PDF. Nothing is uploaded. */

import { create } from "../ui/dom.js";
import { counted } from "./editor.js";
import { marksFile } from "./format.js";
import { button } from "../ui/icons.js";
import { loadingText } from "../strings/pages.js";
import { codeUrl } from "../site.js";
import { DocumentWorker, Refusal } from "../documents/client.js";

/** @import {Mark} from "./format.js" */

const PYTHON = "paragraph_py.marks.in_browser";
/** A phone may take minutes to check and copy a scanned book. */
const PDF_PATIENCE_MS = 300_000;

/** @param {string} name a document's or a file's */
const stemOf = (name) => name.replace(/^.*\//, "").replace(/(-marked)?\.\w+$/, "");

/** @param {Mark[]} marks */
const bytesOf = async (marks) => new Uint8Array(await marksFile(marks).arrayBuffer());

class ExportDialog {
  element = create("dialog", { className: "export" });
  #choices = create("fieldset");
  #status = create("div", { className: "outcome" });
  #worker = new DocumentWorker({ onProgress: (progress) => this.#say(loadingText(progress)) });
  /** @type {string[]} */
  #urls = [];

  /** @param {Mark[]} marks */
  constructor(marks) {
    /** @type {Map<string, Mark[]>} */
    const documents = new Map(marks.map((mark) => [mark.document, []]));
    for (const mark of marks) documents.get(mark.document)?.push(mark);
    for (const [name, own] of documents) this.#choices.append(this.#row(name, own));
    const about = marks.length
      ? "For a PDF, choose the original: you get a copy with the marks in it. Nothing is uploaded."
      : "There are no marks yet.";
    this.#status.setAttribute("role", "status");
    this.element.setAttribute("aria-label", "Export marks");
    this.element.append(
      create("h2", {}, "Export marks"),
      create("p", {}, about),
      this.#choices,
      this.#status,
      button("Close", null, () => this.element.close()),
    );
    // The page around it may leave its camera on Escape.
    this.element.onkeydown = (event) => event.stopPropagation();
    this.element.onclose = () => {
      this.#worker.close();
      this.#urls.forEach((url) => URL.revokeObjectURL(url));
      this.element.remove();
    };
  }

  /**
   * @param {string} name
   * @param {Mark[]} marks
   */
  #row(name, marks) {
    const pages = new Set(marks.map((mark) => mark.page)).size;
    const input = create("input", { type: "file", accept: ".pdf,application/pdf", hidden: true });
    input.onchange = () => {
      const file = input.files?.[0];
      // Emptied, so that choosing the same file again is a change too.
      input.value = "";
      if (file) this.#attempt(() => this.#pdf(marks, file));
    };
    const row = create(
      "section",
      {},
      create("strong", { dir: "auto" }, name),
      create("small", {}, `${counted(marks.length, "mark")} on ${counted(pages, "page")}`),
      button("Save as SVG", null, () => this.#attempt(() => this.#svg(marks))),
      button("Add to PDF…", null, () => input.click()),
      input,
    );
    row.setAttribute("aria-label", name);
    return row;
  }

  /** @param {...(Node | string)} content */
  #say(...content) {
    this.#status.replaceChildren(...content);
  }

  /** @param {() => Promise<void>} work */
  async #attempt(work) {
    this.#choices.disabled = true;
    this.#say("Working…");
    try {
      await this.#worker.ready();
      this.#say("Working…");
      await work();
    } catch (error) {
      this.#say(/** @type {Error} */ (error).message);
    } finally {
      this.#choices.disabled = false;
    }
  }

  /** @param {Mark[]} marks */
  async #svg(marks) {
    const svg = await this.#worker.run(`${PYTHON}:svg`, await bytesOf(marks));
    const picture = new Blob([svg], { type: "image/svg+xml" });
    this.#offer(picture, `${stemOf(marks[0].document)}-marks.svg`, marks.length, 0);
  }

  /**
   * @param {Mark[]} marks
   * @param {File} file
   * @param {{document: string, password: string}} [answers] what the reader has added
   */
  async #pdf(marks, file, answers = { document: "", password: "" }) {
    const path = this.#worker.place(file, file.name);
    /** @param {Partial<typeof answers>} more */
    const again = (more) => this.#attempt(() => this.#pdf(marks, file, { ...answers, ...more }));
    try {
      const values = [await bytesOf(marks), path, answers.document, answers.password];
      const [pdf, count, notice] = await this.#worker.runWithin(
        PDF_PATIENCE_MS,
        `${PYTHON}:pdf`,
        ...values,
      );
      const copy = new Blob([pdf], { type: "application/pdf" });
      this.#offer(copy, `${stemOf(file.name)}-marked.pdf`, count, marks.length - count, notice);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // These two remedies name the command line's options.
      const cause = `${error.message.slice(0, error.message.lastIndexOf(";"))}.`;
      if (error.kind === "PasswordError") {
        this.#askPassword(cause, (password) => again({ password }));
      } else if (error.kind === "UncertainError") {
        const insist = () => again({ document: marks[0].document });
        this.#say(cause, button("Use it anyway", null, insist));
      } else {
        throw error;
      }
    } finally {
      this.#worker.release(path);
    }
  }

  /**
   * @param {string} cause
   * @param {(password: string) => void} retry
   */
  #askPassword(cause, retry) {
    const input = create("input", { type: "password", autocomplete: "off" });
    input.onkeydown = (event) => void (event.key === "Enter" && retry(input.value));
    const unlock = button("Unlock", null, () => retry(input.value));
    this.#say(cause, create("label", {}, "Password", input), unlock);
    input.focus();
  }

  /**
   * Download a file, and leave its link for a browser that wants a fresh tap.
   * @param {Blob} blob
   * @param {string} name
   * @param {number} count of its marks
   * @param {number} others marks that were left out
   * @param {string} [notice] which of those this edition has no place for
   */
  #offer(blob, name, count, others, notice) {
    const link = create("a", { href: URL.createObjectURL(blob), download: name }, name);
    this.#urls.push(link.href);
    const why = notice ? `, since ${notice}` : " from another edition";
    const rest = others ? ` Left out: ${counted(others, "mark")}${why}.` : "";
    this.#say(create("span", {}, link, ` has ${counted(count, "mark")}.${rest}`));
    link.click();
  }
}

/** @type {Promise<unknown> | undefined} settles once the stylesheet has come, or will not */
let styled;

/** @param {Mark[]} marks of any documents */
export async function openExport(marks) {
  await (styled ??= new Promise((resolve) => {
    const href = codeUrl("export.css");
    document.head.append(
      create("link", { rel: "stylesheet", href, onload: resolve, onerror: resolve }),
    );
  }));
  const { element } = new ExportDialog(marks);
  document.body.append(element);
  element.showModal();
}
