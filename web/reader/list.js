/** All that is drawn on the paper, as a row of real links and buttons; and what is announced. */

import { create } from "../ui/dom.js";
import { counted, grouped, nameOf } from "../marks/editor.js";
import { pageName } from "../strings/pages.js";
import { describe, destination } from "../content/actions.js";
import { openHotspot } from "./hotspot-card.js";
import { button } from "../ui/icons.js";
import { linkTo, withHost } from "../marks/links.js";
import { openMarks } from "./mark-card.js";
import { iconOf } from "../content/paint.js";

/**
 * @import {Hotspot} from "../content/actions.js"
 * @import {Page} from "./pages.js"
 */

/** Of a mark's words, in its button's name. */
const NAME = /^[^]{0,80}/u;

/**
 * A PDF may give a link over several lines as one for each.
 * @param {Page} page
 * @returns {Hotspot[]} without repeats
 */
function listed({ sheet }) {
  const keyed = sheet.hotspots.map((each) => [JSON.stringify([each.title, each.actions]), each]);
  return [...new Map(/** @type {[string, Hotspot][]} */ (keyed)).values()];
}

export class List {
  #panel;
  #openNotes;
  #items = create("ul");
  #element = create("nav", { className: "chips", hidden: true }, this.#items);
  #announcer = create("p", { className: "unseen" });
  #problem = create("p", { className: "trouble card", hidden: true });
  /** @type {Map<Hotspot | string, HTMLElement>} kept between changes, and so is the focus */
  #chips = new Map();

  /**
   * @param {HTMLElement} tray
   * @param {import("./panel.js").Panel} panel
   * @param {() => void} openNotes
   */
  constructor(tray, panel, openNotes) {
    this.#panel = panel;
    this.#openNotes = openNotes;
    this.#announcer.setAttribute("aria-live", "polite");
    this.#problem.setAttribute("aria-live", "polite");
    tray.append(this.#announcer, this.#problem, this.#element);
    // A mouse has only the one wheel.
    const onWheel = (/** @type {WheelEvent} */ event) => (this.#items.scrollLeft += event.deltaY);
    this.#items.addEventListener("wheel", onWheel, { passive: true });
  }

  /** @param {Page[]} pages */
  announce(pages) {
    const lines = pages.map(
      (page) => `${pageName(page.sheet.label)}: ${counted(listed(page).length, "hotspot")}.`,
    );
    this.#announcer.textContent = lines.join(" ");
    this.#problem.hidden = true;
    this.#items.scrollLeft = 0;
  }

  /** @param {string} message why a page's content is missing */
  complain(message) {
    this.#problem.hidden = false;
    if (this.#problem.textContent !== message) this.#problem.textContent = message;
  }

  /** @param {Page[]} pages */
  show(pages) {
    const old = this.#chips;
    this.#chips = new Map();
    /** @type {(key: Hotspot | string, make: () => HTMLElement) => void} */
    const keep = (key, make) => void this.#chips.set(key, old.get(key) ?? create("li", {}, make()));
    for (const page of pages) {
      for (const hotspot of listed(page)) keep(hotspot, () => this.#hotspot(page, hotspot));
      for (const group of grouped(page.marks)) {
        keep(group.map(({ id, edited }) => id + edited).join(), () => this.#mark(group));
      }
    }
    // Both pages of a spread list the same ones.
    const unplaced = new Map(pages.flatMap((page) => page.unplaced.map((mark) => [mark.id, mark])));
    if (unplaced.size) {
      const name = `${counted(grouped([...unplaced.values()]).length, "mark")} set aside`;
      keep(name, () => Object.assign(button(name, "marks", this.#openNotes), { className: "own" }));
    }
    for (const [key, chip] of old) if (!this.#chips.has(key)) chip.remove();
    let place = this.#items.firstElementChild;
    for (const chip of this.#chips.values()) {
      if (chip === place) place = place.nextElementSibling;
      else this.#items.insertBefore(chip, place);
    }
    const names = pages.map(({ sheet }) => pageName(sheet.label)).join(", ");
    this.#element.setAttribute("aria-label", `Hotspots and marks: ${names}`);
    this.#element.hidden = !this.#chips.size;
  }

  /**
   * @param {Page} page
   * @param {Hotspot} hotspot
   */
  #hotspot(page, hotspot) {
    const { title, actions } = hotspot;
    const [action] = actions;
    if (actions.length === 1 && "href" in action) {
      const link = linkTo(action, title, { ...page.sheet, title });
      return withHost(link, destination(action));
    }
    const chip = button(title, iconOf(hotspot), () => openHotspot(this.#panel, page, hotspot));
    chip.title = actions.map(describe).join(", ");
    return chip;
  }

  /** @param {import("../marks/format.js").Mark[]} group */
  #mark(group) {
    const [{ kind, text, quote }] = group;
    const words = (text || quote)?.match(NAME)?.[0];
    const name = nameOf(group) + (words ? `: ${words}` : "");
    const chip = button(name, kind, () => openMarks(this.#panel, group));
    chip.className = "own";
    return chip;
  }
}
