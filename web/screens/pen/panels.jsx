/** The Pen screen's header, messages and tools. */

import { ColourPicker } from "../../marks/editor.jsx";
import { pageName } from "../../strings/pages.js";
import { rich, t } from "../../strings/translate.js";
import { Button, Icon, IconButton, takeFocus } from "../../ui/button.jsx";
import { useCloseOnBack } from "../../ui/dialog.jsx";
import { Failure } from "../../ui/failure.jsx";

export const INK_COLOURS = { blue: "#1d4ed8", black: "#111827", red: "#dc2626", green: "#15803d" };

/** @param {{page: {label: string, title: string}?, onExport(): unknown}} props */
export function Header({ page, onExport }) {
  return (
    <>
      <a class="icon" href="./" aria-label={t("common.home")}>
        <Icon name="previous" />
      </a>
      <div role="status">
        <h1>{page ? pageName(page.label) : t("pen.title")}</h1>
        <small dir="auto">{page?.title ?? t("pen.subtitle")}</small>
      </div>
      <Button onClick={onExport}>{t("common.export")}</Button>
    </>
  );
}

/** @param {{coarse: string[]?}} props documents that are too coarse, if they are to be named */
export function Welcome({ coarse }) {
  return (
    <div id="empty" tabIndex={0}>
      <h2>{t("pen.welcome")}</h2>
      <p>{t("pen.welcomeDetail")}</p>
      {coarse && (
        <div id="coarse" role="alert">
          <h2>{t("pen.needsFine")}</h2>
          <p>
            {rich("pen.tooCoarse", { documents: <strong dir="auto">{coarse.join(", ")}</strong> })}
          </p>
          <p>{rich("pen.indexAgain", { studio: <a href="studio.html">{t("pen.studio")}</a> })}</p>
          <code dir="ltr">
            paragraph index FILE.pdf <span>--detail fine</span> <span>-o FILE.pack</span>
          </code>
        </div>
      )}
    </div>
  );
}

/**
 * @param {object} props
 * @param {import("./ink.js").Ink} props.ink
 * @param {import("./calibration.js").Calibration} props.calibration
 * @param {Sample?} props.sample
 * @param {boolean} props.isPractice
 * @param {(colour: string) => void} props.onColour
 * @param {(button: HTMLElement?) => void} props.writeRef
 */
export function Tools({ ink, calibration, sample, isPractice, onColour, writeRef }) {
  return (
    <>
      {ink.unsaved.size > 0 && (
        <p id="unsaved" role="alert">
          <Failure error={t("pen.unsaved")} />
        </p>
      )}
      <div class="row">
        <ColourPicker palette={INK_COLOURS} chosen={ink.colour} onChoice={onColour} />
        <IconButton
          label={t("common.undo")}
          icon="undo"
          disabled={!ink.strokes.length}
          onClick={() => ink.undo()}
        />
        {!isPractice && (
          <Button id="calibrate" onClick={() => calibration.setOpen(true)}>
            {t("pen.calibrate")}
          </Button>
        )}
      </div>
      {isPractice ? (
        <p id="practising">
          {rich("pen.practice", {
            pdf: (
              <a href={sample?.pdf} download>
                {t("pen.bookletPdf")}
              </a>
            ),
          })}
        </p>
      ) : (
        <>
          <Button id="write" ref={writeRef} icon="edit">
            {calibration.setup.byHeight ? t("pen.touchToWrite") : t("pen.holdToWrite")}
          </Button>
          <small id="keys">{t("pen.spaceBar")}</small>
          {sample && (
            <a id="try" href="#desk">
              {t("common.tryWithoutCamera")}
            </a>
          )}
        </>
      )}
    </>
  );
}

/** @param {{calibration: import("./calibration.js").Calibration, onDone(): void}} props */
export function CalibrationPanel({ calibration, onDone }) {
  const { setup, isTouching, advice, views } = calibration;
  useCloseOnBack(onDone);
  return (
    <section id="calibration" aria-label={t("pen.calibration")} tabIndex={-1} ref={takeFocus}>
      <div class="steps">
        <p>{rich("pen.tapTipStep", { step: <strong>{t("pen.tapTip")}</strong> })}</p>
        <div class="row">
          <p>{rich("pen.touchSpotStep", { step: <strong>{t("pen.touchSpot")}</strong> })}</p>
          <Button onClick={() => calibration.setTouching(!isTouching)}>
            {isTouching ? t("pen.stop") : t("pen.start")}
          </Button>
        </div>
        <div class="row">
          <p>{rich("pen.heightStep", { step: <strong>{t("pen.height")}</strong> })}</p>
          <Button onClick={() => calibration.measureContact()}>{t("pen.measure")}</Button>
        </div>
        <label>
          <input
            type="checkbox"
            checked={setup.byHeight}
            disabled={!setup.contact}
            onChange={(event) =>
              calibration.updateSetup({ byHeight: event.currentTarget.checked }, "")
            }
          />
          <span>{t("pen.byHeight")}</span>
        </label>
      </div>
      <p class="progress">
        <span id="advice" role="status">
          {advice}
        </span>{" "}
        {isTouching && t("pen.angles", { count: views })}
      </p>
      <div class="row spread">
        <Button onClick={() => calibration.reset()}>{t("common.reset")}</Button>
        <Button id="done" onClick={onDone}>
          {t("common.done")}
        </Button>
      </div>
    </section>
  );
}
