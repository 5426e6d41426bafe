/** What the Pen screen says, and its tools. */

import { ColourPicker } from "../../marks/editor.jsx";
import { pageName } from "../../strings/pages.js";
import { Button, Icon, IconButton, takeFocus } from "../../ui/button.jsx";
import { useCloseOnBack } from "../../ui/dialog.jsx";
import { Failure } from "../../ui/failure.jsx";

export const INKS = { Blue: "#1d4ed8", Black: "#111827", Red: "#dc2626", Green: "#15803d" };
const UNSAVED =
  "Some ink is not stored yet. Connect, or free some space, or export it before you leave.";

/** @param {{page: {label: string, title: string}?, onExport(): unknown}} props */
export function Header({ page, onExport }) {
  return (
    <>
      <a class="icon" href="./" aria-label="Home">
        <Icon name="previous" />
      </a>
      <div role="status">
        <h1>{page ? pageName(page.label) : "Pen"}</h1>
        <small dir="auto">{page?.title ?? "Write on print, and keep the ink"}</small>
      </div>
      <Button onClick={onExport}>Export</Button>
    </>
  );
}

/** @param {{coarse: string[]?}} props the documents that are too coarse, if that is worth a word */
export function Welcome({ coarse }) {
  return (
    <div id="empty" tabIndex={0}>
      <h2>Bring the camera close to the print</h2>
      <p>
        Tape a small camera to a pen so that it sees a few lines, or use this phone as a pointer.
        The page appears here.
      </p>
      {coarse && (
        <div id="coarse" role="alert">
          <h2>The pen needs a fine pack</h2>
          <p>
            These were indexed with too little detail to be found from a few lines:{" "}
            <strong dir="auto">{coarse.join(", ")}</strong>.
          </p>
          <p>
            Index the PDF again with the detail “fine”, in the <a href="studio.html">studio</a> or
            with this command. Then publish the new pack, or add it to your library. Your marks are
            kept.
          </p>
          <code>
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
          <Failure error={UNSAVED} />
        </p>
      )}
      <div class="row">
        <ColourPicker palette={INKS} chosen={ink.colour} onChoice={onColour} />
        <IconButton
          label="Undo"
          icon="undo"
          disabled={!ink.strokes.length}
          onClick={() => ink.undo()}
        />
        {!isPractice && (
          <Button id="calibrate" onClick={() => calibration.toggle(true)}>
            Calibrate
          </Button>
        )}
      </div>
      {isPractice ? (
        <p id="practising">
          Draw on the page. A simulated camera follows, and the ink comes only from what it sees. To
          export, you will need{" "}
          <a href={sample?.pdf} download>
            the booklet’s PDF
          </a>
          .
        </p>
      ) : (
        <>
          <Button id="write" ref={writeRef} icon="edit">
            {calibration.setup.byHeight ? "Touch the paper to write" : "Hold to write"}
          </Button>
          <small id="keys">Or hold the space bar.</small>
          {sample && (
            <a id="try" href="#desk">
              Try without a camera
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
    <section id="calibration" aria-label="Calibration" tabIndex={-1} ref={takeFocus}>
      <div class="steps">
        <p>
          <strong>Tap the pen’s tip in the picture</strong>, if the camera can see it.
        </p>
        <div class="row">
          <p>
            <strong>Or touch a spot.</strong> Rest the tip among the print, start, and lean and turn
            the pen.
          </p>
          <Button onClick={() => calibration.touch(!isTouching)}>
            {isTouching ? "Stop" : "Start"}
          </Button>
        </div>
        <div class="row">
          <p>
            <strong>Height</strong>, after a tap: rest the tip on the print, and measure.
          </p>
          <Button onClick={() => calibration.measure()}>Measure</Button>
        </div>
        <label>
          <input
            type="checkbox"
            checked={setup.byHeight}
            disabled={!setup.contact}
            onChange={(event) => calibration.set({ byHeight: event.currentTarget.checked }, "")}
          />
          <span>Write whenever the tip touches the paper</span>
        </label>
      </div>
      <p class="progress">
        <span id="advice" role="status">
          {advice}
        </span>{" "}
        {isTouching && `${views} ${views === 1 ? "angle" : "angles"} seen`}
      </p>
      <div class="row spread">
        <Button onClick={() => calibration.reset()}>Reset</Button>
        <Button id="done" onClick={onDone}>
          Done
        </Button>
      </div>
    </section>
  );
}
