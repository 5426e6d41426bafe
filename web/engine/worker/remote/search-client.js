/**
 * The client of a search server's HTTP API. It limits the size and checks the shape of each
 * response.
 */

import { AwakeTimer } from "../../../awake-timer.js";
import { FetchError, guardedFetch } from "../../../packs/guarded-fetch.js";
import { Problem } from "../../../problem.js";
import { REASONS } from "../reasons.js";

/**
 * @typedef {{edition: string, pages: number[], partial: boolean}} Excerpt
 * @typedef {{excerpts: Excerpt[], editions: string[]}} SearchResponse
 */

/** A request fails if the server sends nothing for this long. */
const STALL_TIMEOUT_MS = 5000;
/** For a whole response or excerpt, which a server could otherwise send slowly for ever. */
const TOTAL_TIMEOUT_MS = 20_000;
const MAX_RESPONSE_BYTES = 256 << 10;
const MAX_EXCERPT_BYTES = 16 << 20;
/** The same as a pack's limit for a media file. */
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

/** A failed request. Its `reason` is one of ours, since the server's own words are not trusted. */
export class SearchError extends Error {
  /**
   * @param {keyof typeof REASON_KEYS} kind
   * @param {number} [waitMs] from the server's Retry-After
   */
  constructor(kind, waitMs = 0) {
    super(REASONS[REASON_KEYS[kind]]);
    this.reason = REASON_KEYS[kind];
    this.waitMs = waitMs;
  }
}

/** @param {Response} response one that is not OK, or is too long */
function errorForStatus({ status, headers }) {
  if (status === 429 || status === 503) {
    return new SearchError("busy", 1000 * (Number(headers.get("Retry-After")) || 0));
  }
  if (status === 401 || status === 403) return new SearchError("refused");
  return new SearchError(status === 502 || status === 504 ? "down" : "wrong");
}

/**
 * Make one request of the server, within limits of size and time. Rejects with a SearchError.
 *
 * @param {string} url
 * @param {number} maxBytes
 * @param {{body?: string, timeoutMs?: number}} [options]
 * @returns {Promise<Blob>}
 */
async function download(url, maxBytes, { body, timeoutMs = Infinity } = {}) {
  const timeout = new AbortController();
  const timer = new AwakeTimer(timeoutMs, () => timeout.abort(new SearchError("slow")));
  // A body of plain text needs no preflight. A redirect would take the points elsewhere.
  const privacy = /** @type {const} */ ({ credentials: "omit", redirect: "error" });
  const limits = { maxBytes, stallTimeoutMs: STALL_TIMEOUT_MS, signal: timeout.signal };
  const options = { ...(body && { method: "POST", body }), ...privacy, ...limits };
  try {
    return await guardedFetch(url, options, (response) => response.blob());
  } catch (error) {
    if (!(error instanceof FetchError)) throw error;
    if (error.response) throw errorForStatus(error.response);
    throw new SearchError(error.code === "stalled" ? "slow" : "down");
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
    const options = { body, timeoutMs: TOTAL_TIMEOUT_MS };
    const blob = await download(`${this.#baseUrl}search`, MAX_RESPONSE_BYTES, options);
    const found = await new Response(blob).json().catch(() => null);
    const hasLists = Array.isArray(found?.editions) && Array.isArray(found.excerpts);
    if (!hasLists || !found.excerpts.every(isExcerpt)) throw new SearchError("wrong");
    return found;
  }

  /** @param {Excerpt} excerpt */
  fetchExcerpt({ edition, pages }) {
    const url = `${this.#baseUrl}excerpts/${edition}/${pages.join()}`;
    return download(url, MAX_EXCERPT_BYTES, { timeoutMs: TOTAL_TIMEOUT_MS });
  }

  /** @param {string} name */
  fetchMedia(name) {
    const url = `${this.#baseUrl}media/${encodeURIComponent(name)}`;
    return download(url, MAX_MEDIA_BYTES).catch((error) => {
      throw new Problem("download", error.message);
    });
  }
}
