/** Every page as a thumbnail, with `check`'s verdict on it. */

import { create, select } from "../../ui/dom.js";
import { pageName } from "../../strings/pages.js";
import { showBlob } from "./pictures.js";
import { buttonIn, stamp } from "./templates.js";
import { counted, outdatedText, pagesText, PROBLEMS, unplacedText } from "./wording.js";

/**
 * @import {Document, Project, Verdict} from "./project.js"
 * @typedef {{image: HTMLImageElement, verdict: HTMLElement, count: HTMLElement}} Tile
 * @typedef {{element: HTMLElement, tiles: Tile[], source: Document["source"]}} Section
 *
 * @typedef {object} Watcher
 * @property {(document: Document, index: number) => void} open
 * @property {(old: Document) => void} replace
 * @property {(document: Document, disclosed: boolean) => void} disclose
 */

/** Thumbnails are drawn this far ahead of the screen, and let go beyond it. */
const AHEAD = "600px";
/** A thumbnail's box is no taller than this many times its width, however long the page. */
const TALLEST = 1.6;

/** @typedef {[state: string, button: string] | null} Choice what holds now, and what changes it */

/**
 * @param {Document} document
 * @param {import("./project.js").State} state
 * @returns {Choice} for a PDF that needs a password
 */
function wordsChoice({ locked, disclosed, source }, { text }) {
  if (!locked || !source || !text) return null;
  return disclosed
    ? ["Its words and links are published, with no password.", "Keep them back"]
    : ["It needs a password, so its words and links are kept back.", "Publish them"];
}

/**
 * @param {Document} document
 * @returns {Choice} for pages that a new version has changed or dropped
 */
function earlierChoice({ earlier = [], keepsEarlier }) {
  if (!earlier.length) return null;
  const held = `The pack holds the earlier ${pagesText(earlier)}, without what was withdrawn.`;
  return keepsEarlier ? [held, "Drop them"] : [outdatedText(earlier), "Keep them scanning"];
}

/**
 * @param {Document} document
 * @returns {Choice} for hotspots that a new version has no place for
 */
function unplacedChoice({ unplaced = [] }) {
  if (!unplaced.length) return null;
  return [`${unplacedText(unplaced)} Choose a page to place them there.`, "Discard them"];
}

/**
 * @param {HTMLButtonElement} button in a line of its own
 * @param {Choice} choice
 * @param {boolean} disabled
 */
function showChoice(button, choice, disabled) {
  const line = /** @type {HTMLElement} */ (button.parentElement);
  line.hidden = !choice;
  select(line, "span", HTMLElement).textContent = choice?.[0] ?? "";
  Object.assign(button, { textContent: choice?.[1] ?? "", disabled });
}

/**
 * @param {Verdict[]} verdicts
 * @param {Document} document
 * @returns {Map<number, Verdict[]>} by the page's number
 */
export function verdictsOn(verdicts, document) {
  const byPage = new Map();
  for (const each of verdicts) {
    if (each.document !== document.name) continue;
    byPage.set(each.page, [...(byPage.get(each.page) ?? []), each]);
  }
  return byPage;
}

/**
 * @param {Document} document
 * @param {import("./project.js").State} state
 */
function remarks({ source, detail, warning, hasWords, reading }, state) {
  const sketched = "Its file is not here, so its pages are sketched. Add the file to see them.";
  const differs = `It keeps its ${detail} detail until it is indexed again.`;
  const old = "Until it is indexed again, it may hold words that its pages hide.";
  const ofIndexing = [detail !== state.detail && differs, hasWords && !reading && old];
  return [warning, !source && sketched, ...ofIndexing].filter(Boolean).join(" ");
}

export class Overview {
  #root;
  #project;
  #pictures;
  #watcher;
  /** @type {Map<Document, Section>} */
  #sections = new Map();
  /** @type {WeakMap<Element, () => Promise<Blob>>} */
  #drawers = new WeakMap();
  /** @type {Set<HTMLImageElement>} those near the screen that have no picture yet */
  #wanted = new Set();
  #drawing = false;
  #observer = new IntersectionObserver((entries) => this.#onSight(entries), { rootMargin: AHEAD });

  /**
   * @param {HTMLElement} root
   * @param {Project} project
   * @param {import("./pictures.js").Pictures} pictures
   * @param {Watcher} watcher
   */
  constructor(root, project, pictures, watcher) {
    this.#root = root;
    this.#project = project;
    this.#pictures = pictures;
    this.#watcher = watcher;
  }

  /** @param {Verdict[] | null} verdicts */
  show(verdicts) {
    const { state } = this.#project;
    for (const [document, { element, tiles, source }] of this.#sections) {
      if (state.documents.includes(document) && source === document.source) continue;
      element.remove();
      for (const { image } of tiles) this.#forget(image);
      this.#sections.delete(document);
    }
    state.documents.forEach((document, place) => {
      const section = this.#sections.get(document) ?? this.#make(document);
      const there = this.#root.children[place] ?? null;
      if (there !== section.element) this.#root.insertBefore(section.element, there);
      this.#update(section, document, verdicts && verdictsOn(verdicts, document));
    });
  }

  /** @param {Document} document */
  #make(document) {
    const element = stamp("document");
    buttonIn(element, "remove").onclick = () => this.#project.remove(document);
    buttonIn(element, "replace").onclick = () => this.#watcher.replace(document);
    buttonIn(element, "disclose").onclick = () =>
      this.#watcher.disclose(document, !document.disclosed);
    buttonIn(element, "earlier").onclick = () =>
      this.#project.keepEarlier(document, !document.keepsEarlier);
    buttonIn(element, "discard").onclick = () => this.#project.discardUnplaced(document);
    const list = select(element, "ol", HTMLElement);
    const tiles = document.pages.map(({ label, size }, index) => {
      const image = create("img", { alt: "" });
      image.style.aspectRatio = String(Math.max(size[0] / size[1], 1 / TALLEST));
      const [name, verdict, count] = ["label", "verdict", "count"].map((className) =>
        create("span", { className }),
      );
      name.textContent = pageName(label);
      const onclick = () => this.#watcher.open(document, index);
      const button = create("button", { type: "button", onclick }, image, name, verdict, count);
      list.append(create("li", {}, button));
      this.#drawers.set(image, () => this.#pictures.thumbnail(document, index));
      this.#observer.observe(image);
      return { image, verdict, count };
    });
    const section = { element, tiles, source: document.source };
    this.#sections.set(document, section);
    return section;
  }

  /**
   * @param {Section} section
   * @param {Document} document
   * @param {Map<number, Verdict[]> | null} verdicts
   */
  #update({ element, tiles }, document, verdicts) {
    const { name, pages, edits } = document;
    const { state } = this.#project;
    const said = remarks(document, state);
    const choices = Object.entries({
      disclose: wordsChoice(document, state),
      earlier: earlierChoice(document),
      discard: unplacedChoice(document),
    });
    const isWaiting = state.waiting.some(({ replaces }) => replaces === document.id);
    for (const [key, choice] of choices) showChoice(buttonIn(element, key), choice, isWaiting);
    const isPlain = !said && choices.every(([, choice]) => !choice);
    element.classList.toggle("single", pages.length === 1 && isPlain);
    Object.assign(select(element, "h2", HTMLElement), { textContent: name, title: name });
    select(element, "small", HTMLElement).textContent = counted(pages.length, "page");
    select(element, ".notice", HTMLElement).textContent = said;
    buttonIn(element, "remove").setAttribute("aria-label", `Remove ${name}`);
    buttonIn(element, "replace").setAttribute("aria-label", `Replace ${name}`);
    tiles.forEach(({ verdict, count }, index) => {
      const [fault] = verdicts?.get(pages[index].number) ?? [];
      const text = !verdicts ? "Checking…" : fault ? PROBLEMS[fault.problem] : "Scans well";
      const hotspots = edits[index]?.length ?? pages[index].hotspots;
      const hotspotsText = hotspots ? counted(hotspots, "hotspot") : "";
      if (count.textContent !== hotspotsText) count.textContent = hotspotsText;
      if (verdict.textContent === text) return;
      verdict.textContent = text;
      verdict.className = `verdict ${!verdicts ? "" : fault ? "poor" : "good"}`;
    });
  }

  /** @param {HTMLImageElement} image */
  #forget(image) {
    this.#observer.unobserve(image);
    this.#wanted.delete(image);
    showBlob(image, null);
  }

  /** @param {IntersectionObserverEntry[]} entries */
  #onSight(entries) {
    for (const { target, isIntersecting } of entries) {
      const image = /** @type {HTMLImageElement} */ (target);
      if (isIntersecting) this.#wanted.add(image);
      else if (!this.#wanted.delete(image)) showBlob(image, null);
    }
    void this.#draw();
  }

  /** One at a time, so that a page which has scrolled by is skipped, and other work gets a turn. */
  async #draw() {
    if (this.#drawing) return;
    this.#drawing = true;
    for (const image of this.#wanted) {
      const draw = /** @type {() => Promise<Blob>} */ (this.#drawers.get(image));
      // The worker may have ended for another file's fault. Without a picture, a tile still works.
      const blob = await draw()
        .catch(draw)
        .catch(() => null);
      if (this.#wanted.delete(image)) showBlob(image, blob);
    }
    this.#drawing = false;
  }
}
