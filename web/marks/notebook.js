/** All of the reader's marks and history, on notes.html and on a scanner's card. */

import { create } from "../ui/dom.js";
import { WHEN } from "../strings/saving.js";
import { destination, safeAddress } from "../content/actions.js";
import { button, icon } from "../ui/icons.js";
import { linkTo, withHost } from "./links.js";
import { pageName } from "../strings/pages.js";
import { counted, NOT_SAVED } from "./editor.js";
import { MarksError } from "./format.js";
import { clearHistory, readHistory, watchHistory } from "./history.js";
import { MarkList, saveMarks } from "./mark-list.js";
import { allMarks, importMarks } from "./store.js";

const NO_STORAGE = "This browser lets the site store nothing. Allow site data, and reload.";

/** @param {import("./history.js").Entry} entry */
function historyItem({ title, document, label, href, time }) {
  const address = href ? safeAddress(href) : null;
  const name = create("span", { dir: "auto" }, title || document);
  const what = address
    ? withHost(linkTo(address, title), destination(address))
    : create("div", {}, icon("page"), name, create("small", {}, pageName(label)));
  const when = create("time", { dateTime: new Date(time).toISOString() }, WHEN.format(time));
  return create("li", {}, what, when);
}

export class Notebook {
  #life = new AbortController();
  #notice = create("p", { className: "notice" });
  #history = create("ol", { className: "history" });
  #noHistory = create("p", { className: "empty" }, "Pages and links that you visit appear here.");
  #clear = button("Clear history", "delete", () =>
    clearHistory().catch(() => this.#say(NOT_SAVED)),
  );
  #export = button("Export", null, async () => saveMarks(await allMarks()));

  constructor() {
    const picker = create("input", {
      type: "file",
      accept: ".json,application/json",
      hidden: true,
    });
    picker.onchange = () => {
      const file = picker.files?.[0];
      // Emptied, so that choosing the same file again is a change too.
      picker.value = "";
      if (file) this.#import(file);
    };
    this.#notice.setAttribute("aria-live", "polite");
    const list = new MarkList(this.#life.signal, {
      say: (...content) => this.#say(...content),
      counted: (count) => (this.#export.disabled = !count),
      failed: () => this.#say(NO_STORAGE),
    });
    const choose = button("Import", null, () => picker.click());
    this.element = create(
      "div",
      { className: "notebook" },
      create("header", {}, create("h2", {}, "Marks"), choose, this.#export, picker),
      this.#notice,
      list.element,
      create("header", {}, create("h2", {}, "History"), this.#clear),
      this.#noHistory,
      this.#history,
    );
    const unwatch = watchHistory(() => this.#showHistory());
    this.#life.signal.addEventListener("abort", unwatch);
    this.#showHistory();
  }

  close() {
    this.#life.abort();
  }

  /** @param {...(Node | string)} content */
  #say(...content) {
    this.#notice.replaceChildren(...content.filter(Boolean));
  }

  /** @param {File} file */
  async #import(file) {
    this.#say("Importing…");
    try {
      const { added, known } = await importMarks(file);
      const rest = known ? ` ${known} ${known === 1 ? "was" : "were"} here already.` : "";
      this.#say(`Imported ${counted(added, "mark")}.${rest}`);
    } catch (error) {
      const cause = error instanceof MarksError ? error.message : NOT_SAVED;
      this.#say(create("bdi", {}, file.name), ` was not imported. ${cause}`);
    }
  }

  async #showHistory() {
    const entries = await readHistory().catch(() => []);
    this.#history.replaceChildren(...entries.map(historyItem));
    this.#noHistory.hidden = entries.length > 0;
    this.#clear.disabled = !entries.length;
  }
}
