/** page.html: a page of an original, which the address's fragment names. */

import "../page.js";
import "../../paragraph.js";
import { clamp } from "../../content/rects.js";
import { OriginalsIndex } from "../../originals/documents.js";
import { attachGestures, onKey } from "../../originals/gestures.js";
import { identifyPage, PageOpener } from "../../originals/opener.js";
import { progressTracker } from "../../packs/download.js";
import { pageUrl } from "../../packs/page-urls.js";
import { Scanner } from "../../scanner/scanner.js";
import { fetchManifest, rethrowAsOffline } from "../../site.js";
import { sizeText } from "../../strings/formatting.js";
import { t } from "../../strings/translate.js";
import { closeAll } from "../../ui/back.js";
import { select } from "../../ui/dom.js";
import { Failure } from "../../ui/failure.jsx";
import { mount } from "../../ui/mount.jsx";
import { setUpOffline } from "../home/offline.jsx";
import { BottomBar, Notice, pageTitle, PasswordForm, TopBar } from "./bars.jsx";
import { leaveViewer, recordHistoryEntry } from "./history.js";

/** A page that downloads more than this shows its progress. */
const PROGRESS_FROM_BYTES = 2e6;
const SITE_TITLE = document.title;

/** @param {string} selector */
const element = (selector) => select(document, selector, HTMLElement);
const scanner = select(document, "paragraph-scanner", Scanner);

const state = {
  place: /** @type {import("./bars.jsx").PageLocation?} */ (null),
  view: /** @type {import("../../originals/view.js").PageView?} */ (null),
  notice: /** @type {ComponentChildren} */ (null),
  password: /** @type {Parameters<typeof PasswordForm>[0]?} */ (null),
  /** Bytes that were read since the page was asked for. */
  loaded: 0,
};
let opening = new AbortController();
/** @type {Promise<{manifest: Manifest, documents: OriginalsIndex}> | undefined} */
let site;
/** @type {(value: unknown) => void} */
let onEngineStarted;
/**
 * Settles when the engine has started. What is downloaded until then counts towards a saved copy.
 */
const engineStarted = new Promise((resolve) => (onEngineStarted = resolve));

/** @param {Partial<typeof state>} change */
function update(change) {
  Object.assign(state, change);
  for (const render of renderers) render();
}

/** @type {import("./bars.jsx").ShowNotice} */
const showNotice = (notice) => update({ notice });

const opener = new PageOpener(scanner, async (wasWrong) => {
  const password = await new Promise((answer) => update({ password: { wasWrong, answer } }));
  update({ password: null });
  return password;
});

async function readSite() {
  const manifest = await fetchManifest().catch((error) => rethrowAsOffline(error, "not-saved"));
  let counted = 0;
  const track = progressTracker(Infinity, ({ loaded }) => {
    update({ loaded: state.loaded + loaded - counted });
    counted = loaded;
  });
  return { manifest, documents: new OriginalsIndex(manifest, track) };
}

/**
 * Open the page that the address names, and return its view.
 * @param {AbortSignal} signal
 */
async function openPage(signal) {
  const { manifest, documents } = await (site ??= readSite());
  const { hash } = location;
  const { hasChanged, ...place } = await documents.find(hash).catch((error) => {
    if (!signal.aborted) update({ place: null, password: null });
    throw error;
  });
  signal.throwIfAborted();
  // The address changes a moment before its event comes.
  if (hash === location.hash) history.replaceState(history.state, "", pageUrl(place));
  document.title = `${pageTitle(place)} · ${SITE_TITLE}`;
  // A password that is being asked for is still wanted for another page of the same file.
  const password = place.run.sha256 === state.place?.run.sha256 ? state.password : null;
  update({ place, password, notice: hasChanged ? t("originals.changed") : null });
  const view = await opener.open(place, manifest, signal);
  if (signal.aborted) return view;
  view.element.ariaLabel = pageTitle(place);
  attachGestures(view, scanner.surface, turnPages);
  update({ view });
  // Only now, so that downloading Python does not delay the page.
  identifyPage(view, place).then(onEngineStarted, (error) => {
    if (!signal.aborted) showNotice([t("originals.pageOnly"), " ", <Failure error={error} />]);
  });
  return view;
}

/** Show the page that the address names, in place of any that is still opening. */
function showAddressedPage() {
  opening.abort();
  const { signal } = (opening = new AbortController());
  recordHistoryEntry();
  update({ view: null, notice: null, loaded: 0 });
  scanner.scanSource("original", () =>
    openPage(signal).catch((error) => {
      // "Try again" asks the host afresh, which may have a new edition.
      if (!signal.aborted) site = undefined;
      update({ loaded: 0 });
      return rethrowAsOffline(error, "not-saved");
    }),
  );
}

/** @param {number} number its number in the current document */
async function goToPage(number) {
  if (!state.place) return;
  const { run } = state.place;
  const page = clamp(number, run.first, run.first + run.digests.length - 1);
  if (page === state.place.page) return;
  // At once, so that a second tap goes on from there.
  update({ place: { run, page } });
  await closeAll();
  history.pushState(null, "", pageUrl({ run, page }));
  showAddressedPage();
}

/** @param {number} pages */
const turnPages = (pages) => goToPage((state.place?.page ?? 0) + pages);

function renderMessages() {
  const { password, notice, view, loaded } = state;
  const isSlow = !view && loaded > PROGRESS_FROM_BYTES;
  if (password) return <PasswordForm {...password} />;
  if (isSlow) return <p class="progress">{t("originals.loading", { size: sizeText(loaded) })}</p>;
  return <Notice dismiss={() => showNotice(null)}>{notice}</Notice>;
}

const zoom = (/** @type {number} */ factor) => state.view?.zoom(factor);
const renderers = [
  mount(element("#top"), () => (
    <TopBar current={state.place} showNotice={showNotice} savingPanel={element("#saving")} />
  )),
  mount(element("#messages"), renderMessages),
  mount(
    element("#bottom"),
    () => state.place && <BottomBar current={state.place} {...{ goToPage, zoom }} />,
  ),
];

window.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.repeat) leaveViewer();
  else onKey(event, state.view, turnPages);
});
addEventListener("hashchange", showAddressedPage);
showAddressedPage();
setUpOffline(fetchManifest(), engineStarted);
