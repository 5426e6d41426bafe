/** pen.html: a camera on a pen, live ink on a view of the page, and the tools around them. */

import "../page.js";
import { render } from "preact";
import { ExportDialog } from "../../marks/export.jsx";
import { allMarks } from "../../marks/store.js";
import { Scanner } from "../../scanner/scanner.js";
import { fetchManifest } from "../../site.js";
import { t } from "../../strings/translate.js";
import { IconButton } from "../../ui/button.jsx";
import { select } from "../../ui/dom.js";
import { assignChanges } from "../../ui/mount.jsx";
import { Calibration } from "./calibration.js";
import { Ink } from "./ink.js";
import { Pages } from "./current-page.js";
import { CalibrationPanel, Header, INKS, Tools, Welcome } from "./panels.jsx";
import { Paper } from "./page-view.jsx";
import { Practice } from "./practice.js";
import { Trigger } from "./trigger.js";

/** @import {PenAnswer, PenOptions} from "./protocol.js" */

/** The sample's page to practise on, from 0: one that is mostly print. */
const PRACTICE_PAGE = 3;

// The plain scanner: the reading layer would take the taps that this screen needs.
customElements.define("paragraph-scanner", Scanner);

/** @param {string} selector */
const part = (selector) => select(document, selector, HTMLElement);
const [screen, header, overPaper, footer] = ["main", "header", "#over-paper", "footer"].map(part);
const scanner = select(document, "paragraph-scanner", Scanner);
const paper = new Paper(select(document, "#paper > svg", SVGSVGElement));
const ink = new Ink();
const pages = new Pages(paper, ink);
const calibration = new Calibration(scanner, show);
const isWriting = () => !calibration.isOpen && !exported;
const trigger = new Trigger(isWriting);
const practice = location.hash === "#desk" ? new Practice(part("#paper"), paper) : null;

/** What the frames have told. The flags are also the screen's classes. */
const seen = {
  page: /** @type {{label: string, title: string}?} */ (null),
  coarse: /** @type {string[]?} */ (null),
  flags: { troubled: false, found: false, down: false, unusable: false, begun: false },
};
/** @type {Mark[]?} while their dialog is open */
let exported = null;
/** @type {Sample?} */
let sample = null;
let isEnlarged = true;

function show() {
  const flags = { ...seen.flags, calibrating: calibration.isOpen, practice: Boolean(practice) };
  for (const [name, isOn] of Object.entries(flags)) screen.classList.toggle(name, isOn);
  screen.style.setProperty("--colour", ink.colour);
  render(<Header page={seen.page} onExport={exportAll} />, header);
  render(
    seen.flags.begun ? (
      <IconButton
        id="enlarge"
        label={t("pen.enlarge")}
        icon={isEnlarged ? "zoomOut" : "zoomIn"}
        aria-pressed={isEnlarged}
        onClick={toggleEnlarged}
      />
    ) : (
      <Welcome coarse={seen.coarse} />
    ),
    overPaper,
  );
  render(
    <>
      <Tools {...{ ink, calibration, sample, onColour, writeRef }} isPractice={Boolean(practice)} />
      {calibration.isOpen && <CalibrationPanel calibration={calibration} onDone={endCalibration} />}
    </>,
    footer,
  );
  render(exported && <ExportDialog marks={exported} onClose={endExport} />, part("#dialog"));
}

/** @returns {PenOptions} for the next frame */
function penOptions() {
  calibration.followCamera();
  const { tip, contact, byHeight } = calibration.setup;
  const isHeld = trigger.next() || Boolean(practice?.isDown);
  const down = isWriting() && (isHeld || (byHeight ? null : false));
  return { tip, contact, down, calibrate: calibration.isTouching };
}

/** @param {Result & {pen: PenAnswer}} result */
function takeFrame({ matches, pen }) {
  pages.see(matches);
  ink.take(pen, pages.keyOf);
  calibration.take(pen);
  // In practice the pointer is the pen, and the page must not move from under it.
  pages.showPen(pen.position, !practice);
  const { current } = pages;
  const [found, down, begun] = [matches.length > 0, pen.writing !== null, Boolean(paper.sheet)];
  const hasChanged = assignChanges(seen, {
    page: current && { label: current.label, title: current.title || current.document },
    // Beside packs that serve, the others are worth a word only until a page is found.
    coarse: !pen.usable || (pen.coarse.length && !current) ? pen.coarse : null,
    flags: { troubled: false, found, down, unusable: !pen.usable, begun },
  });
  if (hasChanged) show();
  if (!pen.usable) scanner.stop();
}

/** @param {HTMLElement?} button */
function writeRef(button) {
  if (button) trigger.attach(button);
}

/** @param {string} colour */
function onColour(colour) {
  ink.colour = colour;
  show();
}

function toggleEnlarged() {
  paper.enlarge((isEnlarged = !isEnlarged));
  show();
}

function endCalibration() {
  calibration.toggle(false);
  part("#calibrate").focus();
}

async function exportAll() {
  await ink.settled;
  // Strokes that could not be stored can still be exported.
  const fresh = ink.strokes.flatMap(({ mark }) => mark ?? []);
  const marks = [...fresh, ...(await allMarks().catch(() => []))];
  exported = [...new Map(marks.map((mark) => [mark.id, mark])).values()];
  show();
}

function endExport() {
  exported = null;
  show();
}

scanner.findOptions = {
  get pen() {
    return penOptions();
  },
};
scanner.addEventListener("paragraph-frame", (event) => {
  takeFrame(/** @type {CustomEvent} */ (event).detail);
});
scanner.addEventListener("paragraph-error", () => {
  ink.finish();
  seen.flags.troubled = true;
  show();
});
ink.addEventListener("change", show);
document.addEventListener("visibilitychange", () => ink.keep());
window.addEventListener("hashchange", () => location.reload());
window.addEventListener("keydown", (event) => {
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && isWriting()) ink.undo();
});
paper.enlarge(isEnlarged);
onColour(INKS.blue);

if (!practice) {
  for (const element of [part("#paper"), scanner.surface]) trigger.attach(element);
  scanner.start();
}
// The engine fetches the manifest too, and says so when it cannot.
sample = (await fetchManifest().catch(() => null))?.sample ?? null;
show();
const page = sample?.pages[PRACTICE_PAGE];
if (practice && page) scanner.scanSource("drawn", () => practice.open(page));
else if (practice) location.hash = "";
