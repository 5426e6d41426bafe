/**
 * What happens as pages are turned to: their models stand up, and the narrator plays their sound
 * and video or, in hands-free mode, reads their words.
 *
 * A page is open from when it is first seen until it is out of view and other print has been seen.
 * So neither a flicker of tracking nor a lowered phone stops it, or starts it again.
 */

import { UNASKED } from "../../content/actions.js";
import { Models } from "../layers/models.js";
import { Narrator } from "./narrator.js";
import { mediaPart, spokenParts } from "./tracks.js";
import { unlockSpeech } from "./speech.js";

/**
 * @import {Media} from "../../content/actions.js"
 * @typedef {{hotspot: Hotspot, action: Media}} Cue a sound or video that starts with its page
 */

export class Playing {
  isHandsFree = false;
  /** @type {{page: Page, error: unknown}?} why an open page's model does not stand */
  failure = null;
  /** @type {Map<Page, Cue[]>} the open pages */
  #open = new Map();
  #reader;
  #onChange;

  /**
   * @param {Reader} reader
   * @param {HTMLElement} holder covers the picture
   * @param {() => void} onChange
   */
  constructor(reader, holder, onChange) {
    this.#reader = reader;
    this.#onChange = onChange;
    const { scanner } = reader;
    this.narrator = new Narrator(onChange);
    this.models = new Models(holder, () => scanner.redraw());
    scanner.addLayer(this.models);
    scanner.addEventListener("paragraph-lost", () => this.follow());
    scanner.addEventListener("paragraph-stop", () => {
      this.narrator.stop();
      this.models.release();
    });
  }

  /** Open and close pages. It waits until the frame has been drawn and announced. */
  follow() {
    queueMicrotask(() => {
      const { pages, scanner } = this.#reader;
      for (const page of this.#open.keys()) {
        const isInView = scanner.isInView(page.sheet) && !page.media.isReleased;
        if (!isInView && !pages.current.includes(page)) this.#close(page);
      }
      for (const page of pages.current) if (!this.#open.has(page)) this.#begin(page);
      const hotspots = [...this.#open.keys()].flatMap(({ sheet }) => sheet.hotspots);
      const actions = hotspots.flatMap((hotspot) => hotspot.actions);
      this.models.usesPose = actions.some(({ kind }) => kind === "model");
    });
  }

  /** @param {boolean} on during a tap, which lets a browser speak */
  setHandsFree(on) {
    this.isHandsFree = on;
    if (!on) return this.narrator.stop();
    const busy = new Set(this.narrator.parts.map(({ page }) => page));
    for (const page of this.#open.keys()) if (!busy.has(page)) this.#narrate(page);
    if (!this.narrator.parts.length) unlockSpeech();
    this.narrator.play();
  }

  /** @param {Page} page */
  #begin(page) {
    /** @type {Cue[]} */
    const cues = [];
    this.#open.set(page, cues);
    for (const hotspot of page.sheet.hotspots.filter(({ when }) => when === "found")) {
      const actions = hotspot.actions.filter(({ kind }) => UNASKED.includes(kind));
      for (const action of /** @type {Media[]} */ (actions)) {
        if (!this.#reader.allows(page, hotspot, action, "found")) continue;
        if (action.kind === "model") this.#stand(page, hotspot, action);
        else cues.push({ hotspot, action });
      }
    }
    this.#narrate(page);
  }

  /** @type {(page: Page, hotspot: Hotspot, action: Media) => void} */
  #stand(page, hotspot, action) {
    this.models.stand(page, hotspot, action).catch((error) => {
      if (this.#open.has(page)) this.failure = { page, error };
      this.#onChange();
    });
  }

  /** @param {Page} page one with a narration of its own is not read aloud as well */
  #narrate(page) {
    const cues = this.#open.get(page) ?? [];
    const isRead = this.isHandsFree && !cues.some(({ action }) => action.kind === "audio");
    const parts = cues.map(({ hotspot, action }) => mediaPart(page, hotspot, action));
    this.narrator.add(isRead ? [...parts, ...spokenParts(page)] : parts);
  }

  /** @param {Page} page */
  #close(page) {
    this.#open.delete(page);
    if (this.failure?.page === page) this.failure = null;
    this.narrator.drop((part) => part.page === page);
    this.models.remove((model) => model.page === page);
  }
}
