/** In the worker: a search server's API. Nothing that it sends is trusted to be small or right. */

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

const HINTS = {
  down: "The search server cannot be reached. Check your connection, or try again later.",
  slow: "The search server is too slow to answer. Try again in a moment.",
  busy: "The search server is busy. Try again in a moment.",
  refused: "The search server refuses this site. Tell the site’s publisher.",
  wrong: "The search server’s answer cannot be used. Tell the site’s publisher.",
};

/** Its message is a hint for the reader, in our words and never the server's. */
export class Trouble extends Error {
  /**
   * @param {keyof typeof HINTS} kind
   * @param {number} [waitMs] what the server asked for
   */
  constructor(kind, waitMs = 0) {
    super(HINTS[kind]);
    this.waitMs = waitMs;
  }
}

/** @param {Response} response one that is not OK */
function refusal({ status, headers }) {
  if (status === 429 || status === 503) {
    return new Trouble("busy", 1000 * (Number(headers.get("Retry-After")) || 0));
  }
  if (status === 401 || status === 403) return new Trouble("refused");
  return new Trouble(status === 502 || status === 504 ? "down" : "wrong");
}

/**
 * @param {string} url
 * @param {number} most bytes
 * @param {{body?: string, wholeMs?: number}} [options]
 * @returns {Promise<Blob>}
 */
async function download(url, most, { body, wholeMs } = {}) {
  const life = new AbortController();
  const giveUp = () => life.abort(new Trouble("slow"));
  let silence = setTimeout(giveUp, SILENCE_MS);
  const whole = wholeMs && setTimeout(giveUp, wholeMs);
  try {
    // A body of plain text needs no preflight. A redirect would take the points elsewhere.
    const response = await fetch(url, {
      ...(body && { method: "POST", body }),
      signal: life.signal,
      credentials: "omit",
      redirect: "error",
    });
    if (!response.ok || !response.body) throw refusal(response);
    const reader = response.body.getReader();
    const chunks = [];
    for (let bytes = 0; ; ) {
      clearTimeout(silence);
      silence = setTimeout(giveUp, SILENCE_MS);
      const { done, value } = await reader.read();
      if (done) return new Blob(chunks);
      bytes += value.length;
      if (bytes > most) throw new Trouble("wrong");
      chunks.push(value);
    }
  } catch (error) {
    const trouble = life.signal.reason ?? error;
    life.abort();
    throw trouble instanceof Trouble ? trouble : new Trouble("down");
  } finally {
    clearTimeout(silence);
    clearTimeout(whole);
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
    if (!hasLists || !answer.excerpts.every(isExcerpt)) throw new Trouble("wrong");
    return answer;
  }

  /** @param {Excerpt} excerpt */
  excerpt({ edition, pages }) {
    const url = `${this.#address}excerpts/${edition}/${pages.join()}`;
    return download(url, MAX_EXCERPT_BYTES, { wholeMs: WHOLE_MS });
  }

  /** @param {string} name */
  media(name) {
    return download(`${this.#address}media/${encodeURIComponent(name)}`, MAX_MEDIA_BYTES);
  }
}
