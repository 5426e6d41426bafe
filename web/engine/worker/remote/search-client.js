/** In the worker: a search server's API. Nothing that it sends is trusted to be small or right. */

import { AwakeTimer } from "../../../awake-timer.js";
import { FetchError, guardedFetch } from "../../../packs/guarded-fetch.js";
import { Problem } from "../../../problem.js";
import { REASONS } from "../reasons.js";

/**
 * @typedef {{edition: string, pages: number[], partial: boolean}} Excerpt
 * @typedef {{excerpts: Excerpt[], editions: string[]}} SearchResponse
 */

/** A server that is silent for this long is given up on. */
const STALL_TIMEOUT_MS = 5000;
/** For an answer or an excerpt in all, which a server could otherwise drip out for ever. */
const TOTAL_TIMEOUT_MS = 20_000;
const MAX_RESPONSE_BYTES = 256 << 10;
const MAX_EXCERPT_BYTES = 16 << 20;
/** What a pack allows a media file. */
const MAX_MEDIA_BYTES = 256 << 20;
const MAX_EXCERPT_PAGES = 64;
const EDITION_PATTERN = /^[0-9a-f]{8,64}$/;

const REASON_KEYS = /** @type {const} */ ({
  down: "hint.serverDown",
  slow: "hint.serverSlow",
  busy: "hint.serverBusy",
  refused: "hint.serverRefuses",
  wrong: "hint.serverWrong",
});

/** It has a hint for the reader, in our words and never the server's. */
export class SearchError extends Error {
  /**
   * @param {keyof typeof REASON_KEYS} kind
   * @param {number} [waitMs] what the server asked for
   */
  constructor(kind, waitMs = 0) {
    super(REASONS[REASON_KEYS[kind]]);
    this.hint = REASON_KEYS[kind];
    this.waitMs = waitMs;
  }
}

/** @param {Response} response one that is not OK, or too long */
function errorForStatus({ status, headers }) {
  if (status === 429 || status === 503) {
    return new SearchError("busy", 1000 * (Number(headers.get("Retry-After")) || 0));
  }
  if (status === 401 || status === 403) return new SearchError("refused");
  return new SearchError(status === 502 || status === 504 ? "down" : "wrong");
}

/**
 * @param {string} url
 * @param {number} maxBytes
 * @param {{body?: string, wholeMs?: number}} [options]
 * @returns {Promise<Blob>}
 */
async function download(url, maxBytes, { body, wholeMs = Infinity } = {}) {
  const timeout = new AbortController();
  const timer = new AwakeTimer(wholeMs, () => timeout.abort(new SearchError("slow")));
  // A body of plain text needs no preflight. A redirect would take the points elsewhere.
  const privacy = /** @type {const} */ ({ credentials: "omit", redirect: "error" });
  const limits = { maxBytes, stallTimeoutMs: STALL_TIMEOUT_MS, signal: timeout.signal };
  const options = { ...(body && { method: "POST", body }), ...privacy, ...limits };
  try {
    return await guardedFetch(url, options, (response) => response.blob());
  } catch (error) {
    if (!(error instanceof FetchError)) throw error;
    if (error.response) throw errorForStatus(error.response);
    throw new SearchError(error.code === "silent" ? "slow" : "down");
  } finally {
    timer.stop();
  }
}

/** @param {any} excerpt */
const isExcerpt = (excerpt) =>
  typeof excerpt?.edition === "string" &&
  EDITION_PATTERN.test(excerpt.edition) &&
  Array.isArray(excerpt.pages) &&
  excerpt.pages.length > 0 &&
  excerpt.pages.length <= MAX_EXCERPT_PAGES &&
  excerpt.pages.every(Number.isSafeInteger);

export class SearchClient {
  #baseUrl;

  /** @param {string} baseUrl absolute, and ending in a slash */
  constructor(baseUrl) {
    this.#baseUrl = baseUrl;
  }

  /**
   * @param {string} body from paragraph_py.browser.query
   * @returns {Promise<SearchResponse>}
   */
  async search(body) {
    const options = { body, wholeMs: TOTAL_TIMEOUT_MS };
    const blob = await download(`${this.#baseUrl}search`, MAX_RESPONSE_BYTES, options);
    const found = await new Response(blob).json().catch(() => null);
    const hasLists = Array.isArray(found?.editions) && Array.isArray(found.excerpts);
    if (!hasLists || !found.excerpts.every(isExcerpt)) throw new SearchError("wrong");
    return found;
  }

  /** @param {Excerpt} excerpt */
  fetchExcerpt({ edition, pages }) {
    const url = `${this.#baseUrl}excerpts/${edition}/${pages.join()}`;
    return download(url, MAX_EXCERPT_BYTES, { wholeMs: TOTAL_TIMEOUT_MS });
  }

  /** @param {string} name */
  fetchMedia(name) {
    const url = `${this.#baseUrl}media/${encodeURIComponent(name)}`;
    return download(url, MAX_MEDIA_BYTES).catch((error) => {
      throw new Problem("download", error.message);
    });
  }
}
