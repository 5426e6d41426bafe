/**
 * The reasons for having no match that only JavaScript knows, such as a search server's failure.
 * Like Python's, each is an English `reason` for programs and a `phrase` that the page translates.
 */

/** A copy of the catalogue's English, because the worker does not download the catalogue. */
export const REASONS = {
  "hint.packNotSaved": "This page may be in “{title}”, which is not saved. Connect, and save it.",
  "hint.packLoading": "This page may be in “{title}”, which is still loading.",
  "hint.serverAsked": "Asking the search server…",
  "hint.serverLacks": "The search server does not have this page. Try another, or show more of it.",
  "hint.serverDown":
    "The search server cannot be reached. Check your connection, or try again later.",
  "hint.serverSlow": "The search server is too slow to answer. Try again in a moment.",
  "hint.serverBusy": "The search server is busy. Try again in a moment.",
  "hint.serverRefuses": "The search server refuses this site. Tell the site’s publisher.",
  "hint.serverWrong": "The search server’s answer cannot be used. Tell the site’s publisher.",
};

/** @typedef {keyof typeof REASONS} ReasonKey */

/**
 * Return a result with its reason replaced.
 * @param {Result} result
 * @param {ReasonKey} key
 * @param {string} [title] of the pack that the reason is about
 * @returns {Result}
 */
export function withReason(result, key, title = "") {
  const reason = REASONS[key].replace("{title}", () => title);
  return { ...result, reason, phrase: { key, values: { title } } };
}
