/** The viewer's controls, above and below the page. */

import { useState } from "preact/hooks";
import { fileName, originalFile, PDF, readWholeFile } from "../../originals/documents.js";
import { ZOOM_STEP } from "../../originals/gestures.js";
import { pageUrl } from "../../packs/page-urls.js";
import { Problem } from "../../problem.js";
import { rethrowAsOffline } from "../../site.js";
import { sizeText } from "../../strings/formatting.js";
import { pageName } from "../../strings/pages.js";
import { t } from "../../strings/translate.js";
import { Button, IconButton, takeFocus } from "../../ui/button.jsx";
import { useCloseOnBack } from "../../ui/dialog.jsx";
import { Failure } from "../../ui/failure.jsx";
import { saveFile } from "../../ui/save-file.js";
import { leaveViewer } from "./history.js";

/**
 * @typedef {{run: import("../../originals/documents.js").Document, page: number}} PageLocation
 * @typedef {(notice: ComponentChildren) => void} ShowNotice
 */

/** @param {PageLocation} place */
const pageLabel = ({ run, page }) => run.labels[page - run.first] ?? String(page);

/** @param {PageLocation} current */
export const pageTitle = (current) =>
  `${pageName(pageLabel(current))} · ${current.run.title || current.run.name}`;

/** @type {(current: PageLocation, showNotice: ShowNotice) => Promise<void>} */
async function share(current, showNotice) {
  const url = pageUrl(current);
  try {
    if (navigator.share) return await navigator.share({ title: pageTitle(current), url });
    await navigator.clipboard.writeText(url);
    showNotice(t("originals.copied"));
  } catch (error) {
    // Unless the reader has only closed the list of apps, the address is shown, to copy by hand.
    if (/** @type {Error} */ (error).name !== "AbortError") {
      showNotice(<bdi class="address">{url}</bdi>);
    }
  }
}

/** @type {(current: PageLocation, showNotice: ShowNotice) => Promise<void>} */
async function download({ run, page }, showNotice) {
  try {
    const file = originalFile(run, page);
    showNotice(t("originals.downloading", { size: sizeText(file.size) }));
    const blob = await readWholeFile(file).catch((error) => rethrowAsOffline(error, "not-saved"));
    saveFile(blob, fileName(run, page));
    showNotice(null);
  } catch (error) {
    showNotice(<Failure error={Problem.from(error, "download")} />);
  }
}

/** @param {{current: PageLocation?, showNotice: ShowNotice, savingPanel: HTMLElement}} props */
export function TopBar({ current, showNotice, savingPanel }) {
  const [isSavingShown, setSavingShown] = useState(false);
  useCloseOnBack(() => setSavingShown(false), isSavingShown);
  savingPanel.hidden = !isSavingShown;
  const isPdf = current?.run.source.edition.originals.get(current.run.sha256)?.type === PDF;
  return (
    <>
      <IconButton label={t("common.close")} icon="close" onClick={leaveViewer} />
      <div class="names">
        <h1 dir="auto">{current ? current.run.title || current.run.name : t("originals.title")}</h1>
        <p aria-live="polite">{current && pageName(pageLabel(current))}</p>
      </div>
      {current && (
        <>
          <IconButton
            label={t("originals.share")}
            icon="share"
            onClick={() => share(current, showNotice)}
          />
          <IconButton
            label={t(isPdf ? "originals.downloadPdf" : "originals.downloadPicture")}
            icon="download"
            onClick={() => download(current, showNotice)}
          />
        </>
      )}
      <IconButton
        label={t("originals.offline")}
        icon="offline"
        aria-controls={savingPanel.id}
        aria-expanded={isSavingShown}
        onClick={() => setSavingShown(!isSavingShown)}
      />
    </>
  );
}

/**
 * @param {{current: PageLocation, goToPage(page: number): void, zoom(factor: number): void}} props
 */
export function BottomBar({ current, goToPage, zoom }) {
  const { run, page } = current;
  const last = run.first + run.digests.length - 1;
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  function onSubmit(event) {
    event.preventDefault();
    const field = /** @type {HTMLInputElement} */ (event.currentTarget.elements[0]);
    // A printed label takes precedence over a page's number in the file.
    const typed = field.value.normalize("NFKC").trim().toLowerCase();
    const labelled = run.labels.findIndex((label) => label.toLowerCase() === typed);
    field.value = field.defaultValue;
    field.blur();
    if (labelled >= 0) goToPage(run.first + labelled);
    else if (/^\d+$/.test(typed)) goToPage(Number(typed));
  }
  /** @type {(label: StringKey, icon: IconName, step: number) => ComponentChildren} */
  const pageButton = (label, icon, step) => (
    // Not `disabled`, which would lose the keyboard's focus at the last page.
    <IconButton
      label={t(label)}
      icon={icon}
      aria-disabled={page + step < run.first || page + step > last}
      onClick={() => goToPage(page + step)}
    />
  );
  return (
    <>
      <IconButton
        label={t("originals.zoomOut")}
        icon="zoomOut"
        onClick={() => zoom(1 / ZOOM_STEP)}
      />
      {pageButton("common.previousPage", "previous", -1)}
      <form onSubmit={onSubmit} dir="ltr">
        <input
          key={pageUrl(current)}
          defaultValue={pageLabel(current)}
          aria-label={t("originals.goTo")}
          inputMode={run.labels.length ? "text" : "numeric"}
          enterKeyHint="go"
          autoComplete="off"
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
        <span>/ {pageLabel({ run, page: last })}</span>
      </form>
      {pageButton("common.nextPage", "next", 1)}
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
