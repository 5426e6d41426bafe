/**
 * Starts and stops what plays as pages are turned: their models, their sounds and videos and, in
 * hands-free mode, their text as speech.
 *
 * A page is active from when it is first seen until it is out of view and other print has been
 * seen. So neither a gap in tracking nor a lowered phone stops it, or starts it again.
 */

import { canAutoplay } from "../../content/actions.js";
import { ModelLayer } from "../layers/models.js";
import { Narrator } from "./narrator.js";
import { unlockSpeech } from "./speech.js";
import { mediaTrack, speechTracks } from "./tracks.js";

/**
 * @import {MediaAction} from "../../content/action-kinds.js"
 * @typedef {{hotspot: Hotspot, action: MediaAction}} AutoplayAction a sound or video that starts
 *   when its page is found
 */

export class Playback {
  isHandsFree = false;
  /** @type {{page: Page, error: unknown}?} Why an active page's model could not be shown. */
  modelFailure = null;
  /** @type {Map<Page, AutoplayAction[]>} */
  #activePages = new Map();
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
    this.models = new ModelLayer(holder, () => scanner.redraw());
    scanner.addLayer(this.models);
    scanner.addEventListener("paragraph-lost", () => this.syncWithPages());
    scanner.addEventListener("paragraph-stop", () => {
      this.narrator.stop();
      this.models.release();
    });
  }

  /** Activate and deactivate pages, once the current frame has been drawn and its events sent. */
  syncWithPages() {
    queueMicrotask(() => {
      const { pages, scanner } = this.#reader;
      for (const page of this.#activePages.keys()) {
        const isInView = scanner.isInView(page.content) && !page.media.isReleased;
        if (!isInView && !pages.current.includes(page)) this.#deactivate(page);
      }
      for (const page of pages.current) if (!this.#activePages.has(page)) this.#activate(page);
      const hotspots = [...this.#activePages.keys()].flatMap(({ content }) => content.hotspots);
      const actions = hotspots.flatMap((hotspot) => hotspot.actions);
      this.models.usesPose = actions.some(({ kind }) => kind === "model");
    });
  }

  /**
   * Turn hands-free mode on or off. Call it during a tap, which allows the browser to speak.
   * @param {boolean} on
   */
  setHandsFree(on) {
    this.isHandsFree = on;
    if (!on) return this.narrator.stop();
    const queued = new Set(this.narrator.tracks.map(({ page }) => page));
    for (const page of this.#activePages.keys()) if (!queued.has(page)) this.#queueTracks(page);
    if (!this.narrator.tracks.length) unlockSpeech();
    this.narrator.play();
  }

  /**
   * Start the page's `"when": "found"` actions, except those that a listener cancels.
   * @param {Page} page
   */
  #activate(page) {
    /** @type {AutoplayAction[]} */
    const autoplays = [];
    this.#activePages.set(page, autoplays);
    for (const hotspot of page.content.hotspots.filter(({ when }) => when === "found")) {
      const actions = hotspot.actions.filter(canAutoplay);
      for (const action of /** @type {MediaAction[]} */ (actions)) {
        if (!this.#reader.dispatchAction(page, hotspot, action, "found")) continue;
        if (action.kind === "model") this.#showModel(page, hotspot, action);
        else autoplays.push({ hotspot, action });
      }
    }
    this.#queueTracks(page);
  }

  /** @type {(page: Page, hotspot: Hotspot, action: MediaAction) => void} */
  #showModel(page, hotspot, action) {
    this.models.show(page, hotspot, action).catch((error) => {
      if (this.#activePages.has(page)) this.modelFailure = { page, error };
      this.#onChange();
    });
  }

  /**
   * Queue a page's sounds and videos. In hands-free mode its text follows, unless it has a sound.
   * @param {Page} page
   */
  #queueTracks(page) {
    const autoplays = this.#activePages.get(page) ?? [];
    const isReadAloud =
      this.isHandsFree && !autoplays.some(({ action }) => action.kind === "audio");
    const tracks = autoplays.map(({ hotspot, action }) => mediaTrack(page, hotspot, action));
    this.narrator.add(isReadAloud ? [...tracks, ...speechTracks(page)] : tracks);
  }

  /** @param {Page} page */
  #deactivate(page) {
    this.#activePages.delete(page);
    if (this.modelFailure?.page === page) this.modelFailure = null;
    this.narrator.remove((track) => track.page === page);
    this.models.remove((entry) => entry.page === page);
  }
}
