/** What stays in view below the pages: messages, and the work under way. */

import { create, select } from "../../ui/dom.js";

/** Older messages give way, so that a folder of bad files does not bury the page. */
const MOST_NOTICES = 200;

export class Footer {
  #notices = select(document, "#notices", HTMLElement);
  #activity = select(document, "#activity", HTMLElement);

  /**
   * @param {string} message
   * @param {boolean} [isFault] a fault stays until it is dismissed; other news, until the next
   */
  tell(message, isFault = false) {
    this.#notices.querySelector("li:not(.fault)")?.remove();
    for (const old of this.#notices.querySelectorAll("span")) {
      if (old.textContent === message) old.parentElement?.remove();
    }
    this.#notices.children[MOST_NOTICES - 1]?.remove();
    const dismiss = create("button", { type: "button", className: "icon" }, "✕");
    dismiss.setAttribute("aria-label", "Dismiss");
    const className = isFault ? "notice fault" : "notice";
    const notice = create("li", { className }, create("span", {}, message), dismiss);
    dismiss.onclick = () => notice.remove();
    this.#notices.prepend(notice);
  }

  /** @param {{title: string, detail: string, share?: number, cancel?: () => void} | null} work */
  showWork(work) {
    const activity = this.#activity;
    activity.hidden = !work;
    if (!work) return;
    select(activity, "strong", HTMLElement).textContent = work.title;
    select(activity, "small", HTMLElement).textContent = work.detail;
    const bar = select(activity, "progress", HTMLProgressElement);
    if (work.share) bar.value = work.share;
    else bar.removeAttribute("value");
    const button = select(activity, "button", HTMLButtonElement);
    button.hidden = !work.cancel;
    button.onclick = work.cancel ?? null;
  }
}
