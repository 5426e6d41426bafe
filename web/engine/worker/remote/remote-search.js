/**
 * Decides when to send a picture's points to a search server, after the open packs have failed. The
 * server's candidates come back as an excerpt, which the engine verifies like any other pack.
 */

import { AwakeTimer } from "../../../awake-timer.js";
import { heartbeat } from "../../../worker/serve.js";
import { callWithPackBytes } from "../open-packs.js";
import { pyodide, pythonEngine, registry } from "../python.js";
import { withReason } from "../reasons.js";
import { ExcerptCache } from "./excerpts.js";
import { SearchClient, SearchError } from "./search-client.js";

/**
 * @import {ReasonKey} from "../reasons.js"
 *
 * paragraph_py.browser.remote.QueryBuilder, as JavaScript sees it.
 * @typedef {object} QueryBuilder
 * @property {(queryIndex: number) => string} video_query
 * @property {(queryIndex: number) => string} photo_query
 * @property {() => boolean} has_packs
 * @property {() => void} restart_search
 * @property {(file: Uint8Array) => void} check_excerpt
 */

/** Frames in a row without a match before the first query. They try the likely views locally. */
const LOCAL_MISSES_BEFORE_QUERY = 4;
/** Between a video's queries. It grows while they find nothing, since the next one seldom will. */
const FIRST_INTERVAL_MS = 300;
const INTERVAL_GROWTH = 1.2;
const MAX_MOVING_INTERVAL_MS = 1500;
/** For a phone that is lying still on a page that the server does not have. */
const MAX_STILL_INTERVAL_MS = 30_000;
/** The wait after a failed query, which doubles with each further failure. */
const FIRST_BACKOFF_MS = 1000;
const MAX_BACKOFF_MS = 15_000;
const MAX_RETRY_AFTER_MS = 60_000;
/** A photo's total wait for the server: well within the page's watchdog. */
const PHOTO_TIMEOUT_MS = 10_000;
/** A video's queries without a match, before the reader is told that the server lacks the page. */
const QUERIES_BEFORE_NOT_FOUND = 4;

export class RemoteSearch {
  /** @type {QueryBuilder} */
  #queries = pyodide.pyimport("paragraph_py.browser.remote").QueryBuilder(pythonEngine, registry);
  #client;
  #excerpts;
  /** The video's frames in a row without a match, and the queries sent for them. */
  #misses = 0;
  #queryCount = 0;
  #lastQueryMs = -Infinity;
  #isQuerying = false;
  #wasLegible = false;
  /**
   * Set from a failed query until one succeeds.
   * @type {{reason: ReasonKey, untilMs: number, backoffMs: number} | null}
   */
  #failure = null;
  /** The end of the server's Retry-After. A photo ignores the backoff, as someone is waiting. */
  #retryAfterMs = 0;

  /** @param {string} baseUrl */
  constructor(baseUrl) {
    this.#client = new SearchClient(baseUrl);
    this.#excerpts = new ExcerptCache(this.#client, (file) => this.#queries.check_excerpt(file));
  }

  /**
   * Search the current frame in the open packs, and query the server if that finds nothing.
   * @param {() => Promise<Result>} findLocally searches the open packs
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
   * No frame waits for the server: the query runs in the background, and a later frame uses its
   * excerpt.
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
    // A similar page counts: the server may have the exact version that the open packs lack.
    const isSimilar = result.similar.length > 0;
    const isLegible = isSimilar || Boolean(result.unknown);
    // Failed queries of a desk say nothing about the page that has now come into view.
    if (isLegible && !this.#wasLegible && this.#queryCount > QUERIES_BEFORE_NOT_FOUND) {
      this.#queryCount = 0;
    }
    this.#wasLegible = isLegible;
    if (this.#isQueryDue(result, isLegible)) {
      this.#lastQueryMs = performance.now();
      const body = await callWithPackBytes(() => this.#queries.video_query(this.#queryCount));
      this.#queryCount += 1;
      if (body) void this.#queryInBackground(body);
    }
    if (!isLegible || (isSimilar && this.#queryCount > QUERIES_BEFORE_NOT_FOUND)) return result;
    const progressReason =
      this.#queryCount > QUERIES_BEFORE_NOT_FOUND ? "hint.serverLacks" : "hint.serverAsked";
    return withReason(result, this.#failure?.reason ?? progressReason);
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
   * Whether to send a query for a video's frame that had no match.
   * @param {Result} result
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
   * Send a photo's queries one after another, until there is a match or the time is up.
   * @param {() => Promise<Result>} findLocally
   * @param {Promise<unknown>} photoDeadline
   */
  async #findInPhoto(findLocally, photoDeadline) {
    const startMs = performance.now();
    let hasTimedOut = false;
    let giveUp = () => {};
    /** @type {Promise<null>} */
    const timedOut = new Promise((resolve) => (giveUp = () => resolve(null)));
    void timedOut.then(() => (hasTimedOut = true));
    void photoDeadline.then(giveUp);
    let result = this.#queries.has_packs() ? await findLocally() : null;
    let remainingMs = PHOTO_TIMEOUT_MS;
    /** @type {ReasonKey | undefined} */
    let reason;
    for (let queryIndex = 0; !result?.matches.length && !reason && !hasTimedOut; queryIndex++) {
      heartbeat();
      const body = this.#queries.photo_query(queryIndex);
      if (!body) break;
      const sentMs = performance.now();
      const timer = new AwakeTimer(remainingMs, giveUp);
      const hasNewPages =
        sentMs > this.#retryAfterMs &&
        (await Promise.race([this.#query(body, () => !hasTimedOut), timedOut]));
      timer.stop();
      remainingMs -= performance.now() - sentMs;
      heartbeat();
      if (hasNewPages) result = await findLocally();
      reason = hasNewPages === null ? "hint.serverSlow" : this.#failure?.reason;
    }
    result ??= await findLocally();
    if (result.unknown) reason ??= "hint.serverLacks";
    if (reason && !result.matches.length) result = withReason(result, reason);
    return { ...result, ms: performance.now() - startMs };
  }

  /**
   * Send a query, and open its excerpts. A failure starts a backoff.
   * @param {string} body
   * @param {() => boolean} isStillNeeded
   * @returns {Promise<boolean>} whether any new pages were opened; it never rejects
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
      const { reason, waitMs } = error instanceof SearchError ? error : new SearchError("wrong");
      const doubledMs = this.#failure ? 2 * this.#failure.backoffMs : FIRST_BACKOFF_MS;
      const backoffMs = Math.min(doubledMs, MAX_BACKOFF_MS);
      this.#retryAfterMs = performance.now() + Math.min(waitMs, MAX_RETRY_AFTER_MS);
      const untilMs = Math.max(performance.now() + backoffMs, this.#retryAfterMs);
      this.#failure = { reason, untilMs, backoffMs };
      this.#queryCount = 0;
      return false;
    }
  }
}
