/** The home screen's "Save offline": one tap for the app and all of the site's packs. */

import { engine } from "../../engine/client.js";
import { outdatedNotice } from "../../packs/outdated-pages.js";
import { removeUnusedFilesIfIdle, saveOffline } from "../../packs/saving.js";
import { fetchManifest } from "../../site.js";
import { safariAdvice, sizeText } from "../../strings/formatting.js";
import { t } from "../../strings/translate.js";
import { select } from "../../ui/dom.js";
import { LibraryLink } from "../../ui/failure.jsx";
import { mount } from "../../ui/mount.jsx";
import { JobStatus, SavingState } from "../saving.jsx";

/** Above this many bytes of packs, a reader may want to save only some of them. */
const LARGE_SITE_BYTES = 100e6;

/**
 * Return whether the card must link to the library, since a site with a title has no other link to
 * it.
 * @param {import("../../packs/offline-status.js").OfflineStatus} survey
 */
function needsLibraryLink({ manifest, packs }) {
  const isLarge =
    packs.length > 1 && packs.reduce((n, { bytes }) => n + bytes, 0) > LARGE_SITE_BYTES;
  return Boolean(manifest.settings?.title) && (isLarge || packs.some((pack) => !pack.onSite));
}

/**
 * Return the card's state and its words.
 * @param {SavingState} state
 * @returns {[state: string, headline: string, detail: string]}
 */
function cardText({ job, status }) {
  if (job) return ["saving", t("offline.saving"), t("offline.meantime")];
  if (!status) return ["online", t("offline.offer"), ""];
  const { app, packs } = status;
  const parts = [app, ...packs.filter((pack) => pack.onSite)];
  const missingBytes = parts.reduce((sum, part) => sum + part.missingBytes, 0);
  const size = missingBytes
    ? t("offline.toDownload", { size: sizeText(missingBytes) })
    : t("offline.nothingToDownload");
  /** @param {string} state */
  const anyIs = (state) => parts.some((part) => part.state === state);
  if (anyIs("damaged")) {
    const remedy = t("offline.repair");
    return ["damaged", t("problem.evicted.title"), remedy];
  }
  if (anyIs("outdated")) {
    const headline = app.state === "outdated" ? t("offline.newVersion") : t("offline.newEdition");
    return ["outdated", headline, t("offline.worksUntilThen", { download: size })];
  }
  if (anyIs("online")) {
    const headline = app.state === "saved" ? t("offline.someNotSaved") : t("offline.offer");
    return ["online", headline, size];
  }
  if (packs.some((pack) => pack.state === "damaged")) {
    return ["saved", t("offline.available"), t("offline.addedDamaged")];
  }
  const total = sizeText(parts.reduce((sum, part) => sum + part.bytes, 0));
  const offersStudio = status.studio.missingBytes && !status.manifest.settings?.title;
  const key = offersStudio ? "offline.onDeviceButStudio" : "offline.onDevice";
  return ["saved", t("offline.available"), safariAdvice() || t(key, { size: total })];
}

/** @param {{state: SavingState}} props */
function OfflineCard({ state }) {
  const { job, status } = state;
  const [cardState, headline, detail] = cardText(state);
  /** @type {import("../saving.jsx").SavingTask} */
  async function saveAll(job) {
    // The engine is downloading the same files, and keeps them.
    const paused = new Promise((resolve) => job.signal.addEventListener("abort", resolve));
    await Promise.race([engine.ready(job.onProgress).catch(() => {}), paused]);
    await saveOffline(state.status?.manifest ?? (await fetchManifest()), { packs: "all" }, job);
  }
  return (
    <div id="offline" data-state={cardState}>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path class="down" d="M12 4v11m-5-4 5 5 5-5M5 20h14" />
        <path class="done" d="m5 13 5 5 9-11" />
      </svg>
      <p aria-live="polite">
        <strong>{headline}</strong>{" "}
        <small>
          {detail}
          {!job && status?.manifest.search && ` ${t("offline.serverNeedsNetwork")}`}
        </small>{" "}
        {status && needsLibraryLink(status) && <LibraryLink />}
        <small class="warning">
          {!job && status && outdatedNotice(status.packs.map(({ update }) => update))}
        </small>
      </p>
      <button
        type="button"
        hidden={!!job || cardState === "saved"}
        onClick={() => state.run(saveAll)}
      >
        {cardState === "outdated" ? t("offline.update") : t("offline.save")}
      </button>
      <JobStatus state={state} />
    </div>
  );
}

/**
 * Show the card, and keep it up to date.
 * @param {Promise<Manifest>} manifestRequest
 * @param {Promise<unknown>} engineStarted settles when the engine has started, or failed to
 */
export async function setUpOffline(manifestRequest, engineStarted) {
  const state = new SavingState(() => redraw());
  const parent = select(document, "#saving", HTMLElement);
  const redraw = mount(parent, () => <OfflineCard state={state} />);
  await state.refresh(manifestRequest);

  // The engine's own downloads count towards a saved copy, and old editions' files can go.
  await engineStarted;
  await state.refresh(manifestRequest);
  const manifest = await manifestRequest.catch(() => null);
  const latestManifest = manifest && "latest" in manifest ? manifest.latest : manifest;
  if (latestManifest) await removeUnusedFilesIfIdle(latestManifest).catch(() => {});
}
