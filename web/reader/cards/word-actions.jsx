/**
 * Buttons that copy, speak and look up text. Nothing leaves the device without the reader's tap.
 */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Link } from "../../marks/link.jsx";
import { readerLanguage } from "../../storage/language.js";
import { primarySubtag } from "../../strings/languages.js";
import { t } from "../../strings/translate.js";
import { Button } from "../../ui/button.jsx";
import { Failure } from "../../ui/failure.jsx";
import { claimAudioFocus } from "../playback/sound.js";
import { chooseVoice, guessLanguage, listVoices, speak } from "../playback/speech.js";

/** @typedef {{reader: Reader, text: string}} Props */

/** The search forms take no more than 300 characters. */
const QUERY_PREFIX = /^[^]{0,300}/u;

/** @param {Props} props */
export function CopyButton({ reader, text }) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      reader.showNotice(t("reader.copied"));
    } catch {
      reader.showNotice(<Failure error={t("reader.notCopied")} />);
    }
  }
  return (
    <Button icon="copy" onClick={copy}>
      {t("reader.copy")}
    </Button>
  );
}

/**
 * Speaks text. If the voice is an online one, the first tap only warns of that.
 * @param {Props & {documentLanguage: string}} props
 */
export function SpeakButton({ reader, text, documentLanguage }) {
  const [speech, setSpeech] = useState(/** @type {AbortController?} */ (null));
  const hasWarned = useRef(false);
  useLayoutEffect(() => {
    listVoices();
    return () => speech?.abort();
  }, [speech]);
  function toggle() {
    if (speech) return setSpeech(null);
    const voice = chooseVoice(text, documentLanguage);
    if (!voice.localService && !hasWarned.current) {
      hasWarned.current = true;
      return reader.showNotice(t("reader.onlineVoice"));
    }
    const controller = new AbortController();
    claimAudioFocus(() => {
      controller.abort();
      setSpeech(null);
    });
    reader.showNotice(null);
    setSpeech(controller);
    speak(text, voice, controller.signal).then((wasSpoken) => {
      if (controller.signal.aborted) return;
      setSpeech(null);
      if (!wasSpoken) reader.showNotice(<Failure error={t("reader.noVoice")} />);
    });
  }
  return (
    <Button icon="audio" aria-pressed={Boolean(speech)} onClick={toggle}>
      {t("reader.speak")}
    </Button>
  );
}

/** @type {Record<string, string>} Wikimedia uses other codes for these languages. */
const WIKI_CODES = { cmn: "zh", fil: "tl", iw: "he", nb: "no" };

/** @param {string} tag */
const wikiCode = (tag) => WIKI_CODES[primarySubtag(tag)] ?? primarySubtag(tag);

/** @param {HTMLElement?} menu */
const focusFirstLink = (menu) => menu?.querySelector("a")?.focus();

/**
 * Links that look text up in a dictionary, an encyclopedia and a search engine.
 * @param {{text: string, documentLanguage: string}} props
 */
export function LookUpMenu({ text, documentLanguage }) {
  const trimmed = text.replace(/^[\p{P}\s]+|[\p{P}\s]+$/gu, "") || text;
  const query = new URLSearchParams({ search: trimmed.match(QUERY_PREFIX)?.[0] ?? "" });
  const readerWiki = wikiCode(readerLanguage());
  const textWiki = wikiCode(guessLanguage(text, documentLanguage));
  const links = {
    // A dictionary in the reader's language explains foreign words too.
    [t("reader.dictionary")]: `https://${readerWiki}.wiktionary.org/w/index.php?${query}`,
    [t("reader.encyclopedia")]: `https://${textWiki}.wikipedia.org/w/index.php?${query}`,
    [t("reader.searchWeb")]: `https://duckduckgo.com/?${String(query).replace("search=", "q=")}`,
  };
  return (
    <ul class="menu" ref={focusFirstLink}>
      {Object.entries(links).map(([label, href]) => (
        <li>
          <Link action={{ kind: "link", href }} label={label} />
        </li>
      ))}
    </ul>
  );
}
