/** What can be done with words: copy, hear and look up. Nothing leaves the device unasked. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Link } from "../../marks/link.jsx";
import { readerLanguage } from "../../storage/language.js";
import { primarySubtag } from "../../strings/languages.js";
import { t } from "../../strings/translate.js";
import { Button } from "../../ui/button.jsx";
import { Failure } from "../../ui/failure.jsx";
import { claimAudioFocus } from "../playback/sound.js";
import { guessLanguage, speak, chooseVoice, listVoices } from "../playback/speech.js";

/** @typedef {{reader: Reader, text: string}} Props */

/** Characters of a query; the search forms take no more. */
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

/** @param {Props & {declared: string}} props `declared` is the document's language, or "" */
export function SpeakButton({ reader, text, declared: documentLanguage }) {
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
    const own = new AbortController();
    claimAudioFocus(() => {
      own.abort();
      setSpeech(null);
    });
    reader.showNotice(null);
    setSpeech(own);
    speak(text, voice, own.signal).then((wasSpoken) => {
      if (own.signal.aborted) return;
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

/** @type {Record<string, string>} Wikimedia's sites for these languages go by other codes */
const WIKI_CODES = { cmn: "zh", fil: "tl", iw: "he", nb: "no" };

/** @param {string} tag */
const wikiCode = (tag) => WIKI_CODES[primarySubtag(tag)] ?? primarySubtag(tag);

/** @param {HTMLElement?} menu */
const focusFirstLink = (menu) => menu?.querySelector("a")?.focus();

/** @param {{text: string, declared: string}} props links that send it to a reference work, if they are tapped */
export function LookUpMenu({ text, declared: documentLanguage }) {
  const trimmed = text.replace(/^[\p{P}\s]+|[\p{P}\s]+$/gu, "") || text;
  const query = new URLSearchParams({ search: trimmed.match(QUERY_PREFIX)?.[0] ?? "" });
  const own = wikiCode(readerLanguage());
  const links = {
    // A dictionary in the reader's language explains foreign words too.
    [t("reader.dictionary")]: `https://${own}.wiktionary.org/w/index.php?${query}`,
    [t("reader.encyclopedia")]:
      `https://${wikiCode(guessLanguage(text, documentLanguage))}.wikipedia.org/w/index.php?${query}`,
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
