/** Shows one long job at a time: its progress, a way to pause it, and why it failed. */

import { create } from "../ui/dom.js";
import { keepAwake } from "../ui/wake-lock.js";
import { Problem } from "../problem.js";
import { sizeText } from "../strings/saving.js";

/** @import {Job} from "./saving.js" */

export class Task {
  #bar = create("progress", { ariaLabel: "Progress" });
  #amount = create("small");
  #pause = create("button", { type: "button" }, "Pause");
  #running = create("div", { className: "running", hidden: true });
  #alert = create("p", { className: "problem", hidden: true });
  /** Put this in the page. */
  element = create("div", { className: "task" }, this.#running, this.#alert);
  /** @type {(() => void) | null} takes up a job that lost its connection */
  #resume = null;
  #onChange;

  /** @param {() => unknown} onChange called when a job starts, and awaited when it ends */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#running.append(create("div", {}, this.#bar, this.#amount), this.#pause);
    this.#alert.setAttribute("role", "alert");
    addEventListener("online", () => this.#resume?.());
  }

  busy = false;

  /** @param {(job: Job) => Promise<unknown>} work */
  async run(work) {
    if (this.busy) return;
    const stopper = new AbortController();
    this.#pause.onclick = () => stopper.abort();
    this.#resume = null;
    this.#show({ loaded: 0, total: 0 });
    this.#alert.hidden = true;
    this.#running.hidden = false;
    this.busy = true;
    this.#onChange();
    const running = new AbortController();
    keepAwake(running.signal);
    try {
      await work({ onProgress: (progress) => this.#show(progress), signal: stopper.signal });
    } catch (error) {
      if (!stopper.signal.aborted) this.fail(error);
      if (error instanceof Problem && error.code === "download")
        this.#resume = () => this.run(work);
    }
    running.abort();
    this.busy = false;
    await this.#onChange();
    this.#running.hidden = !this.busy;
  }

  /** @param {unknown} error */
  fail(error) {
    const { title, remedy, detail } = Problem.from(error, "request");
    const cause = detail ? [" ", create("small", {}, detail)] : [];
    this.#alert.replaceChildren(create("strong", {}, `${title}.`), ` ${remedy}`, ...cause);
    this.#alert.hidden = false;
  }

  /** @param {import("../engine/protocol.js").Progress} progress */
  #show({ loaded, total }) {
    if (total) this.#bar.value = loaded / total;
    else this.#bar.removeAttribute("value");
    this.#amount.textContent = total ? `${sizeText(loaded)} of ${sizeText(total)}` : "Starting…";
  }
}
