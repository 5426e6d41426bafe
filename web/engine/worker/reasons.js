/**
 * In the worker: why a picture has no page, where Python cannot know. Like Python's own reasons,
 * each is an English `reason` for programs, and a `phrase` that the page puts into its language.
 */

/** The same sentences as the catalogue's, which the worker does not download. */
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
 * @param {Result} result
 * @param {ReasonKey} key
 * @param {string} [title] of the pack that the hint is about
 * @returns {Result}
 */
export function withReason(result, key, title = "") {
  const reason = REASONS[key].replace("{title}", () => title);
  return { ...result, reason, phrase: { key, values: { title } } };
}
