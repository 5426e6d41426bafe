/**
 * In the worker: when the packs here have failed, send a search server the picture's points.
 * Its candidates come back as a small pack, which the engine judges by the pixels like any other.
 */

import { AwakeTimer } from "../../../awake-timer.js";
import { heartbeat } from "../../../worker/serve.js";
import { Excerpts } from "./excerpts.js";
import { withHint } from "../reasons.js";
import { withData } from "../open-packs.js";
import { engine, python, registry } from "../python.js";
import { SearchClient, SearchError } from "./search-client.js";

/**
 * @import {HintKey} from "../reasons.js"
 *
 * paragraph_py.browser.remote.QueryMaker, as JavaScript sees it.
 * @typedef {object} QueryMaker
 * @property {(turn: number) => string} live
 * @property {(turn: number) => string} still
 * @property {() => boolean} has_packs
 * @property {() => void} start_over
 * @property {(file: Uint8Array) => void} vet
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
const PHOTO_TIMEOUT_MS = 10_000;
/** Fruitless queries of a video before the reader is told so. */
const HOPEFUL_TURNS = 4;

export class Remote {
  /** @type {QueryMaker} */
  #queries = python.pyimport("paragraph_py.browser.remote").QueryMaker(engine, registry);
  #client;
  #excerpts;
  /** Of the video: frames in a row without a page, and the queries that they have had. */
  #misses = 0;
  #turn = 0;
  #askedAtMs = -Infinity;
  #isAsking = false;
  #wasLegible = false;
  /** @type {{hint: HintKey, untilMs: number, backoffMs: number} | null} until an answer comes */
  #trouble = null;
  /** The wait that the server asked for. A photo heeds only this: someone is waiting for it. */
  #barredUntilMs = 0;

  /** @param {string} address */
  constructor(address) {
    this.#client = new SearchClient(address);
    this.#excerpts = new Excerpts(this.#client, (file) => this.#queries.vet(file));
  }

  /**
   * @param {() => Promise<Result>} read searches the picture in the packs that are here
   * @param {FindOptions} options
   * @param {Promise<unknown>} hurried ends a photo's wait for the server
   */
  async find(read, { live, pen, reset }, hurried) {
    if (pen) return read();
    await this.#excerpts.settled;
    if (reset) this.#misses = this.#turn = 0;
    if (reset || !live) this.#excerpts.dropPartial();
    const result = await (live ? this.#findLive(read) : this.#findStill(read, hurried));
    if (result.matches.length) this.#excerpts.use(result.matches.map(({ pack }) => pack));
    return result;
  }

  /**
   * No frame waits for the server: a later one finds the excerpt open.
   * @param {() => Promise<Result>} read
   */
  async #findLive(read) {
    const result = await read();
    if (result.matches.length) {
      this.#misses = this.#turn = 0;
      return result;
    }
    this.#misses += 1;
    if (this.#misses === 1) this.#excerpts.dropPartial();
    // The server may have the very page, of which the packs here have only another version.
    const isSimilar = result.similar.length > 0;
    const isLegible = isSimilar || Boolean(result.unknown);
    // Queries of a desk say nothing about the page that comes next.
    if (isLegible && !this.#wasLegible && this.#turn > HOPEFUL_TURNS) this.#turn = 0;
    this.#wasLegible = isLegible;
    if (this.#isDue(result, isLegible)) {
      this.#askedAtMs = performance.now();
      const body = await withData(() => this.#queries.live(this.#turn));
      this.#turn += 1;
      if (body) void this.#askLive(body);
    }
    if (!isLegible || (isSimilar && this.#turn > HOPEFUL_TURNS)) return result;
    const usual = this.#turn > HOPEFUL_TURNS ? "hint.serverLacks" : "hint.serverAsked";
    return withHint(result, this.#trouble?.hint ?? usual);
  }

  /** @param {string} body */
  async #askLive(body) {
    this.#isAsking = true;
    const isNew = await this.#consult(body, () => this.#misses > 0);
    this.#isAsking = false;
    this.#askedAtMs = performance.now();
    if (isNew && this.#misses) this.#queries.start_over();
  }

  /**
   * @param {Result} result of a frame with no page
   * @param {boolean} isLegible
   */
  #isDue({ moving }, isLegible) {
    if (this.#isAsking || performance.now() < (this.#trouble?.untilMs ?? 0)) return false;
    if (this.#misses < LOCAL_FRAMES && this.#queries.has_packs()) return false;
    const longestMs = moving === false ? STILL_PAUSE_MS : MOVING_PAUSE_MS;
    const pauseMs = Math.min(FIRST_PAUSE_MS * PAUSE_GROWTH ** this.#turn, longestMs);
    return performance.now() - this.#askedAtMs > Math.max(pauseMs, isLegible ? 0 : MOVING_PAUSE_MS);
  }

  /**
   * @param {() => Promise<Result>} read
   * @param {Promise<unknown>} hurried
   */
  async #findStill(read, hurried) {
    const startMs = performance.now();
    let isLate = false;
    let giveUp = () => {};
    /** @type {Promise<null>} */
    const late = new Promise((resolve) => (giveUp = () => resolve(null)));
    void late.then(() => (isLate = true));
    void hurried.then(giveUp);
    let result = this.#queries.has_packs() ? await read() : null;
    let remainingMs = PHOTO_TIMEOUT_MS;
    /** @type {HintKey | undefined} */
    let hint;
    for (let turn = 0; !result?.matches.length && !hint && !isLate; turn++) {
      heartbeat();
      const body = this.#queries.still(turn);
      if (!body) break;
      const askedMs = performance.now();
      const timer = new AwakeTimer(remainingMs, giveUp);
      const isNew =
        askedMs > this.#barredUntilMs &&
        (await Promise.race([this.#consult(body, () => !isLate), late]));
      timer.stop();
      remainingMs -= performance.now() - askedMs;
      heartbeat();
      if (isNew) result = await read();
      hint = isNew === null ? "hint.serverSlow" : this.#trouble?.hint;
    }
    result ??= await read();
    if (result.unknown) hint ??= "hint.serverLacks";
    if (hint && !result.matches.length) result = withHint(result, hint);
    return { ...result, ms: performance.now() - startMs };
  }

  /**
   * @param {string} body
   * @param {() => boolean} isWanted
   * @returns {Promise<boolean>} whether new pages are open; it never rejects
   */
  async #consult(body, isWanted) {
    try {
      const isNew = await this.#excerpts.take(await this.#client.search(body), isWanted);
      this.#trouble = null;
      return isNew;
    } catch (error) {
      const { hint, waitMs } = error instanceof SearchError ? error : new SearchError("wrong");
      const doubledMs = this.#trouble ? 2 * this.#trouble.backoffMs : FIRST_BACKOFF_MS;
      const backoffMs = Math.min(doubledMs, LONGEST_BACKOFF_MS);
      this.#barredUntilMs = performance.now() + Math.min(waitMs, LONGEST_RETRY_AFTER_MS);
      const untilMs = Math.max(performance.now() + backoffMs, this.#barredUntilMs);
      this.#trouble = { hint, untilMs, backoffMs };
      this.#turn = 0;
      return false;
    }
  }
}
