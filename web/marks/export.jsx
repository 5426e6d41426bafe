/** The dialog that exports marks as SVG, or into a copy of their PDF. Nothing is uploaded. */

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { DocumentWorker, InputError, PythonFile } from "../documents/client.js";
import { loadingText } from "../strings/pages.js";
import { rich, t } from "../strings/translate.js";
import { Button, FileButton, takeFocus } from "../ui/button.jsx";
import { Dialog } from "../ui/dialog.jsx";
import { Detail, Failure } from "../ui/failure.jsx";
import { marksFile } from "./format.js";
import { groupBy, markCountText } from "./names.js";
import { withAnchors } from "./placement.js";
import { newId } from "./store.js";

const PYTHON_MODULE = "paragraph_py.marks.worker_api";
/** A phone may take minutes to check and copy a scanned book. */
const PDF_TIMEOUT_MS = 300_000;

/**
 * Return a file's name without its folder, its suffix, or the "-marked" of an earlier export.
 * @param {string} name
 */
const fileStem = (name) => name.replace(/^.*\//, "").replace(/(-marked)?\.\w+$/, "");

/** @param {Mark[]} marks */
const marksFileBytes = async (marks) => new Uint8Array(await marksFile(marks).arrayBuffer());

/**
 * Downloads a file, and shows its link in case the browser requires a new tap.
 * @param {{file: File, count: number, leftOut?: number, cause?: string}} props `count` is the
 *   number of marks in it, and `cause` is Python's reason for those that were left out
 */
function Download({ file, count, leftOut = 0, cause = "" }) {
  const href = useMemo(() => URL.createObjectURL(file), [file]);
  const link = useRef(/** @type {HTMLAnchorElement?} */ (null));
  useLayoutEffect(() => {
    link.current?.click();
    return () => URL.revokeObjectURL(href);
  }, [href]);
  const download = (
    <a ref={link} href={href} download={file.name}>
      {file.name}
    </a>
  );
  return (
    <span>
      {rich("export.has", { file: download, marks: markCountText(count) })}{" "}
      {leftOut > 0 && t("export.leftOut", { marks: markCountText(leftOut) })}{" "}
      {cause && <Detail text={`(${cause})`} />}
    </span>
  );
}

/** @param {{message: StringKey, cause: string}} props */
function InputErrorMessage({ message, cause }) {
  return (
    <span>
      {t(message)} <Detail text={cause} />
    </span>
  );
}

/** @param {{onPassword(password: string): void}} props */
function PasswordField({ onPassword }) {
  const [password, setPassword] = useState("");
  return (
    <>
      <label>
        {t("export.password")}
        <input
          ref={takeFocus}
          type="password"
          autocomplete="off"
          onInput={(event) => setPassword(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && onPassword(password)}
        />
      </label>
      <Button onClick={() => onPassword(password)}>{t("export.unlock")}</Button>
    </>
  );
}

/**
 * The export buttons for one document's marks.
 * @param {{marks: Mark[], onSvg(): void, onPdf(file: File): void}} props
 */
function ExportButtons({ marks, onSvg, onPdf }) {
  const pages = new Set(marks.map((mark) => mark.page)).size;
  return (
    <section aria-label={marks[0].document}>
      {/* The file's name and not the title, since the reader has to pick that file. */}
      <strong dir="auto">{marks[0].document}</strong>
      <small>
        {t("export.marksOnPages", {
          marks: markCountText(marks.length),
          pages: t("common.pageCount", { count: pages }),
        })}
      </small>
      <Button onClick={onSvg}>{t("export.svg")}</Button>
      <FileButton accept=".pdf,application/pdf" onFiles={([file]) => onPdf(file)}>
        {t("export.pdf")}
      </FileButton>
    </section>
  );
}

/** @param {{marks: Mark[], onClose(): void}} props marks of any documents */
export function ExportDialog({ marks, onClose }) {
  const [outcome, showMessage] = useState(/** @type {ComponentChildren} */ (null));
  const [isBusy, setBusy] = useState(false);
  const worker = useMemo(() => new DocumentWorker(), []);
  useLayoutEffect(() => () => worker.close(), []);

  /**
   * Start the worker, run an export, and show its outcome or its error.
   * @param {() => Promise<ComponentChildren>} work
   */
  async function runExport(work) {
    setBusy(true);
    showMessage(t("export.working"));
    try {
      await worker.ready((progress) => progress.total && showMessage(loadingText(progress)));
      showMessage(t("export.working"));
      showMessage(await work());
    } catch (error) {
      if (error instanceof InputError) {
        showMessage(<InputErrorMessage message="export.refused" cause={error.message} />);
      } else {
        showMessage(
          <span>
            <Failure error={error} />
          </span>,
        );
      }
    }
    setBusy(false);
  }

  /** @param {Mark[]} documentMarks one document's */
  async function saveSvg(documentMarks) {
    const svg = await worker.run(`${PYTHON_MODULE}:svg`, [await marksFileBytes(documentMarks)]);
    const file = new File([svg], `${fileStem(documentMarks[0].document)}-marks.svg`, {
      type: "image/svg+xml",
    });
    return <Download file={file} count={documentMarks.length} />;
  }

  /**
   * Copy a PDF with the marks in it. Returns what to show: the download, or a question.
   * @param {Mark[]} documentMarks
   * @param {File} original
   * @param {{document: string, password: string}} [choices] the reader's answers to earlier
   *   questions
   * @returns {Promise<ComponentChildren>}
   */
  async function savePdf(documentMarks, original, choices = { document: "", password: "" }) {
    /** @param {Partial<typeof choices>} more */
    const retryWith = (more) =>
      runExport(() => savePdf(documentMarks, original, { ...choices, ...more }));
    try {
      const path = new PythonFile(newId(), original.name, () => original);
      const values = [
        await marksFileBytes(await withAnchors(documentMarks)),
        path,
        choices.document,
        choices.password,
      ];
      const [pdf, count, cause] = await worker.run(`${PYTHON_MODULE}:pdf`, values, PDF_TIMEOUT_MS);
      const name = `${fileStem(original.name)}-marked.pdf`;
      const file = new File([pdf], name, { type: "application/pdf" });
      return <Download {...{ file, count, cause }} leftOut={documentMarks.length - count} />;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // Drop the remedy after the semicolon, which names the command line's options.
      const cause = `${error.message.slice(0, error.message.lastIndexOf(";"))}.`;
      if (error.kind === "PasswordError") {
        return [
          <InputErrorMessage message="export.locked" cause={cause} />,
          <PasswordField onPassword={(password) => retryWith({ password })} />,
        ];
      }
      if (error.kind !== "UncertainError") throw error;
      const exportAnyway = () => retryWith({ document: documentMarks[0].document });
      return [
        <InputErrorMessage message="export.uncertain" cause={cause} />,
        <Button onClick={exportAnyway}>{t("export.anyway")}</Button>,
      ];
    }
  }

  return (
    <Dialog class="export" label={t("export.title")} onClose={onClose}>
      <h2>{t("export.title")}</h2>
      <p>{t(marks.length ? "export.about" : "export.empty")}</p>
      <fieldset disabled={isBusy}>
        {groupBy(marks, (mark) => mark.document).map((documentMarks) => (
          <ExportButtons
            marks={documentMarks}
            onSvg={() => runExport(() => saveSvg(documentMarks))}
            onPdf={(file) => runExport(() => savePdf(documentMarks, file))}
          />
        ))}
      </fieldset>
      <div class="outcome" role="status">
        {outcome}
      </div>
      <Button onClick={onClose}>{t("common.close")}</Button>
    </Dialog>
  );
}
