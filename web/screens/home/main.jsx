/**
 * index.html: the home screen, the scanner and the demo. The address's fragment says which one
 * shows, so that Back works.
 */

import { render } from "preact";
import "../../paragraph.js";
import { engine } from "../../engine/client.js";
import { Scanner } from "../../scanner/scanner.js";
import { fetchManifest } from "../../site.js";
import { t } from "../../strings/translate.js";
import { closeAll } from "../../ui/back.js";
import { Button } from "../../ui/button.jsx";
import { select } from "../../ui/dom.js";
import { setUpOffline } from "./offline.jsx";
import {
  DeskPanel,
  DocumentList,
  EngineStatus,
  Footer,
  Gallery,
  SampleTiles,
} from "./sections.jsx";
import "../page.js";

/** @param {string} selector */
const element = (selector) => select(document, selector, HTMLElement);
const scanner = select(document, "paragraph-scanner", Scanner);
const [home, viewer, gallery, scanButton] = ["#home", "#viewer", "#gallery", "#scan"].map(element);

/** @type {Manifest?} */
let manifest = null;
/** @type {Element?} where the focus returns to */
let focusOnReturn = null;

function renderSections() {
  const sample = manifest?.sample;
  render(!home.hidden && <EngineStatus />, element("#readiness"));
  render(
    <>
      {sample && <SampleTiles sample={sample} go={navigate} />}
      {manifest && <DocumentList manifest={manifest} />}
      <Footer manifest={manifest} />
    </>,
    element("#about"),
  );
  render(sample && <Gallery sample={sample} leave={goHome} />, gallery);
  const isDesk = sample && location.hash === "#desk";
  render(isDesk && <DeskPanel scanner={scanner} pages={sample.pages} />, element("#desk-panel"));
  const toDesk = (
    <Button slot="no-camera" onClick={() => navigate("#desk")}>
      {t("common.tryWithoutCamera")}
    </Button>
  );
  render(sample && !viewer.hidden && toDesk, scanner);
}

/**
 * Show one screen, hide the others, and move the focus.
 * @param {HTMLElement} screen
 */
function showScreen(screen) {
  if (screen.hidden) {
    if (!home.hidden) {
      focusOnReturn = screen === viewer && isCamera() ? scanButton : document.activeElement;
    }
    for (const other of [home, viewer, gallery]) other.hidden = other !== screen;
    const focus = screen === home ? focusOnReturn : screen;
    if (focus instanceof HTMLElement) focus.focus();
  }
  renderSections();
}

const isCamera = () => location.hash === "#camera";

/** Show the screen that the address names. */
function route() {
  scanner.stop();
  const demo = manifest?.sample && { "#desk": viewer, "#pages": gallery }[location.hash];
  showScreen(isCamera() ? viewer : (demo ?? home));
  if (isCamera()) scanner.start();
}

/**
 * Change the address, so that every other screen is one step of Back from the home screen.
 * @param {string} fragment
 */
function setFragment(fragment) {
  if (home.hidden) history.replaceState(history.state, "", fragment);
  else history.pushState({ fromHome: true }, "", fragment);
}

/** @param {string} fragment */
async function navigate(fragment) {
  await closeAll();
  setFragment(fragment);
  route();
}

async function goHome() {
  await closeAll();
  if (history.state?.fromHome) return history.back();
  history.replaceState(null, "", location.pathname + location.search);
  route();
}

// Scan is a link to #camera, so that a tap counts even before this script has arrived.
scanButton.addEventListener("click", (event) => {
  event.preventDefault();
  navigate("#camera");
});
scanButton.addEventListener("keydown", (event) => {
  if (event.key !== " ") return;
  event.preventDefault();
  scanButton.click();
});
element("#viewer .leave").onclick = goHome;
Object.assign(element("#choose"), { disabled: false, onclick: () => scanner.choosePhoto() });
// A photo was chosen on the home screen. It does not survive a reload, so `route` ignores it.
scanner.addEventListener("paragraph-start", () => {
  if (!viewer.hidden) return;
  setFragment("#photo");
  showScreen(viewer);
});
window.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.repeat && home.hidden) goHome();
});
addEventListener("hashchange", route);

route();
const engineStarted = location.hash ? Promise.resolve() : engine.ready().catch(() => {});
// The engine fetches the manifest too, and reports any failure.
const manifestRequest = fetchManifest();
setUpOffline(manifestRequest, engineStarted);
manifest = await manifestRequest.catch(() => null);
// The demo's screens have had to wait for the manifest.
if (["#desk", "#pages"].includes(location.hash)) route();
else renderSections();
