/** The home screen's "Save offline": one tap for the app and all of the site's packs. */

import { engine } from "../../engine/client.js";
import { outdatedNotice } from "../../packs/outdated-pages.js";
import { saveOffline, removeUnusedFilesIfIdle } from "../../packs/saving.js";
import { fetchManifest } from "../../site.js";
import { safariAdvice, sizeText } from "../../strings/formatting.js";
import { t } from "../../strings/translate.js";
import { select } from "../../ui/dom.js";
import { LibraryLink } from "../../ui/failure.jsx";
import { mount } from "../../ui/mount.jsx";
import { JobStatus, SavingState } from "../saving.jsx";

/** Bytes of packs from which a reader may want to save only some of them. */
const WORTH_CHOOSING = 100e6;

/**
 * A site with a title has no library among its tools.
 * @param {import("../../packs/offline-status.js").OfflineStatus} survey
 */
function needsLibraryLink({ manifest, packs }) {
  const isLarge = packs.length > 1 && packs.reduce((n, { bytes }) => n + bytes, 0) > WORTH_CHOOSING;
  return Boolean(manifest.settings?.title) && (isLarge || packs.some((pack) => !pack.onSite));
}

/**
 * @param {SavingState} state
 * @returns {[status: string, headline: string, detail: string]}
 */
function wording({ job, survey }) {
  if (job) return ["saving", t("offline.saving"), t("offline.meantime")];
  if (!survey) return ["online", t("offline.offer"), ""];
  const { app, packs } = survey;
  const parts = [app, ...packs.filter((pack) => pack.onSite)];
  const lacking = parts.reduce((sum, part) => sum + part.missingBytes, 0);
  const size = lacking
    ? t("offline.toDownload", { size: sizeText(lacking) })
    : t("offline.nothingToDownload");
  /** @param {string} state */
  const any = (state) => parts.some((part) => part.state === state);
  if (any("damaged")) {
    const remedy = t("offline.repair");
    return ["damaged", t("problem.evicted.title"), remedy];
  }
  if (any("outdated")) {
    const what = app.state === "outdated" ? t("offline.newVersion") : t("offline.newEdition");
    return ["outdated", what, t("offline.worksUntilThen", { download: size })];
  }
  if (any("online")) {
    const what = app.state === "saved" ? t("offline.someNotSaved") : t("offline.offer");
    return ["online", what, size];
  }
  if (packs.some((pack) => pack.state === "damaged")) {
    return ["saved", t("offline.available"), t("offline.addedDamaged")];
  }
  const total = sizeText(parts.reduce((sum, part) => sum + part.bytes, 0));
  const offersStudio = survey.studio.missingBytes && !survey.manifest.settings?.title;
  const held = t(offersStudio ? "offline.onDeviceButStudio" : "offline.onDevice", { size: total });
  return ["saved", t("offline.available"), safariAdvice() || held];
}

/** @param {{state: SavingState}} props */
function OfflineCard({ state }) {
  const { job, survey } = state;
  const [status, headline, detail] = wording(state);
  /** @type {import("../saving.jsx").Work} */
  async function saveAll(job) {
    // The engine is downloading the same files, and keeps them.
    const paused = new Promise((resolve) => job.signal.addEventListener("abort", resolve));
    await Promise.race([engine.ready(job.onProgress).catch(() => {}), paused]);
    await saveOffline(state.survey?.manifest ?? (await fetchManifest()), { packs: "all" }, job);
  }
  return (
    <div id="offline" data-state={status}>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path class="down" d="M12 4v11m-5-4 5 5 5-5M5 20h14" />
        <path class="done" d="m5 13 5 5 9-11" />
      </svg>
      <p aria-live="polite">
        <strong>{headline}</strong>{" "}
        <small>
          {detail}
          {!job && survey?.manifest.search && ` ${t("offline.serverNeedsNetwork")}`}
        </small>{" "}
        {survey && needsLibraryLink(survey) && <LibraryLink />}
        <small class="warning">
          {!job && survey && outdatedNotice(survey.packs.map(({ update }) => update))}
        </small>
      </p>
      <button type="button" hidden={!!job || status === "saved"} onClick={() => state.run(saveAll)}>
        {status === "outdated" ? t("offline.update") : t("offline.save")}
      </button>
      <JobStatus state={state} />
    </div>
  );
}

/**
 * @param {Promise<Manifest>} fetching the page's manifest
 * @param {Promise<unknown>} starting settles when the engine has started, or failed to
 */
export async function setUpOffline(fetching, starting) {
  const state = new SavingState(() => redraw());
  const parent = select(document, "#saving", HTMLElement);
  const redraw = mount(parent, () => <OfflineCard state={state} />);
  await state.refresh(fetching);

  // The engine's own downloads count towards a saved copy, and those of old editions can go.
  await starting;
  await state.refresh(fetching);
  const manifest = await fetching.catch(() => null);
  const hosts = manifest && "latest" in manifest ? manifest.latest : manifest;
  if (hosts) await removeUnusedFilesIfIdle(hosts).catch(() => {});
}
