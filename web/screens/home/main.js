/** index.html: which screen shows. The address's fragment names it, so that Back works. */

import "../../paragraph.js";
import { setUpDesk } from "../../desk/controls.js";
import { closeAll } from "../../ui/back.js";
import { select } from "../../ui/dom.js";
import { engine } from "../../engine/engine.js";
import { Scanner } from "../../scanner/scanner.js";
import { fetchManifest } from "../../site.js";
import { showManifest, warmUp } from "./home.js";
import { setUpOffline } from "./offline.js";
import "../page.js";

const scanner = select(document, "paragraph-scanner", Scanner);
const [home, viewer, gallery, controls] = ["#home", "#viewer", "#gallery", "#controls"].map(
  (selector) => select(document, selector, HTMLElement),
);

/**
 * @type {Map<string, {screen: HTMLElement, enter?: () => void}>} by fragment; any other is home
 */
const routes = new Map([["#camera", { screen: viewer, enter: () => scanner.start() }]]);
/** @type {Element | null} where the focus returns to */
let opener = null;

/** @param {HTMLElement} screen */
function reveal(screen) {
  controls.hidden = location.hash !== "#desk";
  if (!screen.hidden) return;
  if (!home.hidden) opener = document.activeElement;
  for (const other of [home, viewer, gallery]) other.hidden = other !== screen;
  const focus = screen === home ? opener : screen;
  if (focus instanceof HTMLElement) focus.focus();
}

function route() {
  const { screen, enter } = routes.get(location.hash) ?? { screen: home, enter: warmUp };
  scanner.stop();
  reveal(screen);
  enter?.();
}

/** @param {string} fragment */
function push(fragment) {
  history.pushState({ fromHome: true }, "", fragment);
}

async function leave() {
  await closeAll();
  if (history.state?.fromHome) return history.back();
  history.replaceState(null, "", location.pathname + location.search);
  route();
}

for (const button of document.querySelectorAll("[data-route]")) {
  button.addEventListener("click", () => {
    push(`#${button.getAttribute("data-route")}`);
    route();
  });
}
for (const button of document.querySelectorAll(".leave")) button.addEventListener("click", leave);
select(document, "#choose", HTMLElement).onclick = () => scanner.choosePhoto();
// A photo chosen on the home screen. It cannot outlive the page, so it has no route.
scanner.addEventListener("paragraph-start", () => {
  if (!viewer.hidden) return;
  push("#photo");
  reveal(viewer);
});
window.addEventListener("keydown", (event) => event.key === "Escape" && home.hidden && leave());
addEventListener("hashchange", route);

// The demo's screens wait for the manifest; the others need not.
const needsSample = ["#desk", "#pages"].includes(location.hash);
if (!needsSample) route();
const starting = location.hash ? Promise.resolve() : engine.ready().catch(() => {});
// The engine fetches the manifest too, and says so when it cannot.
const fetching = fetchManifest();
setUpOffline(fetching, starting);
const manifest = await fetching.catch(() => null);
if (manifest) showManifest(manifest);
if (manifest?.sample) {
  const enter = setUpDesk(controls, scanner, manifest.sample.pages);
  routes.set("#desk", { screen: viewer, enter }).set("#pages", { screen: gallery });
}
if (needsSample) route();
