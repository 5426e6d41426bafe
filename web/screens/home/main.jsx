/** index.html: which screen shows. The address's fragment names it, so that Back works. */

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
import { DeskPanel, Documents, Footer, Gallery, Readiness, SampleTiles } from "./sections.jsx";
import "../page.js";

/** @param {string} selector */
const part = (selector) => select(document, selector, HTMLElement);
const scanner = select(document, "paragraph-scanner", Scanner);
const [home, viewer, gallery, scan] = ["#home", "#viewer", "#gallery", "#scan"].map(part);

/** @type {Manifest?} */
let manifest = null;
/** @type {Element?} where the focus returns to */
let opener = null;

function renderSections() {
  const sample = manifest?.sample;
  render(!home.hidden && <Readiness />, part("#readiness"));
  render(
    <>
      {sample && <SampleTiles sample={sample} go={go} />}
      {manifest && <Documents manifest={manifest} />}
      <Footer manifest={manifest} />
    </>,
    part("#about"),
  );
  render(sample && <Gallery sample={sample} leave={leave} />, gallery);
  const isDesk = sample && location.hash === "#desk";
  render(isDesk && <DeskPanel scanner={scanner} pages={sample.pages} />, part("#desk-panel"));
  const toDesk = (
    <Button slot="no-camera" onClick={() => go("#desk")}>
      {t("common.tryWithoutCamera")}
    </Button>
  );
  render(sample && !viewer.hidden && toDesk, scanner);
}

/** @param {HTMLElement} screen */
function reveal(screen) {
  if (screen.hidden) {
    if (!home.hidden) opener = screen === viewer && isCamera() ? scan : document.activeElement;
    for (const other of [home, viewer, gallery]) other.hidden = other !== screen;
    const focus = screen === home ? opener : screen;
    if (focus instanceof HTMLElement) focus.focus();
  }
  renderSections();
}

const isCamera = () => location.hash === "#camera";

function route() {
  scanner.stop();
  const demo = manifest?.sample && { "#desk": viewer, "#pages": gallery }[location.hash];
  reveal(isCamera() ? viewer : (demo ?? home));
  if (isCamera()) scanner.start();
}

/** @param {string} fragment Any other screen is one step from home, however it was reached. */
function setFragment(fragment) {
  if (home.hidden) history.replaceState(history.state, "", fragment);
  else history.pushState({ fromHome: true }, "", fragment);
}

/** @param {string} fragment */
async function go(fragment) {
  await closeAll();
  setFragment(fragment);
  route();
}

async function leave() {
  await closeAll();
  if (history.state?.fromHome) return history.back();
  history.replaceState(null, "", location.pathname + location.search);
  route();
}

// Scan is a link to #camera, so that a tap counts even before this script has arrived.
scan.addEventListener("click", (event) => {
  event.preventDefault();
  go("#camera");
});
scan.addEventListener("keydown", (event) => {
  if (event.key !== " ") return;
  event.preventDefault();
  scan.click();
});
part("#viewer .leave").onclick = leave;
Object.assign(part("#choose"), { disabled: false, onclick: () => scanner.choosePhoto() });
// A photo chosen on the home screen. It cannot outlive the page, so it has no route.
scanner.addEventListener("paragraph-start", () => {
  if (!viewer.hidden) return;
  setFragment("#photo");
  reveal(viewer);
});
window.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.repeat && home.hidden) leave();
});
addEventListener("hashchange", route);

route();
const starting = location.hash ? Promise.resolve() : engine.ready().catch(() => {});
// The engine fetches the manifest too, and says so when it cannot.
const fetching = fetchManifest();
setUpOffline(fetching, starting);
manifest = await fetching.catch(() => null);
// The demo's screens have had to wait for the manifest.
if (["#desk", "#pages"].includes(location.hash)) route();
else renderSections();
