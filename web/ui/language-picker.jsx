/** The reader's choice of language. */

import { locale } from "../strings/translate.js";

export function LanguagePicker() {
  return (
    <select class="language-picker" aria-label="Language">
      <option value={locale()}>English</option>
    </select>
  );
}
