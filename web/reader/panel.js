/** The one card that is open over the bottom of the picture. */

import { closeOnBack } from "../ui/back.js";
import { create } from "../ui/dom.js";
import { guardDoubleTaps } from "../ui/double-tap.js";
import { iconButton } from "../ui/icons.js";

/**
 * @import {Point} from "../marks/format.js"
 * @import {Press} from "./gestures.js"
 * @import {Page} from "./pages.js"
 *
 * @typedef {object} Card
 * @property {string} title
 * @property {Node[]} body
 * @property {HTMLElement} [focus] takes the focus in the panel's place
 * @property {boolean} [bare] whether hotspots and media make way for it
 * @property {(brush: import("../content/paint.js").Brush, page: Page) => void} [paint] for each frame
 * @property {(point: Point) => Press} [press] takes every gesture
 * @property {(point: Point) => Press["drag"]} [handleAt] takes a drag, and leaves a tap
 * @property {() => import("./arrows.js").Target[]} [targets] for arrows, in the hotspots' place
 * @property {() => void} [update] the pages or their marks have changed
 * @property {() => void} [close]
 */

export class Panel {
  /** @type {Card?} */
  card = null;
  #title = create("h2", { id: "panel-title", dir: "auto" });
  #body = create("div", { className: "body" });
  #notice = create("p", { className: "notice" });
  #element = create(
    "section",
    { className: "panel", tabIndex: -1, hidden: true },
    create(
      "header",
      {},
      this.#title,
      iconButton("Done", "close", () => this.close()),
    ),
    this.#body,
    this.#notice,
  );
  /** @type {Element?} where the focus returns to */
  #opener = null;
  #scanner;
  #release = () => {};

  /** @param {import("../scanner/scanner.js").Scanner} scanner */
  constructor(scanner) {
    this.#scanner = scanner;
    this.#element.setAttribute("role", "dialog");
    this.#element.setAttribute("aria-labelledby", this.#title.id);
    this.#notice.setAttribute("aria-live", "polite");
    scanner.tray.append(this.#element);
    // The scanner may be on a page that is not the app's.
    guardDoubleTaps(scanner);
  }

  /** @param {Card} card */
  open(card) {
    if (!this.card) this.#opener = this.#scanner.shadowRoot?.activeElement ?? null;
    this.#show(card);
    // A phone scrolls a field clear of its keyboard.
    (card.focus ?? this.#element).focus({ preventScroll: !card.focus });
  }

  close() {
    if (!this.card) return;
    const hadFocus = this.#element.matches(":focus-within");
    this.#show(null);
    if (!hadFocus || !(this.#opener instanceof HTMLElement)) return;
    // A deleted mark's button is gone from the list.
    const target = this.#opener.isConnected ? this.#opener : this.#scanner.toolbar.lastChild;
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  }

  /** @param {string} text about what was just done on the card, or went wrong */
  say(text) {
    this.#notice.textContent = text;
  }

  /** @param {Card?} card */
  #show(card) {
    this.card?.close?.();
    this.card = card;
    this.#release();
    if (card) this.#release = closeOnBack(() => this.close());
    this.#title.textContent = card?.title ?? "";
    this.#body.replaceChildren(...(card?.body ?? []));
    this.say("");
    this.#element.hidden = !card;
    this.#scanner.tray.classList.toggle("busy", Boolean(card));
    this.#scanner.surface.classList.toggle("bare", Boolean(card?.bare));
    this.#scanner.redraw();
  }
}
