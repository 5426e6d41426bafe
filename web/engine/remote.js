/**
 * In the worker: when the packs here have failed, send a search server the picture's points.
 * Its candidates come back as a small pack, which the engine judges by the pixels like any other.
 */

import { Excerpts } from "./excerpts.js";
import { SearchClient, Trouble } from "./search-client.js";

/** @import {FindOptions, Result} from "./protocol.js" */

/**
 * paragraph_py.browser.remote.Asker, whose calls may have to wait for a pack's points.
 * @typedef {(kind: "live" | "still", turn: number) => Promise<string>} Ask
 * @typedef {import("./excerpts.js").Shelving & {ask: Ask, isEmpty(): boolean, pulse(): void}} Host
 */

/** Frames in a row without a page before the packs here have failed: they try the likely views. */
const LOCAL_FRAMES = 4;
/** Between a video's queries. It grows while they find nothing, since the next seldom will. */
const FIRST_PAUSE_MS = 300;
const PAUSE_GROWTH = 1.2;
const MOVING_PAUSE_MS = 1500;
/** A phone that lies on a page that the server lacks. */
const STILL_PAUSE_MS = 30_000;
/** After trouble, doubling while it lasts. */
const FIRST_BACKOFF_MS = 1000;
const LONGEST_BACKOFF_MS = 15_000;
const LONGEST_RETRY_AFTER_MS = 60_000;
/** A photo's wait for the server, in all: well within what the page allows a silent worker. */
const PHOTO_PATIENCE_MS = 10_000;
/** Fruitless queries of a video before the reader is told so. */
const HOPEFUL_TURNS = 4;

/** How the engine's reason begins when the picture is good enough. */
const UNKNOWN = "This page is not";
const ASKING = "Asking the search server…";
const NOT_FOUND = "The search server does not have this page. Try another, or show more of it.";

export class Remote {
  #host;
  #excerpts;
  /** Of the video: frames in a row without a page, and the queries that they have had. */
  #misses = 0;
  #turn = 0;
  #askedAtMs = -Infinity;
  #isAsking = false;
  #wasLegible = false;
  /** @type {{hint: string, untilMs: number, backoffMs: number} | null} until an answer comes */
  #trouble = null;
  /** Ends a photo's wait for the server. */
  hurry = () => {};

  /**
   * @param {string} address
   * @param {Host} host
   */
  constructor(address, host) {
    this.#host = host;
    this.client = new SearchClient(address);
    this.#excerpts = new Excerpts(this.client, host);
  }

  /**
   * @param {() => Promise<Result>} read searches the picture in the packs that are here
   * @param {FindOptions} options
   */
  async find(read, { live, pen, reset }) {
    if (pen) return read();
    if (reset) this.#misses = this.#turn = 0;
    if (reset || !live) await this.#excerpts.dropPartial();
    const result = await (live ? this.#findLive(read) : this.#findStill(read));
    if (result.matches.length) this.#excerpts.use(result.matches.map(({ pack }) => pack));
    return result;
  }

  /**
   * No frame waits for the server: a later one finds the excerpt on the shelf.
   * @param {() => Promise<Result>} read
   */
  async #findLive(read) {
    const result = await read();
    if (result.matches.length) {
      this.#misses = this.#turn = 0;
      return result;
    }
    this.#misses += 1;
    if (this.#misses === 1) await this.#excerpts.dropPartial();
    const isLegible = Boolean(result.reason?.startsWith(UNKNOWN));
    // Queries of a desk say nothing about the page that comes next.
    if (isLegible && !this.#wasLegible && this.#turn > HOPEFUL_TURNS) this.#turn = 0;
    this.#wasLegible = isLegible;
    if (this.#isDue(result, isLegible)) {
      this.#askedAtMs = performance.now();
      const body = await this.#host.ask("live", this.#turn++);
      if (body) {
        this.#isAsking = true;
        void this.#consult(body, () => this.#misses > 0).finally(() => {
          this.#isAsking = false;
          this.#askedAtMs = performance.now();
        });
      }
    }
    if (!isLegible) return result;
    const hint = this.#trouble?.hint ?? (this.#turn > HOPEFUL_TURNS ? NOT_FOUND : ASKING);
    return { ...result, reason: hint };
  }

  /**
   * @param {Result} result of a frame with no page
   * @param {boolean} isLegible
   */
  #isDue({ moving }, isLegible) {
    if (this.#isAsking || this.#isBackingOff()) return false;
    if (this.#misses < LOCAL_FRAMES && !this.#host.isEmpty()) return false;
    const longestMs = moving === false ? STILL_PAUSE_MS : MOVING_PAUSE_MS;
    const pauseMs = Math.min(FIRST_PAUSE_MS * PAUSE_GROWTH ** this.#turn, longestMs);
    return performance.now() - this.#askedAtMs > Math.max(pauseMs, isLegible ? 0 : MOVING_PAUSE_MS);
  }

  #isBackingOff() {
    return performance.now() < (this.#trouble?.untilMs ?? 0);
  }

  /** @param {() => Promise<Result>} read */
  async #findStill(read) {
    const startMs = performance.now();
    let isHurried = false;
    /** @type {Promise<null>} */
    const hurried = new Promise((resolve) => (this.hurry = () => resolve(null)));
    void hurried.then(() => (isHurried = true));
    let result = this.#host.isEmpty() ? null : await read();
    let patienceMs = PHOTO_PATIENCE_MS;
    let hint = "";
    for (let turn = 0; !result?.matches.length && !hint && !isHurried; turn++) {
      this.#host.pulse();
      const body = await this.#host.ask("still", turn);
      if (!body) break;
      const askedMs = performance.now();
      const timer = setTimeout(this.hurry, patienceMs);
      const isNew =
        !this.#isBackingOff() &&
        (await Promise.race([this.#consult(body, () => !isHurried), hurried]));
      clearTimeout(timer);
      patienceMs -= performance.now() - askedMs;
      this.#host.pulse();
      if (isNew) result = await read();
      hint = isNew === null ? new Trouble("slow").message : (this.#trouble?.hint ?? "");
    }
    result ??= await read();
    if (result.reason?.startsWith(UNKNOWN)) hint ||= NOT_FOUND;
    const reason = result.matches.length ? null : hint || result.reason;
    return { ...result, reason, ms: performance.now() - startMs };
  }

  /**
   * @param {string} body
   * @param {() => boolean} isWanted
   * @returns {Promise<boolean>} whether the shelf has new pages; it never rejects
   */
  async #consult(body, isWanted) {
    try {
      const isNew = await this.#excerpts.take(await this.client.search(body), isWanted);
      this.#trouble = null;
      return isNew;
    } catch (error) {
      const { message, waitMs } = error instanceof Trouble ? error : new Trouble("wrong");
      const doubledMs = this.#trouble ? 2 * this.#trouble.backoffMs : FIRST_BACKOFF_MS;
      const backoffMs = Math.min(doubledMs, LONGEST_BACKOFF_MS);
      const pauseMs = Math.max(backoffMs, Math.min(waitMs, LONGEST_RETRY_AFTER_MS));
      this.#trouble = { hint: message, untilMs: performance.now() + pauseMs, backoffMs };
      this.#turn = 0;
      return false;
    }
  }
}
