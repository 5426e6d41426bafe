/**
 * In the worker: when the packs here have failed, send a search server the picture's points.
 * Its candidates come back as a small pack, which the engine judges by the pixels like any other.
 */

import { AwakeTimer } from "../../../awake-timer.js";
import { heartbeat } from "../../../worker/serve.js";
import { ExcerptCache } from "./excerpts.js";
import { withReason } from "../reasons.js";
import { callWithPackBytes } from "../open-packs.js";
import { pythonEngine, pyodide, registry } from "../python.js";
import { SearchClient, SearchError } from "./search-client.js";

/**
 * @import {ReasonKey} from "../reasons.js"
 *
 * paragraph_py.browser.remote.QueryMaker, as JavaScript sees it.
 * @typedef {object} QueryBuilder
 * @property {(queryIndex: number) => string} video_query
 * @property {(queryIndex: number) => string} photo_query
 * @property {() => boolean} has_packs
 * @property {() => void} restart_search
 * @property {(file: Uint8Array) => void} check_excerpt
 */

/** Frames in a row without a page before the packs here have failed: they try the likely views. */
const LOCAL_MISSES_BEFORE_QUERY = 4;
/** Between a video's queries. It grows while they find nothing, since the next seldom will. */
const FIRST_INTERVAL_MS = 300;
const INTERVAL_GROWTH = 1.2;
const MAX_MOVING_INTERVAL_MS = 1500;
/** A phone that lies on a page that the server lacks. */
const MAX_STILL_INTERVAL_MS = 30_000;
/** After trouble, doubling while it lasts. */
const FIRST_BACKOFF_MS = 1000;
const MAX_BACKOFF_MS = 15_000;
const MAX_RETRY_AFTER_MS = 60_000;
/** A photo's wait for the server, in all: well within what the page allows a silent worker. */
const PHOTO_TIMEOUT_MS = 10_000;
/** Fruitless queries of a video before the reader is told so. */
const QUERIES_BEFORE_NOT_FOUND = 4;

export class RemoteSearch {
  /** @type {QueryBuilder} */
  #queries = pyodide.pyimport("paragraph_py.browser.remote").QueryBuilder(pythonEngine, registry);
  #client;
  #excerpts;
  /** Of the video: frames in a row without a page, and the queries that they have had. */
  #misses = 0;
  #queryCount = 0;
  #lastQueryMs = -Infinity;
  #isQuerying = false;
  #wasLegible = false;
  /** @type {{hint: ReasonKey, untilMs: number, backoffMs: number} | null} until an answer comes */
  #failure = null;
  /** The wait that the server asked for. A photo heeds only this: someone is waiting for it. */
  #retryAfterMs = 0;

  /** @param {string} address */
  constructor(address) {
    this.#client = new SearchClient(address);
    this.#excerpts = new ExcerptCache(this.#client, (file) => this.#queries.check_excerpt(file));
  }

  /**
   * @param {() => Promise<Result>} findLocally searches the picture in the packs that are here
   * @param {FindOptions} options
   * @param {Promise<unknown>} photoDeadline ends a photo's wait for the server
   */
  async find(findLocally, { live, pen, reset }, photoDeadline) {
    if (pen) return findLocally();
    await this.#excerpts.opened;
    if (reset) this.#misses = this.#queryCount = 0;
    if (reset || !live) this.#excerpts.dropPartial();
    const result = await (live
      ? this.#findInVideo(findLocally)
      : this.#findInPhoto(findLocally, photoDeadline));
    if (result.matches.length) this.#excerpts.markUsed(result.matches.map(({ pack }) => pack));
    return result;
  }

  /**
   * No frame waits for the server: a later one finds the excerpt open.
   * @param {() => Promise<Result>} findLocally
   */
  async #findInVideo(findLocally) {
    const result = await findLocally();
    if (result.matches.length) {
      this.#misses = this.#queryCount = 0;
      return result;
    }
    this.#misses += 1;
    if (this.#misses === 1) this.#excerpts.dropPartial();
    // The server may have the very page, of which the packs here have only another version.
    const isSimilar = result.similar.length > 0;
    const isLegible = isSimilar || Boolean(result.unknown);
    // Queries of a desk say nothing about the page that comes next.
    if (isLegible && !this.#wasLegible && this.#queryCount > QUERIES_BEFORE_NOT_FOUND)
      this.#queryCount = 0;
    this.#wasLegible = isLegible;
    if (this.#isQueryDue(result, isLegible)) {
      this.#lastQueryMs = performance.now();
      const body = await callWithPackBytes(() => this.#queries.video_query(this.#queryCount));
      this.#queryCount += 1;
      if (body) void this.#queryInBackground(body);
    }
    if (!isLegible || (isSimilar && this.#queryCount > QUERIES_BEFORE_NOT_FOUND)) return result;
    const usual =
      this.#queryCount > QUERIES_BEFORE_NOT_FOUND ? "hint.serverLacks" : "hint.serverAsked";
    return withReason(result, this.#failure?.hint ?? usual);
  }

  /** @param {string} body */
  async #queryInBackground(body) {
    this.#isQuerying = true;
    const hasNewPages = await this.#query(body, () => this.#misses > 0);
    this.#isQuerying = false;
    this.#lastQueryMs = performance.now();
    if (hasNewPages && this.#misses) this.#queries.restart_search();
  }

  /**
   * @param {Result} result of a frame with no page
   * @param {boolean} isLegible
   */
  #isQueryDue({ moving }, isLegible) {
    if (this.#isQuerying || performance.now() < (this.#failure?.untilMs ?? 0)) return false;
    if (this.#misses < LOCAL_MISSES_BEFORE_QUERY && this.#queries.has_packs()) return false;
    const maxIntervalMs = moving === false ? MAX_STILL_INTERVAL_MS : MAX_MOVING_INTERVAL_MS;
    const intervalMs = Math.min(
      FIRST_INTERVAL_MS * INTERVAL_GROWTH ** this.#queryCount,
      maxIntervalMs,
    );
    return (
      performance.now() - this.#lastQueryMs >
      Math.max(intervalMs, isLegible ? 0 : MAX_MOVING_INTERVAL_MS)
    );
  }

  /**
   * @param {() => Promise<Result>} findLocally
   * @param {Promise<unknown>} photoDeadline
   */
  async #findInPhoto(findLocally, photoDeadline) {
    const startMs = performance.now();
    let isLate = false;
    let giveUp = () => {};
    /** @type {Promise<null>} */
    const late = new Promise((resolve) => (giveUp = () => resolve(null)));
    void late.then(() => (isLate = true));
    void photoDeadline.then(giveUp);
    let result = this.#queries.has_packs() ? await findLocally() : null;
    let remainingMs = PHOTO_TIMEOUT_MS;
    /** @type {ReasonKey | undefined} */
    let hint;
    for (let queryIndex = 0; !result?.matches.length && !hint && !isLate; queryIndex++) {
      heartbeat();
      const body = this.#queries.photo_query(queryIndex);
      if (!body) break;
      const askedMs = performance.now();
      const timer = new AwakeTimer(remainingMs, giveUp);
      const hasNewPages =
        askedMs > this.#retryAfterMs &&
        (await Promise.race([this.#query(body, () => !isLate), late]));
      timer.stop();
      remainingMs -= performance.now() - askedMs;
      heartbeat();
      if (hasNewPages) result = await findLocally();
      hint = hasNewPages === null ? "hint.serverSlow" : this.#failure?.hint;
    }
    result ??= await findLocally();
    if (result.unknown) hint ??= "hint.serverLacks";
    if (hint && !result.matches.length) result = withReason(result, hint);
    return { ...result, ms: performance.now() - startMs };
  }

  /**
   * @param {string} body
   * @param {() => boolean} isStillNeeded
   * @returns {Promise<boolean>} whether new pages are open; it never rejects
   */
  async #query(body, isStillNeeded) {
    try {
      const hasNewPages = await this.#excerpts.download(
        await this.#client.search(body),
        isStillNeeded,
      );
      this.#failure = null;
      return hasNewPages;
    } catch (error) {
      const { hint, waitMs } = error instanceof SearchError ? error : new SearchError("wrong");
      const doubledMs = this.#failure ? 2 * this.#failure.backoffMs : FIRST_BACKOFF_MS;
      const backoffMs = Math.min(doubledMs, MAX_BACKOFF_MS);
      this.#retryAfterMs = performance.now() + Math.min(waitMs, MAX_RETRY_AFTER_MS);
      const untilMs = Math.max(performance.now() + backoffMs, this.#retryAfterMs);
      this.#failure = { hint, untilMs, backoffMs };
      this.#queryCount = 0;
      return false;
    }
  }
}
