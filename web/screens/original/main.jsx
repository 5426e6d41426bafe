/** page.html: a page of an original, which the address's fragment names. */

import "../page.js";
import "../../paragraph.js";
import { clamp } from "../../content/rects.js";
import { OriginalsIndex } from "../../originals/documents.js";
import { attachGestures, onKey } from "../../originals/gestures.js";
import { identifyPage, PageOpener } from "../../originals/opener.js";
import { pageUrl } from "../../packs/page-urls.js";
import { progressTracker } from "../../packs/download.js";
import { Scanner } from "../../scanner/scanner.js";
import { rethrowAsOffline, fetchManifest } from "../../site.js";
import { sizeText } from "../../strings/formatting.js";
import { t } from "../../strings/translate.js";
import { closeAll } from "../../ui/back.js";
import { select } from "../../ui/dom.js";
import { Failure } from "../../ui/failure.jsx";
import { mount } from "../../ui/mount.jsx";
import { setUpOffline } from "../home/offline.jsx";
import { BottomBar, Notice, PasswordForm, titleOf, TopBar } from "./bars.jsx";
import { countEntry, leave } from "./history.js";

/** A page that downloads more than this says how much has come. */
const QUIET_BYTES = 2e6;
const SITE_TITLE = document.title;

/** @param {string} selector */
const part = (selector) => select(document, selector, HTMLElement);
const scanner = select(document, "paragraph-scanner", Scanner);

const state = {
  place: /** @type {import("./bars.jsx").Place?} */ (null),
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
let started;
/** What is downloaded until then counts towards a saved copy. */
const starting = new Promise((resolve) => (started = resolve));

/** @param {Partial<typeof state>} change */
function update(change) {
  Object.assign(state, change);
  for (const render of renderers) render();
}

/** @type {import("./bars.jsx").Say} */
const say = (notice) => update({ notice });

const opener = new PageOpener(scanner, async (wasWrong) => {
  const password = await new Promise((answer) => update({ password: { wasWrong, answer } }));
  update({ password: null });
  return password;
});

async function readSite() {
  const manifest = await fetchManifest().catch((error) => rethrowAsOffline(error, "not-saved"));
  let counted = 0;
  const counter = progressTracker(Infinity, ({ loaded }) => {
    update({ loaded: state.loaded + loaded - counted });
    counted = loaded;
  });
  return { manifest, documents: new OriginalsIndex(manifest, counter) };
}

/** @param {AbortSignal} signal */
async function open(signal) {
  const { manifest, documents } = await (site ??= readSite());
  const { hash } = location;
  const { hasChanged, ...place } = await documents.find(hash).catch((error) => {
    if (!signal.aborted) update({ place: null, password: null });
    throw error;
  });
  signal.throwIfAborted();
  // The address changes a moment before its event comes.
  if (hash === location.hash) history.replaceState(history.state, "", pageUrl(place));
  document.title = `${titleOf(place)} · ${SITE_TITLE}`;
  // A password that is being asked for is still wanted for another page of the same file.
  const password = place.run.sha256 === state.place?.run.sha256 ? state.password : null;
  update({ place, password, notice: hasChanged ? t("originals.changed") : null });
  const view = await opener.open(place, manifest, signal);
  if (signal.aborted) return view;
  view.element.ariaLabel = titleOf(place);
  attachGestures(view, scanner.surface, turn);
  update({ view });
  // Only now, so that Python's download does not hold the page up.
  identifyPage(view, place).then(started, (error) => {
    if (!signal.aborted) say([t("originals.pageOnly"), " ", <Failure error={error} />]);
  });
  return view;
}

function show() {
  opening.abort();
  const { signal } = (opening = new AbortController());
  countEntry();
  update({ view: null, notice: null, loaded: 0 });
  scanner.scanSource("original", () =>
    open(signal).catch((error) => {
      // "Try again" asks the host afresh, which may have a new edition.
      if (!signal.aborted) site = undefined;
      update({ loaded: 0 });
      return rethrowAsOffline(error, "not-saved");
    }),
  );
}

/** @param {number} wanted a page of the document on show */
async function go(wanted) {
  if (!state.place) return;
  const { run } = state.place;
  const page = clamp(wanted, run.first, run.first + run.digests.length - 1);
  if (page === state.place.page) return;
  // At once, so that a second tap goes on from there.
  update({ place: { run, page } });
  await closeAll();
  history.pushState(null, "", pageUrl({ run, page }));
  show();
}

/** @param {number} pages */
const turn = (pages) => go((state.place?.page ?? 0) + pages);

function messages() {
  const { password, notice, view, loaded } = state;
  const isSlow = !view && loaded > QUIET_BYTES;
  if (password) return <PasswordForm {...password} />;
  if (isSlow) return <p class="progress">{t("originals.loading", { size: sizeText(loaded) })}</p>;
  return <Notice dismiss={() => say(null)}>{notice}</Notice>;
}

const zoom = (/** @type {number} */ growth) => state.view?.zoom(growth);
const renderers = [
  mount(part("#top"), () => <TopBar place={state.place} say={say} saving={part("#saving")} />),
  mount(part("#messages"), messages),
  mount(part("#bottom"), () => state.place && <BottomBar place={state.place} {...{ go, zoom }} />),
];

window.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.repeat) leave();
  else onKey(event, state.view, turn);
});
addEventListener("hashchange", show);
show();
setUpOffline(fetchManifest(), starting);
