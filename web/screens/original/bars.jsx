/** The viewer's controls, above and below the page. */

import { useState } from "preact/hooks";
import { fileName, originalFile, PDF, readWholeFile } from "../../originals/documents.js";
import { ZOOM_STEP } from "../../originals/gestures.js";
import { pageUrl } from "../../packs/page-urls.js";
import { Problem } from "../../problem.js";
import { rethrowAsOffline } from "../../site.js";
import { pageName } from "../../strings/pages.js";
import { sizeText } from "../../strings/formatting.js";
import { t } from "../../strings/translate.js";
import { Button, IconButton, takeFocus } from "../../ui/button.jsx";
import { useCloseOnBack } from "../../ui/dialog.jsx";
import { Failure } from "../../ui/failure.jsx";
import { saveFile } from "../../ui/save-file.js";
import { leave } from "./history.js";

/**
 * @typedef {{run: import("../../originals/documents.js").Document, page: number}} Place
 * @typedef {(notice: ComponentChildren) => void} Say
 */

/** @param {Place} place */
const labelOf = ({ run, page }) => run.labels[page - run.first] ?? String(page);

/** @param {Place} place */
export const titleOf = (place) =>
  `${pageName(labelOf(place))} · ${place.run.title || place.run.name}`;

/** @type {(place: Place, say: Say) => Promise<void>} */
async function share(place, say) {
  const url = pageUrl(place);
  try {
    if (navigator.share) return await navigator.share({ title: titleOf(place), url });
    await navigator.clipboard.writeText(url);
    say(t("originals.copied"));
  } catch (error) {
    // Unless the reader has only closed the list of apps, the address is shown, to copy by hand.
    if (/** @type {Error} */ (error).name !== "AbortError") say(<bdi class="address">{url}</bdi>);
  }
}

/** @type {(place: Place, say: Say) => Promise<void>} */
async function download({ run, page }, say) {
  try {
    const file = originalFile(run, page);
    say(t("originals.downloading", { size: sizeText(file.size) }));
    const blob = await readWholeFile(file).catch((error) => rethrowAsOffline(error, "not-saved"));
    saveFile(blob, fileName(run, page));
    say(null);
  } catch (error) {
    say(<Failure error={Problem.from(error, "download")} />);
  }
}

/** @param {{place: Place?, say: Say, saving: HTMLElement}} props */
export function TopBar({ place, say, saving }) {
  const [isSavingShown, showSaving] = useState(false);
  useCloseOnBack(() => showSaving(false), isSavingShown);
  saving.hidden = !isSavingShown;
  const isPdf = place?.run.source.edition.originals.get(place.run.sha256)?.type === PDF;
  return (
    <>
      <IconButton label={t("common.close")} icon="close" onClick={leave} />
      <div class="names">
        <h1 dir="auto">{place ? place.run.title || place.run.name : t("originals.title")}</h1>
        <p aria-live="polite">{place && pageName(labelOf(place))}</p>
      </div>
      {place && (
        <>
          <IconButton label={t("originals.share")} icon="share" onClick={() => share(place, say)} />
          <IconButton
            label={t(isPdf ? "originals.downloadPdf" : "originals.downloadPicture")}
            icon="download"
            onClick={() => download(place, say)}
          />
        </>
      )}
      <IconButton
        label={t("originals.offline")}
        icon="offline"
        aria-controls={saving.id}
        aria-expanded={isSavingShown}
        onClick={() => showSaving(!isSavingShown)}
      />
    </>
  );
}

/** @param {{place: Place, go(page: number): void, zoom(growth: number): void}} props */
export function BottomBar({ place, go, zoom }) {
  const { run, page } = place;
  const last = run.first + run.digests.length - 1;
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  function onSubmit(event) {
    event.preventDefault();
    const field = /** @type {HTMLInputElement} */ (event.currentTarget.elements[0]);
    // A printed label comes before a place in the file.
    const typed = field.value.normalize("NFKC").trim().toLowerCase();
    const labelled = run.labels.findIndex((label) => label.toLowerCase() === typed);
    field.value = field.defaultValue;
    field.blur();
    if (labelled >= 0) go(run.first + labelled);
    else if (/^\d+$/.test(typed)) go(Number(typed));
  }
  /** @type {(label: StringKey, icon: IconName, step: number) => ComponentChildren} */
  const turner = (label, icon, step) => (
    // Not `disabled`, which would lose the keyboard's focus at the last page.
    <IconButton
      label={t(label)}
      icon={icon}
      aria-disabled={page + step < run.first || page + step > last}
      onClick={() => go(page + step)}
    />
  );
  return (
    <>
      <IconButton
        label={t("originals.zoomOut")}
        icon="zoomOut"
        onClick={() => zoom(1 / ZOOM_STEP)}
      />
      {turner("common.previousPage", "previous", -1)}
      <form onSubmit={onSubmit} dir="ltr">
        <input
          key={pageUrl(place)}
          defaultValue={labelOf(place)}
          aria-label={t("originals.goTo")}
          inputMode={run.labels.length ? "text" : "numeric"}
          enterKeyHint="go"
          autoComplete="off"
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
        <span>/ {labelOf({ run, page: last })}</span>
      </form>
      {turner("common.nextPage", "next", 1)}
      <IconButton label={t("originals.zoomIn")} icon="zoomIn" onClick={() => zoom(ZOOM_STEP)} />
    </>
  );
}

/** @param {{wasWrong: boolean, answer(password: string): void}} props */
export function PasswordForm({ wasWrong, answer }) {
  const [password, setPassword] = useState("");
  /** @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    answer(password);
  }
  return (
    <form class="password" onSubmit={onSubmit}>
      <p role="alert">{t(wasWrong ? "originals.wrongPassword" : "originals.needsPassword")}</p>
      <input
        ref={takeFocus}
        type="password"
        required
        aria-label={t("originals.password")}
        onInput={({ currentTarget }) => setPassword(currentTarget.value)}
      />
      <button>{t("originals.unlock")}</button>
    </form>
  );
}

/** @param {{children: ComponentChildren, dismiss(): void}} props */
export function Notice({ children, dismiss }) {
  return (
    <div class="notice">
      <p aria-live="polite">{children}</p>
      {children && <Button onClick={dismiss}>{t("originals.dismiss")}</Button>}
    </div>
  );
}
