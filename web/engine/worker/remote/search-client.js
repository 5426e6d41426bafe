/** In the worker: a search server's API. Nothing that it sends is trusted to be small or right. */

import { AwakeTimer } from "../../../awake-timer.js";
import { TransferError, transfer } from "../../../packs/guarded-fetch.js";
import { Problem } from "../../../problem.js";
import { REASONS } from "../reasons.js";

/**
 * @typedef {{edition: string, pages: number[], partial: boolean}} Excerpt
 * @typedef {{excerpts: Excerpt[], editions: string[]}} Answer
 */

/** A server that is silent for this long is given up on. */
const SILENCE_MS = 5000;
/** For an answer or an excerpt in all, which a server could otherwise drip out for ever. */
const WHOLE_MS = 20_000;
const MAX_ANSWER_BYTES = 256 << 10;
const MAX_EXCERPT_BYTES = 16 << 20;
/** What a pack allows a media file. */
const MAX_MEDIA_BYTES = 256 << 20;
const MAX_EXCERPT_PAGES = 64;
const EDITION = /^[0-9a-f]{8,64}$/;

const HINTS = /** @type {const} */ ({
  down: "hint.serverDown",
  slow: "hint.serverSlow",
  busy: "hint.serverBusy",
  refused: "hint.serverRefuses",
  wrong: "hint.serverWrong",
});

/** It has a hint for the reader, in our words and never the server's. */
export class SearchError extends Error {
  /**
   * @param {keyof typeof HINTS} kind
   * @param {number} [waitMs] what the server asked for
   */
  constructor(kind, waitMs = 0) {
    super(REASONS[HINTS[kind]]);
    this.hint = HINTS[kind];
    this.waitMs = waitMs;
  }
}

/** @param {Response} response one that is not OK, or too long */
function refusal({ status, headers }) {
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
  const late = new AbortController();
  const timer = new AwakeTimer(wholeMs, () => late.abort(new SearchError("slow")));
  // A body of plain text needs no preflight. A redirect would take the points elsewhere.
  const privacy = /** @type {const} */ ({ credentials: "omit", redirect: "error" });
  const limits = { maxBytes, silenceMs: SILENCE_MS, signal: late.signal };
  const options = { ...(body && { method: "POST", body }), ...privacy, ...limits };
  try {
    return await transfer(url, options, (response) => response.blob());
  } catch (error) {
    if (!(error instanceof TransferError)) throw error;
    if (error.response) throw refusal(error.response);
    throw new SearchError(error.code === "silent" ? "slow" : "down");
  } finally {
    timer.stop();
  }
}

/** @param {any} excerpt */
const isExcerpt = (excerpt) =>
  typeof excerpt?.edition === "string" &&
  EDITION.test(excerpt.edition) &&
  Array.isArray(excerpt.pages) &&
  excerpt.pages.length > 0 &&
  excerpt.pages.length <= MAX_EXCERPT_PAGES &&
  excerpt.pages.every(Number.isSafeInteger);

export class SearchClient {
  #address;

  /** @param {string} address absolute, and ending in a slash */
  constructor(address) {
    this.#address = address;
  }

  /**
   * @param {string} body from paragraph_py.browser.query
   * @returns {Promise<Answer>}
   */
  async search(body) {
    const options = { body, wholeMs: WHOLE_MS };
    const blob = await download(`${this.#address}search`, MAX_ANSWER_BYTES, options);
    const answer = await new Response(blob).json().catch(() => null);
    const hasLists = Array.isArray(answer?.editions) && Array.isArray(answer.excerpts);
    if (!hasLists || !answer.excerpts.every(isExcerpt)) throw new SearchError("wrong");
    return answer;
  }

  /** @param {Excerpt} excerpt */
  excerpt({ edition, pages }) {
    const url = `${this.#address}excerpts/${edition}/${pages.join()}`;
    return download(url, MAX_EXCERPT_BYTES, { wholeMs: WHOLE_MS });
  }

  /** @param {string} name */
  media(name) {
    const url = `${this.#address}media/${encodeURIComponent(name)}`;
    return download(url, MAX_MEDIA_BYTES).catch((error) => {
      throw new Problem("download", error.message);
    });
  }
}
