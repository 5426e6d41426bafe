/** One page's hotspots: drawing, moving, editing and deleting them. */

import { create, select } from "../../dom.js";
import { pageName } from "../../scanner/wording.js";
import { verdictsOn } from "../overview.js";
import { showBlob } from "../pictures.js";
import { buttonIn } from "../templates.js";
import { PROBLEMS } from "../wording.js";
import { HotspotForm } from "./form.js";
import { Sheet } from "./sheet.js";

/**
 * @import {Action, Document, Hotspot, Project, Rect, Verdict} from "../project.js"
 *
 * @typedef {object} Services
 * @property {import("./hotspots.js").Hotspots} hotspots
 * @property {import("../pictures.js").Pictures} pictures
 * @property {() => Verdict[] | null} verdicts
 * @property {(document: Document, index: number) => Promise<void>} tryOut
 *
 * @typedef {{document: Document, index: number, original: Hotspot[] | null}} View
 */

/** @param {Action} action */
function gist({ kind, href, text, label }) {
  return href ?? text ?? (label ? pageName(label) : `${kind[0].toUpperCase()}${kind.slice(1)}`);
}

/** @param {Verdict} verdict */
function explanation({ problem, reason, like, remedy }) {
  const others = like.length ? ` See ${like.join("; ")}.` : "";
  const heading = create("strong", {}, `${PROBLEMS[problem]}. `);
  return create("p", { className: "notice fault" }, heading, `${reason}${others} ${remedy}`);
}

export class Editor {
  #dialog;
  #project;
  #services;
  #sheet;
  #form;
  /** @type {View | null} */
  #view = null;
  /** @type {number | null} the place of the hotspot in the form; a new one's is past the others */
  #chosen = null;
  /** @type {Hotspot | null} one that is drawn, and not saved yet */
  #draft = null;
  /** @type {Promise<unknown>} each command waits for those before it, which may be with Python */
  #queue = Promise.resolve();

  /**
   * @param {HTMLDialogElement} dialog
   * @param {Project} project
   * @param {Services} services
   */
  constructor(dialog, project, services) {
    this.#dialog = dialog;
    this.#project = project;
    this.#services = services;
    this.#form = new HotspotForm(select(dialog, "form", HTMLFormElement));
    this.#sheet = new Sheet(select(dialog, ".stage", HTMLElement), {
      drawn: (rect) => this.#afterSaving(() => this.#begin(rect)),
      moved: (place, rect, byKey) => this.#move(place, rect, byKey),
      chosen: (place) =>
        place === this.#chosen ? this.#form.focus() : this.#afterSaving(() => this.#choose(place)),
      deleted: (place) => this.#command(() => this.#delete(place)),
    });
    this.#listen();
    project.addEventListener("change", () => this.#render());
  }

  /** Whether leaving the page would lose something that was typed. */
  get unsaved() {
    return this.#form.touched;
  }

  /**
   * @param {Document} document
   * @param {number} index
   */
  open(document, index) {
    if (!this.#dialog.open) this.#dialog.showModal();
    if (this.#view?.document === document && this.#view.index === index) return;
    /** @type {View} */
    const view = (this.#view = { document, index, original: null });
    this.#sheet.lay(document.pages[index].size);
    showBlob(this.#sheet.image, null);
    this.#choose(null);
    this.#command(async () => {
      view.original = await this.#services.hotspots.original(document, index);
      this.#render();
    });
    this.#showPicture(view).catch((error) => this.#complain(error.message));
  }

  /** @param {View} view whose thumbnail shows until its large picture is drawn */
  async #showPicture(view) {
    for (const size of /** @type {const} */ (["thumbnail", "large"])) {
      const picture = await this.#services.pictures[size](view.document, view.index);
      if (view !== this.#view) return;
      showBlob(this.#sheet.image, picture);
    }
  }

  /** @param {"undo" | "redo"} way */
  step(way) {
    this.#command(() => {
      const wasDraft = Boolean(this.#draft);
      this.#choose(null);
      if (wasDraft && way === "undo") return;
      const place = this.#project[way]()?.place;
      if (place && this.#dialog.open) this.open(...place);
    });
  }

  get #saved() {
    return this.#view?.document.edits[this.#view.index] ?? this.#view?.original ?? [];
  }

  get #shown() {
    return this.#draft ? [...this.#saved, this.#draft] : this.#saved;
  }

  #listen() {
    const dialog = this.#dialog;
    /** @param {number} by */
    const turn = (by) =>
      this.#afterSaving(({ document, index }) => this.open(document, index + by));
    const leaveForm = () => {
      const place = Number(this.#chosen);
      this.#choose(null);
      if (place < this.#saved.length) this.#sheet.focus(place);
      else buttonIn(dialog, "add").focus();
    };
    const clicks = {
      back: () => this.#afterSaving(() => dialog.close()),
      previous: () => turn(-1),
      next: () => turn(1),
      larger: () => this.#sheet.zoom(1),
      smaller: () => this.#sheet.zoom(-1),
      add: () => this.#afterSaving(() => this.#begin(this.#sheet.freshRect())),
      try: () => this.#command(({ document, index }) => this.#services.tryOut(document, index)),
      cancel: () => this.#command(leaveForm),
      delete: () => this.#command(() => this.#chosen !== null && this.#delete(this.#chosen)),
    };
    for (const [name, click] of Object.entries(clicks)) buttonIn(dialog, name).onclick = click;
    this.#form.element.onsubmit = (event) => {
      event.preventDefault();
      this.#command((view) => this.#chosen !== null && this.#save(view).then(leaveForm));
    };
    // Escape, or Android's Back, leaves the form first and then the editor.
    dialog.oncancel = (event) => {
      if (event.target !== dialog || this.#chosen === null) return;
      event.preventDefault();
      this.#afterSaving(leaveForm);
    };
    dialog.onclose = () => {
      if (dialog.open) return;
      this.#choose(null);
      this.#view = null;
    };
  }

  /** @param {(view: View) => unknown} work */
  #command(work) {
    this.#queue = this.#queue
      .then(() => {
        this.#complain("");
        return work(/** @type {View} */ (this.#view));
      })
      .catch((error) => this.#complain(error.message));
  }

  /** @param {(view: View) => unknown} work not done if what was typed holds a mistake */
  #afterSaving(work) {
    this.#command(async (view) => {
      if (this.#form.touched) await this.#save(view);
      await work(view);
    });
  }

  /** @param {string} message */
  #complain(message) {
    select(this.#dialog, ".mistake", HTMLElement).textContent = message;
  }

  /** @param {View} view */
  async #save({ document, index }) {
    const place = Number(this.#chosen);
    const typed = { ...this.#shown[place], ...this.#form.read() };
    const { title, actions } = await this.#services.hotspots.checked(document, index, typed);
    if (this.#chosen !== place) return;
    // It may have been moved in the meantime.
    const hotspots = this.#saved.slice();
    hotspots[place] = { ...this.#shown[place], title, untitled: !typed.title.trim(), actions };
    this.#draft = null;
    this.#form.touched = false;
    this.#store(hotspots);
  }

  /**
   * @param {Hotspot[]} hotspots
   * @param {string} [series] steps in a row of the same series are undone together
   */
  #store(hotspots, series) {
    const { document, index, original } = /** @type {View} */ (this.#view);
    if (!original && !document.edits[index]) throw new Error("Open this page again to edit it.");
    if (JSON.stringify(hotspots) === JSON.stringify(this.#saved)) return;
    this.#project.setHotspots(document, index, { before: this.#saved, after: hotspots }, series);
  }

  /** @param {Rect} rect */
  #begin(rect) {
    this.#choose(this.#saved.length, { rect, title: "", actions: [{ kind: "link" }] });
  }

  /**
   * @param {number | null} place
   * @param {Hotspot | null} [draft]
   */
  #choose(place, draft = null) {
    this.#draft = draft;
    const hotspot = place === null ? undefined : this.#shown[place];
    this.#chosen = hotspot ? place : null;
    if (hotspot && this.#view) {
      const { document } = this.#view;
      const media = (/** @type {string} */ src) => this.#services.hotspots.media(document, src);
      this.#form.open(hotspot, { pages: document.pages, media });
    } else this.#form.close();
    this.#render();
    // A phone's keyboard would cover the page before the hotspot is in its place.
    if (hotspot && matchMedia("(pointer: fine)").matches) this.#form.focus();
  }

  /**
   * @param {number} place
   * @param {Rect} rect
   * @param {boolean} byKey
   */
  #move(place, rect, byKey) {
    // Its lines, and the words that placed it, no longer say where it is.
    const { title, untitled, actions } = this.#shown[place];
    const hotspot = { rect, title, untitled, actions };
    if (place === this.#saved.length) this.#draft = hotspot;
    else {
      const hotspots = this.#saved.map((each, i) => (i === place ? hotspot : each));
      this.#store(hotspots, byKey ? `nudging ${place}` : undefined);
    }
    this.#render();
  }

  /** @param {number} place */
  #delete(place) {
    this.#choose(null);
    this.#store(this.#saved.filter((_, i) => i !== place));
    buttonIn(this.#dialog, "add").focus();
  }

  #render() {
    if (!this.#view) return;
    const [dialog, { document, index }] = [this.#dialog, this.#view];
    if (!this.#project.state.documents.includes(document)) return dialog.close();
    /** @param {string} selector */
    const part = (selector) => select(dialog, selector, HTMLElement);
    const { label, number } = document.pages[index];
    part("h2 span").textContent = pageName(label);
    part("h2 small").textContent = document.name;
    buttonIn(dialog, "previous").disabled = index === 0;
    buttonIn(dialog, "next").disabled = index === document.pages.length - 1;
    this.#sheet.show(this.#shown, this.#chosen);
    part(".listing").hidden = this.#chosen !== null;
    const verdicts = verdictsOn(this.#services.verdicts() ?? [], document).get(number) ?? [];
    part(".verdicts").replaceChildren(...verdicts.map(explanation));
    const rows = this.#saved.map(({ title, actions }, place) => {
      const onclick = () => this.#afterSaving(() => this.#choose(place));
      const lines = [create("span", {}, title), create("small", {}, actions.map(gist).join(" · "))];
      return create("li", {}, create("button", { type: "button", onclick }, ...lines));
    });
    part("ul").replaceChildren(...rows);
  }
}
