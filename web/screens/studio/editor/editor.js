/** One page's hotspots: drawing, moving, editing and deleting them. */

import { create, select } from "../../../ui/dom.js";
import { pageName } from "../../../strings/pages.js";
import { verdictsOn } from "../overview.js";
import { showBlob } from "../pictures.js";
import { buttonIn } from "../templates.js";
import { PROBLEMS } from "../wording.js";
import { HotspotForm } from "./form.js";
import { Sheet } from "./sheet.js";

/**
 * @import {Action, Document, Hotspot, Project, Rect, Unplaced, Verdict} from "../project.js"
 *
 * @typedef {object} Services
 * @property {import("./hotspots.js").Hotspots} hotspots
 * @property {import("../pictures.js").Pictures} pictures
 * @property {() => Verdict[] | null} verdicts
 * @property {(document: Document, index: number) => Promise<void>} tryOut
 * @property {(news: string) => void} tell
 *
 * @typedef {{document: Document, index: number, original: Hotspot[] | null}} View
 */

/** @param {Action} action */
function gist({ kind, href, text, label }) {
  return href ?? text ?? (label ? pageName(label) : `${kind[0].toUpperCase()}${kind.slice(1)}`);
}

/**
 * @param {Unplaced} hotspot
 * @param {() => void} onclick
 */
function row({ title, actions }, onclick) {
  const lines = [create("span", {}, title), create("small", {}, actions.map(gist).join(" · "))];
  return create("li", {}, create("button", { type: "button", onclick }, ...lines));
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
  #drawn = null;
  /** @type {Unplaced | undefined} the one that was set aside, if the form is giving it a place */
  #placing;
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
    this.#form = new HotspotForm(select(dialog, "form", HTMLFormElement), () => this.#keepDraft());
    this.#sheet = new Sheet(select(dialog, ".stage", HTMLElement), {
      drawn: (rect) => this.#afterSaving(() => this.#begin(rect)),
      moved: (place, rect, byKey) => this.#move(place, rect, byKey),
      chosen: (place) =>
        place === this.#chosen ? this.#form.focus() : this.#afterSaving(() => this.#choose(place)),
      deleted: (place) => this.#afterSaving(() => this.#delete(place)),
    });
    this.#listen();
    project.addEventListener("change", () => this.#render());
  }

  /**
   * @param {Document} document
   * @param {number} index
   */
  open(document, index) {
    if (!this.#dialog.open) this.#dialog.showModal();
    if (this.#project.draft) this.#afterSaving(() => this.#turnTo(document, index));
    else this.#turnTo(document, index);
  }

  /** Save what was being typed when the page was last left, as leaving the form does. */
  recover() {
    const { draft, state } = this.#project;
    const document = state.documents.find(({ id }) => id === draft?.document);
    if (!draft || !document) return;
    const view = this.#lay(document, draft.index);
    this.#command(async () => {
      const typed = await this.#services.hotspots.readDraft(draft);
      view.original = await this.#services.hotspots.original(document, draft.index);
      const place = Math.min(draft.place, this.#saved.length);
      this.#choose(place, place < this.#saved.length ? null : typed, typed);
      await this.#leave(view);
      const page = pageName(document.pages[draft.index].label);
      this.#services.tell(`The hotspot that you were typing is saved: ${document.name}, ${page}.`);
    });
  }

  /**
   * @param {Document} document
   * @param {number} index
   */
  #turnTo(document, index) {
    if (this.#view?.document === document && this.#view.index === index) return;
    const view = this.#lay(document, index);
    this.#command(async () => {
      view.original = await this.#services.hotspots.original(document, index);
      this.#render();
    });
  }

  /**
   * @param {Document} document
   * @param {number} index
   */
  #lay(document, index) {
    /** @type {View} */
    const view = (this.#view = { document, index, original: null });
    this.#sheet.lay(document.pages[index].size);
    showBlob(this.#sheet.image, null);
    this.#choose(null);
    this.#showPicture(view).catch((error) => this.#complain(error.message));
    return view;
  }

  /** @param {View} view whose thumbnail shows until its large picture is drawn */
  async #showPicture(view) {
    for (const size of /** @type {const} */ (["thumbnail", "large"])) {
      const picture = await this.#services.pictures[size](view.document, view.index);
      if (view !== this.#view) return;
      showBlob(this.#sheet.image, picture);
    }
  }

  /** @param {"undo" | "redo"} way what was typed is saved first, so Redo can bring it back */
  step(way) {
    this.#afterSaving(() => {
      const wasDrawn = Boolean(this.#drawn);
      this.#choose(null);
      const step = wasDrawn && way === "undo" ? undefined : this.#project.step(way);
      if (step) this.#services.tell(`${way === "undo" ? "Undone" : "Redone"}: ${step.name}.`);
      if (step?.place && this.#dialog.open) this.#turnTo(...step.place);
    });
  }

  get #saved() {
    return this.#view?.document.edits[this.#view.index] ?? this.#view?.original ?? [];
  }

  get #shown() {
    return this.#drawn ? [...this.#saved, this.#drawn] : this.#saved;
  }

  #listen() {
    const dialog = this.#dialog;
    /** @param {number} by */
    const turn = (by) =>
      this.#afterSaving(({ document, index }) => this.#turnTo(document, index + by));
    const leaveForm = () => {
      const place = Number(this.#chosen);
      this.#discard();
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
    // A second Escape closes the dialog whatever the page says.
    dialog.onclose = () => this.#command((view) => dialog.open || this.#leave(view));
  }

  /** @param {View} view in the closed dialog, which opens if what was typed holds a mistake */
  async #leave(view) {
    try {
      await this.#saveDraft(view);
    } catch (error) {
      if (!this.#dialog.open) this.#dialog.showModal();
      throw error;
    }
    this.#choose(null);
    if (!this.#dialog.open) this.#view = null;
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
      await this.#saveDraft(view);
      await work(view);
    });
  }

  /** @param {string} message */
  #complain(message) {
    select(this.#dialog, ".mistake", HTMLElement).textContent = message;
  }

  get #typed() {
    return { ...this.#shown[Number(this.#chosen)], ...this.#form.read(), untitled: false };
  }

  #keepDraft() {
    if (!this.#view || this.#chosen === null) return;
    const { document, index } = this.#view;
    const where = { document: document.id, index, place: this.#chosen };
    this.#services.hotspots.keepDraft(where, this.#typed);
  }

  /** Close the form. Only Cancel and Delete get here with something typed and not saved. */
  #discard() {
    if (this.#project.draft) this.#project.keepDraft(null);
    this.#choose(null);
  }

  /** @param {View} view */
  async #saveDraft(view) {
    if (this.#project.draft && this.#chosen !== null) await this.#save(view);
  }

  /**
   * @param {View} view
   * @returns {Promise<void>}
   */
  async #save(view) {
    const [place, typed, { draft }] = [Number(this.#chosen), this.#typed, this.#project];
    const { document, index } = view;
    const { title, actions } = await this.#services.hotspots.checked(document, index, typed);
    if (this.#chosen !== place) return;
    // More may have been typed in the meantime, and it may have been moved.
    if (this.#project.draft !== draft) return this.#save(view);
    const hotspots = this.#saved.slice();
    hotspots[place] = { ...this.#shown[place], title, untitled: !typed.title.trim(), actions };
    this.#drawn = null;
    this.#store(hotspots, { placed: this.#placing });
    this.#project.keepDraft(null);
  }

  /**
   * @param {Hotspot[]} hotspots
   * @param {{series?: string, placed?: Unplaced}} [options] steps in a row of the same series are
   *   undone together
   */
  #store(hotspots, { series, placed } = {}) {
    const { document, index, original } = /** @type {View} */ (this.#view);
    if (!original && !document.edits[index]) throw new Error("Open this page again to edit it.");
    if (JSON.stringify(hotspots) === JSON.stringify(this.#saved)) return;
    const change = { before: this.#saved, after: hotspots, placed };
    this.#project.setHotspots(document, index, change, series);
  }

  /**
   * @param {Rect} rect
   * @param {Unplaced} [unplaced] to fill the form with
   */
  #begin(rect, unplaced) {
    this.#choose(this.#saved.length, { rect, title: "", actions: [{ kind: "link" }], ...unplaced });
    this.#placing = unplaced;
    // Then any way out of the form but Cancel saves it, as if it had been typed.
    if (unplaced) this.#keepDraft();
  }

  /**
   * @param {number | null} place
   * @param {Hotspot | null} [drawn]
   * @param {Hotspot} [typed] to fill the form with, in place of the hotspot
   */
  #choose(place, drawn = null, typed) {
    this.#drawn = drawn;
    this.#placing = undefined;
    const hotspot = place === null ? undefined : this.#shown[place];
    this.#chosen = hotspot ? place : null;
    if (hotspot && this.#view) {
      const { document } = this.#view;
      const media = (/** @type {string} */ src) => this.#services.hotspots.media(document, src);
      this.#form.open(typed ?? hotspot, { pages: document.pages, media });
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
    if (place === this.#saved.length) this.#drawn = hotspot;
    else {
      const hotspots = this.#saved.map((each, i) => (i === place ? hotspot : each));
      this.#store(hotspots, byKey ? { series: `nudging ${place}` } : {});
    }
    if (this.#project.draft) this.#keepDraft();
    this.#render();
  }

  /** @param {number} place */
  #delete(place) {
    this.#discard();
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
    const rows = this.#saved.map((hotspot, place) =>
      row(hotspot, () => this.#afterSaving(() => this.#choose(place))),
    );
    part("ul").replaceChildren(...rows);
    const unplaced = (document.unplaced ?? []).map((hotspot) =>
      row(hotspot, () => this.#afterSaving(() => this.#begin(this.#sheet.freshRect(), hotspot))),
    );
    part("#unplaced + ul").replaceChildren(...unplaced);
    part("#unplaced").hidden = part("#unplaced + ul").hidden = !unplaced.length;
  }
}
