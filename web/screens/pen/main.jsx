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
import { CurrentPage } from "./current-page.js";
import { Ink } from "./ink.js";
import { PageView } from "./page-view.jsx";
import { CalibrationPanel, Header, INK_COLOURS, Tools, Welcome } from "./panels.jsx";
import { SimulatedPen } from "./practice.js";
import { PenTrigger } from "./trigger.js";

/** @import {PenResult, PenOptions} from "./protocol.js" */

/** The index of the sample's page to practise on: one that is mostly print. */
const PRACTICE_PAGE = 3;

// The plain scanner: the reading layer would take the taps that this screen needs.
customElements.define("paragraph-scanner", Scanner);

/** @param {string} selector */
const element = (selector) => select(document, selector, HTMLElement);
const [screen, header, overPaper, footer] = ["main", "header", "#over-paper", "footer"].map(
  element,
);
const scanner = select(document, "paragraph-scanner", Scanner);
const pageView = new PageView(select(document, "#paper > svg", SVGSVGElement));
const ink = new Ink();
const currentPage = new CurrentPage(pageView, ink);
const calibration = new Calibration(scanner, renderScreen);
const isWriting = () => !calibration.isOpen && !exportedMarks;
const trigger = new PenTrigger(isWriting);
const practice = location.hash === "#desk" ? new SimulatedPen(element("#paper"), pageView) : null;

/** What the frames have shown. The flags are also the screen's CSS classes. */
const status = {
  page: /** @type {{label: string, title: string}?} */ (null),
  coarse: /** @type {string[]?} */ (null),
  flags: { troubled: false, found: false, down: false, unusable: false, begun: false },
};
/** @type {Mark[]?} while their dialog is open */
let exportedMarks = null;
/** @type {Sample?} */
let sample = null;
let isEnlarged = true;

function renderScreen() {
  const flags = { ...status.flags, calibrating: calibration.isOpen, practice: Boolean(practice) };
  for (const [name, isOn] of Object.entries(flags)) screen.classList.toggle(name, isOn);
  screen.style.setProperty("--colour", ink.colour);
  render(<Header page={status.page} onExport={exportAll} />, header);
  render(
    status.flags.begun ? (
      <IconButton
        id="enlarge"
        label={t("pen.enlarge")}
        icon={isEnlarged ? "zoomOut" : "zoomIn"}
        aria-pressed={isEnlarged}
        onClick={toggleEnlarged}
      />
    ) : (
      <Welcome coarse={status.coarse} />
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
  render(
    exportedMarks && <ExportDialog marks={exportedMarks} onClose={endExport} />,
    element("#dialog"),
  );
}

/** @returns {PenOptions} for the next frame */
function penOptions() {
  calibration.syncWithCamera();
  const { tip, contact, byHeight } = calibration.setup;
  const isHeld = trigger.takeState() || Boolean(practice?.isDown);
  const down = isWriting() && (isHeld || (byHeight ? null : false));
  return { tip, contact, down, calibrate: calibration.isTouching };
}

/** @param {Result & {pen: PenResult}} result */
function onFrame({ matches, pen }) {
  currentPage.onMatches(matches);
  ink.onResult(pen, currentPage.findPageKey);
  calibration.onResult(pen);
  // In practice the pointer is the pen, and the page must not move from under it.
  currentPage.showPen(pen.position, !practice);
  const { match } = currentPage;
  const [found, down, begun] = [
    matches.length > 0,
    pen.writing !== null,
    Boolean(pageView.content),
  ];
  const hasChanged = assignChanges(status, {
    page: match && { label: match.label, title: match.title || match.document },
    // If some packs are fine enough, the others are named only until a page is found.
    coarse: !pen.usable || (pen.coarse.length && !match) ? pen.coarse : null,
    flags: { troubled: false, found, down, unusable: !pen.usable, begun },
  });
  if (hasChanged) renderScreen();
  if (!pen.usable) scanner.stop();
}

/** @param {HTMLElement?} button */
function writeRef(button) {
  if (button) trigger.attach(button);
}

/** @param {string} colour */
function onColour(colour) {
  ink.colour = colour;
  renderScreen();
}

function toggleEnlarged() {
  pageView.setEnlarged((isEnlarged = !isEnlarged));
  renderScreen();
}

function endCalibration() {
  calibration.setOpen(false);
  element("#calibrate").focus();
}

async function exportAll() {
  await ink.whenStored;
  // Strokes that could not be stored can still be exported.
  const ownMarks = ink.strokes.flatMap(({ mark }) => mark ?? []);
  const marks = [...ownMarks, ...(await allMarks().catch(() => []))];
  exportedMarks = [...new Map(marks.map((mark) => [mark.id, mark])).values()];
  renderScreen();
}

function endExport() {
  exportedMarks = null;
  renderScreen();
}

scanner.findOptions = {
  get pen() {
    return penOptions();
  },
};
scanner.addEventListener("paragraph-frame", (event) => {
  onFrame(/** @type {CustomEvent} */ (event).detail);
});
scanner.addEventListener("paragraph-error", () => {
  ink.finish();
  status.flags.troubled = true;
  renderScreen();
});
ink.addEventListener("change", renderScreen);
document.addEventListener("visibilitychange", () => ink.saveGrowing());
window.addEventListener("hashchange", () => location.reload());
window.addEventListener("keydown", (event) => {
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && isWriting()) ink.undo();
});
pageView.setEnlarged(isEnlarged);
onColour(INK_COLOURS.blue);

if (!practice) {
  for (const area of [element("#paper"), scanner.surface]) trigger.attach(area);
  scanner.start();
}
// The engine fetches the manifest too, and reports any failure.
sample = (await fetchManifest().catch(() => null))?.sample ?? null;
renderScreen();
const page = sample?.pages[PRACTICE_PAGE];
if (practice && page) scanner.scanSource("drawn", () => practice.open(page));
else if (practice) location.hash = "";
