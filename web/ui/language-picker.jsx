/** The reader's choice among the site's languages. It is remembered, and reloads the page. */

import { chooseLanguage, siteLanguages, pickLanguage } from "../storage/language.js";
import { t } from "../strings/translate.js";

/**
 * Each language is named in itself, so that a reader who is lost in another can find it.
 * @param {string} tag
 */
function ownName(tag) {
  const name = new Intl.DisplayNames([tag], { type: "language" }).of(tag) ?? tag;
  return name.replace(/^./u, (first) => first.toLocaleUpperCase(tag));
}

export function LanguagePicker() {
  const offer = siteLanguages();
  if (!offer) return null;
  /** @param {{currentTarget: HTMLSelectElement}} event */
  function onChange({ currentTarget }) {
    pickLanguage(currentTarget.value);
    location.reload();
  }
  const { tag: current } = chooseLanguage(offer);
  return (
    <select class="language-picker" aria-label={t("common.language")} onChange={onChange}>
      {offer.map((tag) => (
        <option value={tag} lang={tag} selected={tag === current}>
          {ownName(tag)}
        </option>
      ))}
    </select>
  );
}
