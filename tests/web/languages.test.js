import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { REASONS } from "../../web/engine/worker/reasons.js";
import { guessLanguage } from "../../web/reader/playback/speech.js";
import { CATALOGUE } from "../../web/strings/catalogue.js";
import { pagesText, sizeText } from "../../web/strings/formatting.js";
import { directionOf, negotiateLanguage, withRegion } from "../../web/strings/languages.js";
import { loadingText } from "../../web/strings/pages.js";
import { joinSentences, rich, setLanguage, t } from "../../web/strings/translate.js";

const LANGUAGES = ["en", "es", "fr", "de", "pt", "ja", "zh", "ar"];
const rows = Object.entries(CATALOGUE);
const pluralForms = (wording) => (typeof wording === "string" ? { other: wording } : wording);
const placeholders = (text) => [...new Set(text.match(/\{.*?\}/g))].sort();
const useLanguage = (tag) =>
  setLanguage(tag, Object.fromEntries(rows.map(([key, row]) => [key, row[tag]])));

afterEach(() => useLanguage("en"));

test("every language has every key, with the same placeholders and valid plural forms", () => {
  for (const [key, row] of rows) {
    assert.deepEqual(Object.keys(row), LANGUAGES, key);
    const expected = placeholders(pluralForms(row.en).other);
    for (const [tag, wording] of Object.entries(row)) {
      const { pluralCategories } = new Intl.PluralRules(tag).resolvedOptions();
      assert.deepEqual(placeholders(pluralForms(wording).other), expected, `${key} in ${tag}`);
      for (const [form, text] of Object.entries(pluralForms(wording))) {
        const where = `${key} in ${tag}, ${form}`;
        assert.ok(text && text === text.trim(), where);
        assert.ok([...pluralCategories, "0"].includes(form), where);
        // The forms for one and two may spell the number out.
        const [inForm, all] = [placeholders(text), expected].map((names) =>
          names.filter((name) => name !== "{count}"),
        );
        assert.deepEqual(inForm, all, where);
      }
      // The caller gives a count only where English has one.
      const hasCount = typeof row.en !== "string" || expected.includes("{count}");
      assert.ok(typeof wording === "string" || hasCount, `${key} in ${tag}`);
    }
  }
});

test("the worker's English reasons match the catalogue", () => {
  for (const [key, reason] of Object.entries(REASONS)) assert.equal(reason, CATALOGUE[key].en);
});

test("plurals, numbers, sizes and lists are formatted for the language", () => {
  const pages = (count) => t("common.pageCount", { count });
  assert.deepEqual([1, 1200].map(pages), ["1 page", "1,200 pages"]);
  assert.equal(t("marks.count", { count: 0 }), "no marks");
  assert.deepEqual([999, 999_400, 2e9].map(sizeText), ["1\u00a0kB", "1.0\u00a0MB", "2.00\u00a0GB"]);
  useLanguage("de");
  assert.deepEqual([1, 1200].map(pages), ["1 Seite", "1.200 Seiten"]);
  assert.equal(sizeText(7_250_000), "7,3\u00a0MB");
  assert.equal(loadingText({ loaded: 1.5e6, total: 7e6 }), "1,5 von 7,0 MB geladen");
  assert.equal(pagesText(["2", "5", "2"]), "Seiten 2 und 5");
  useLanguage("ar");
  const nouns = [2, 3, 11].map((count) => pages(count).split(" ").at(-1));
  assert.deepEqual(nouns, ["صفحتان", "صفحات", "صفحة"]);
  useLanguage("ja");
  assert.equal(
    joinSentences(t("reader.copied"), "", t("reader.copied")),
    "コピーしました。".repeat(2),
  );
});

test("placeholder values are inserted literally, and isolated in right-to-left text", () => {
  assert.equal(t("reader.open", { host: "$& {host}" }), "Open $& {host}");
  const element = { type: "bdi" };
  assert.deepEqual(rich("marks.nowReads", { words: element }), ["Now reads: ", element, ""]);
  useLanguage("ar");
  assert.equal(t("reader.call", { number: "+44 20" }), "الاتصال بالرقم \u2068+44 20\u2069");
});

test("negotiation picks the closest offered language, or else the first", () => {
  const offered = ["fr", "en", "pt", "pt-PT", "zh", "zh-Hant", "cy-GB"];
  const cases = {
    "sv en-US fr": "en",
    "sv da": "fr",
    "pt-BR": "pt",
    "PT-pt": "pt-PT",
    "zh-Hant-HK": "zh-Hant",
    "zh-TW": "zh-Hant",
    "zh-CN": "zh",
    cy: "cy-GB",
    " en": "en",
    "!! en": "en",
  };
  for (const [preferred, tag] of Object.entries(cases)) {
    assert.equal(negotiateLanguage(preferred.split(" "), offered), tag, preferred);
  }
  assert.equal(withRegion("de", ["en-US", "de-CH"]), "de-CH");
  assert.equal(withRegion("de", ["en-US"]), "de");
  const directions = ["ar", "he", "fa", "pa-Arab", "pa", "ja", "qaa"].map(directionOf);
  assert.equal(directions.join(" "), "rtl rtl rtl rtl ltr ltr ltr");
});

test("text is taken to be in its document's language, unless its script differs", () => {
  Object.defineProperty(globalThis, "navigator", { value: { languages: ["en-GB"] } });
  const cases = [
    ["le vieux port", "fr-CA", "fr-CA"],
    ["le vieux port", "", "en"],
    ["1848", "de", "de"],
    ["東京", "ja", "ja"],
    ["東京", "", "zh"],
    ["PDF", "ja", "en"],
    ["الميناء القديم", "en-US", "ar"],
    ["துறைமுகம்", "ta", "ta"],
    ["words", "qaa", "qaa"],
  ];
  for (const [text, declared, tag] of cases) assert.equal(guessLanguage(text, declared), tag, text);
});
