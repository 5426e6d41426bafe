/** The home screen's "Save offline": one tap for the app and all of the site's packs. */

import { select } from "../../ui/dom.js";
import { engine } from "../../engine/engine.js";
import { outdatedNotice } from "../../packs/printed.js";
import { watchRecords } from "../../storage/records.js";
import { save, tidy } from "../../packs/saving.js";
import { survey } from "../../packs/survey.js";
import { Task } from "../../packs/task.js";
import { safariAdvice, sizeText } from "../../strings/saving.js";
import { fetchManifest } from "../../site.js";

/** @import {Manifest} from "../../site.js" */

const card = select(document, "#offline", HTMLElement);
const [headline, detail] = ["strong", "small"].map((tag) => select(card, tag, HTMLElement));
const button = select(card, "button", HTMLButtonElement);
const warning = select(card, ".warning", HTMLElement);

/**
 * @param {import("../../packs/survey.js").Survey} found
 * @returns {[state: string, headline: string, detail: string]}
 */
function wording({ app, packs }) {
  const parts = [app, ...packs.filter((pack) => pack.onSite)];
  const size = sizeText(parts.reduce((sum, part) => sum + part.lacking, 0));
  /** @param {string} state */
  const any = (state) => parts.some((part) => part.state === state);
  if (any("damaged")) {
    return [
      "damaged",
      "Part of the saved copy is gone",
      "Save again to repair it. Notes are safe.",
    ];
  }
  if (any("outdated")) {
    const what = app.state === "outdated" ? "A new version is out" : "A new edition is out";
    return ["outdated", what, `${size} to download. Yours works until then.`];
  }
  if (any("online")) {
    const what = app.state === "saved" ? "Some packs are not saved" : "Use it with no network";
    return ["online", what, `${size} to download`];
  }
  if (packs.some((pack) => pack.state === "damaged")) {
    return ["saved", "Available offline", "A pack that you added is damaged: see the library."];
  }
  const total = sizeText(parts.reduce((sum, part) => sum + part.bytes, 0));
  return ["saved", "Available offline", safariAdvice() || `${total} on this device`];
}

/**
 * @param {Promise<Manifest>} fetching the page's manifest
 * @param {Promise<unknown>} starting settles when the engine has started, or failed to
 */
export async function setUpOffline(fetching, starting) {
  const task = new Task(show);
  card.append(task.element);
  let asked = 0;

  async function show() {
    const turn = ++asked;
    if (task.busy) return put("saving", "Saving…", "You can scan in the meantime.");
    const found = await fetching.then(survey).catch(() => null);
    if (turn !== asked) return;
    if (found) put(...wording(found), outdatedNotice(found.packs.map(({ update }) => update)));
    else put("online", "Use it with no network", "");
    if ((await fetching.catch(() => null))?.search && turn === asked) {
      detail.append(" (the search server’s pages need a network)");
    }
  }

  /** @type {(state: string, first: string, second: string, notice?: string) => void} */
  function put(state, first, second, notice = "") {
    card.dataset.state = state;
    headline.textContent = first;
    detail.textContent = second;
    warning.textContent = notice;
    button.textContent = state === "outdated" ? "Update" : "Save offline";
    button.hidden = state === "saved" || state === "saving";
  }

  button.onclick = () =>
    task.run(async (job) => {
      // The engine is downloading the same files, and keeps them.
      const paused = new Promise((resolve) => job.signal.addEventListener("abort", resolve));
      await Promise.race([engine.ready(job.onProgress).catch(() => {}), paused]);
      const known = await fetching.catch(fetchManifest);
      await save(known.latest ?? known, { packs: "all" }, job);
      fetching = fetchManifest().catch(() => known);
    });
  button.disabled = false;
  watchRecords(show);
  await show();

  // The engine's own downloads count towards a saved copy, and those of old editions can go.
  await starting;
  await show();
  const manifest = await fetching.catch(() => null);
  const hosts = manifest && "latest" in manifest ? manifest.latest : manifest;
  if (hosts) await tidy(hosts).catch(() => {});
}
