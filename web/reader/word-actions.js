/** What can be done with words: copy, hear and look up. Nothing leaves the device unasked. */

import { create } from "../ui/dom.js";
import { destination } from "../content/actions.js";
import { button } from "../ui/icons.js";
import { linkTo, withHost } from "../marks/links.js";
import { languageOf, speak, voiceFor, voices } from "./speech.js";

/** @import {Panel} from "./panel.js" */

/** Characters of a query; the search forms take no more. */
const LONGEST_QUERY = /^[^]{0,300}/u;

/**
 * @param {Panel} panel
 * @param {string} text
 */
export function copyButton(panel, text) {
  return button("Copy", "copy", async () => {
    try {
      await navigator.clipboard.writeText(text);
      panel.say("Copied.");
    } catch {
      panel.say("This browser refused to copy. Select the words on this card, and copy them.");
    }
  });
}

/**
 * @param {Panel} panel
 * @param {string} text
 * @param {AbortSignal} closing silences it
 */
export function speakButton(panel, text, closing) {
  voices();
  /** @type {AbortController?} */
  let speaking = null;
  let warned = false;
  closing.addEventListener("abort", () => speaking?.abort());
  // Not awaited, since a second press stops the speech.
  const element = button("Speak", "audio", () => void toggle());
  async function toggle() {
    if (speaking) return speaking.abort();
    const voice = voiceFor(text);
    if (voice && !voice.localService && !warned) {
      warned = true;
      return panel.say(
        "The only voice for these words is online. Tap Speak again to send them to your " +
          "browser’s speech service.",
      );
    }
    panel.say("");
    speaking = new AbortController();
    element.setAttribute("aria-pressed", "true");
    const said = await speak(text, voice, speaking.signal);
    speaking = null;
    element.setAttribute("aria-pressed", "false");
    if (!said) panel.say("This device has no voice for these words. Add one in its settings.");
  }
  element.setAttribute("aria-pressed", "false");
  return element;
}

/**
 * @param {string} text
 * @returns {HTMLElement} links that send it to a reference work, if they are tapped
 */
export function lookUpMenu(text) {
  const trimmed = text.replace(/^[\p{P}\s]+|[\p{P}\s]+$/gu, "") || text;
  const query = new URLSearchParams({ search: trimmed.match(LONGEST_QUERY)?.[0] ?? "" });
  const own = new Intl.Locale(navigator.language).language;
  const places = {
    // A dictionary in the reader's language explains foreign words too.
    Dictionary: `https://${own}.wiktionary.org/w/index.php?${query}`,
    Encyclopedia: `https://${languageOf(text)}.wikipedia.org/w/index.php?${query}`,
    "Search the web": `https://duckduckgo.com/?${String(query).replace("search=", "q=")}`,
  };
  const items = Object.entries(places).map(([name, href]) => {
    const address = /** @type {const} */ ({ kind: "link", href });
    return create("li", {}, withHost(linkTo(address, name), destination(address)));
  });
  return create("ul", { className: "menu" }, ...items);
}
