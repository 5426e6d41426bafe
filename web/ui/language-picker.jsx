/** The reader's choice among the site's languages. It is remembered, and reloads the page. */

import { chooseLanguage, pickLanguage, siteLanguages } from "../storage/language.js";
import { t } from "../strings/translate.js";

/**
 * Return a language's name in that language, so that a reader who is lost in another can find it.
 * @param {string} tag
 */
function nativeName(tag) {
  const name = new Intl.DisplayNames([tag], { type: "language" }).of(tag) ?? tag;
  return name.replace(/^./u, (first) => first.toLocaleUpperCase(tag));
}

export function LanguagePicker() {
  const tags = siteLanguages();
  if (!tags) return null;
  /** @param {{currentTarget: HTMLSelectElement}} event */
  function onChange({ currentTarget }) {
    pickLanguage(currentTarget.value);
    location.reload();
  }
  const { tag: current } = chooseLanguage(tags);
  return (
    <select class="language-picker" aria-label={t("common.language")} onChange={onChange}>
      {tags.map((tag) => (
        <option value={tag} lang={tag} selected={tag === current}>
          {nativeName(tag)}
        </option>
      ))}
    </select>
  );
}
