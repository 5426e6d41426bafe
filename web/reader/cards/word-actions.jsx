/** What can be done with words: copy, hear and look up. Nothing leaves the device unasked. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Link } from "../../marks/link.jsx";
import { readerLanguage } from "../../storage/language.js";
import { primaryOf } from "../../strings/languages.js";
import { t } from "../../strings/translate.js";
import { Button } from "../../ui/button.jsx";
import { Failure } from "../../ui/failure.jsx";
import { takeOverSound } from "../playback/sound.js";
import { languageOf, speak, voiceFor, voices } from "../playback/speech.js";

/** @typedef {{reader: Reader, text: string}} Props */

/** Characters of a query; the search forms take no more. */
const LONGEST_QUERY = /^[^]{0,300}/u;

/** @param {Props} props */
export function CopyButton({ reader, text }) {
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      reader.say(t("reader.copied"));
    } catch {
      reader.say(<Failure error={t("reader.notCopied")} />);
    }
  }
  return (
    <Button icon="copy" onClick={copy}>
      {t("reader.copy")}
    </Button>
  );
}

/** @param {Props & {declared: string}} props `declared` is the document's language, or "" */
export function SpeakButton({ reader, text, declared }) {
  const [speech, setSpeech] = useState(/** @type {AbortController?} */ (null));
  const hasWarned = useRef(false);
  useLayoutEffect(() => {
    voices();
    return () => speech?.abort();
  }, [speech]);
  function toggle() {
    if (speech) return setSpeech(null);
    const voice = voiceFor(text, declared);
    if (!voice.localService && !hasWarned.current) {
      hasWarned.current = true;
      return reader.say(t("reader.onlineVoice"));
    }
    const own = new AbortController();
    takeOverSound(() => {
      own.abort();
      setSpeech(null);
    });
    reader.say(null);
    setSpeech(own);
    speak(text, voice, own.signal).then((wasSaid) => {
      if (own.signal.aborted) return;
      setSpeech(null);
      if (!wasSaid) reader.say(<Failure error={t("reader.noVoice")} />);
    });
  }
  return (
    <Button icon="audio" aria-pressed={Boolean(speech)} onClick={toggle}>
      {t("reader.speak")}
    </Button>
  );
}

/** @type {Record<string, string>} Wikimedia's sites for these languages go by other codes */
const WIKIS = { cmn: "zh", fil: "tl", iw: "he", nb: "no" };

/** @param {string} tag */
const wikiOf = (tag) => WIKIS[primaryOf(tag)] ?? primaryOf(tag);

/** @param {HTMLElement?} menu */
const focusFirstLink = (menu) => menu?.querySelector("a")?.focus();

/** @param {{text: string, declared: string}} props links that send it to a reference work, if they are tapped */
export function LookUpMenu({ text, declared }) {
  const trimmed = text.replace(/^[\p{P}\s]+|[\p{P}\s]+$/gu, "") || text;
  const query = new URLSearchParams({ search: trimmed.match(LONGEST_QUERY)?.[0] ?? "" });
  const own = wikiOf(readerLanguage());
  const places = {
    // A dictionary in the reader's language explains foreign words too.
    [t("reader.dictionary")]: `https://${own}.wiktionary.org/w/index.php?${query}`,
    [t("reader.encyclopedia")]:
      `https://${wikiOf(languageOf(text, declared))}.wikipedia.org/w/index.php?${query}`,
    [t("reader.searchWeb")]: `https://duckduckgo.com/?${String(query).replace("search=", "q=")}`,
  };
  return (
    <ul class="menu" ref={focusFirstLink}>
      {Object.entries(places).map(([label, href]) => (
        <li>
          <Link address={{ kind: "link", href }} label={label} />
        </li>
      ))}
    </ul>
  );
}
