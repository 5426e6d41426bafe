/** pen.html: a camera on a pen, live ink on a view of the page, and the tools around them. */

import "../page.js";
import { select } from "../../ui/dom.js";
import { allMarks } from "../../marks/store.js";
import { Scanner } from "../../scanner/scanner.js";
import { pageName } from "../../strings/pages.js";
import { fetchManifest } from "../../site.js";
import { Calibration } from "./calibration.js";
import { openExport } from "../../marks/export.js";
import { Ink } from "./ink.js";
import { Pages } from "./pages.js";
import { Paper } from "./paper.js";
import { Practice } from "./practice.js";
import { Trigger } from "./trigger.js";

/** @import {PenAnswer, PenOptions} from "./protocol.js" */

/** The sample's page to practise on, from 0: one that is mostly print. */
const PRACTICE_PAGE = 3;

// The plain scanner: the reading layer would take the taps that this screen needs.
customElements.define("paragraph-scanner", Scanner);

/** @param {string} selector */
const part = (selector) => select(document, selector, HTMLElement);
const screen = part("main");
const scanner = select(document, "paragraph-scanner", Scanner);
const paper = new Paper(select(document, "#paper > svg", SVGSVGElement));
const ink = new Ink();
const pages = new Pages(paper, ink);
const calibration = new Calibration(part("#calibration"), scanner);
const isWriting = () => !calibration.isOpen && !document.querySelector("dialog[open]");
const trigger = new Trigger(isWriting);
const practice = location.hash === "#desk" ? new Practice(scanner, part("#paper"), paper) : null;

/**
 * A screen reader repeats a status whenever it is rewritten.
 * @param {string} selector
 * @param {string} text
 */
function say(selector, text) {
  if (part(selector).textContent !== text) part(selector).textContent = text;
}

/** @returns {PenOptions} for the next frame */
function penOptions() {
  calibration.followCamera();
  const { tip, contact, byHeight } = calibration.setup;
  const isHeld = trigger.next() || Boolean(practice?.isDown);
  const down = isWriting() && (isHeld || (byHeight ? null : false));
  return { tip, contact, down, calibrate: calibration.isTouching };
}

/** @param {import("../../engine/protocol.js").Result & {pen: PenAnswer}} result */
function showFrame({ matches, pen }) {
  pages.see(matches);
  ink.take(pen, pages.keyOf);
  calibration.take(pen);
  // In practice the pointer is the pen, and the page must not move from under it.
  pages.showPen(pen.position, !practice);
  screen.classList.remove("troubled");
  screen.classList.toggle("found", matches.length > 0);
  screen.classList.toggle("down", pen.writing !== null);
  screen.classList.toggle("unusable", !pen.usable);
  screen.classList.toggle("begun", Boolean(paper.sheet));
  part("#empty").hidden = Boolean(paper.sheet);
  // Beside packs that serve, the others are worth a word only until a page is found.
  part("#coarse").hidden = pen.usable && (!pen.coarse.length || Boolean(pages.current));
  say("#coarse-names", pen.coarse.join(", "));
  say("#write span", calibration.setup.byHeight ? "Touch the paper to write" : "Hold to write");
  if (pages.current) {
    say("h1", pageName(pages.current.label));
    say("#document", pages.current.title || pages.current.document);
  }
  if (!pen.usable) scanner.stop();
}

/** @param {boolean} open */
function showCalibration(open) {
  screen.classList.toggle("calibrating", open);
  calibration.toggle(open);
  if (!open) part("#calibrate").focus();
}

/** @param {boolean} close */
function enlarge(close) {
  part("#enlarge").setAttribute("aria-pressed", String(close));
  paper.enlarge(close);
}

function chooseColour() {
  ink.colour = select(document, "#colours :checked", HTMLInputElement).value;
  screen.style.setProperty("--colour", ink.colour);
}

async function exportAll() {
  await ink.settled;
  // Strokes that could not be stored can still be exported.
  const fresh = ink.strokes.flatMap(({ mark }) => mark ?? []);
  const marks = [...fresh, ...(await allMarks().catch(() => []))];
  await openExport([...new Map(marks.map((mark) => [mark.id, mark])).values()]);
}

scanner.findOptions = {
  get pen() {
    return penOptions();
  },
};
scanner.addEventListener("paragraph-frame", (event) => {
  showFrame(/** @type {CustomEvent} */ (event).detail);
});
scanner.addEventListener("paragraph-error", () => {
  ink.finish();
  screen.classList.add("troubled");
});
ink.addEventListener("change", () => {
  part("#undo").toggleAttribute("disabled", !ink.strokes.length);
});
ink.addEventListener("storage", () => (part("#unsaved").hidden = !ink.unsaved.size));
document.addEventListener("visibilitychange", () => ink.keep());
window.addEventListener("hashchange", () => location.reload());
window.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && calibration.isOpen) showCalibration(false);
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && isWriting()) ink.undo();
});

for (const input of document.querySelectorAll("#colours input")) {
  if (input instanceof HTMLInputElement) input.style.color = input.value;
}
part("#colours").onchange = chooseColour;
part("#undo").onclick = () => ink.undo();
part("#export").onclick = exportAll;
part("#enlarge").onclick = () => enlarge(part("#enlarge").getAttribute("aria-pressed") !== "true");
part("#calibrate").onclick = () => showCalibration(true);
part("#done").onclick = () => showCalibration(false);
chooseColour();
enlarge(true);
screen.classList.toggle("practice", Boolean(practice));

if (!practice) {
  for (const element of [part("#write"), part("#paper"), scanner.surface]) trigger.attach(element);
  scanner.start();
}
// The engine fetches the manifest too, and says so when it cannot.
const sample = (await fetchManifest().catch(() => null))?.sample;
part("#try").hidden = !sample || Boolean(practice);
if (practice && !sample) location.hash = "";
if (practice && sample) {
  select(document, "#sample", HTMLAnchorElement).href = sample.pdf;
  scanner.show("drawn", () => practice.open(sample.pages[PRACTICE_PAGE]));
}
