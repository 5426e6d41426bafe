/**
 * The set-up that every page imports. It registers the service worker, keeps tabs on one version of
 * the app, guards against double taps, and waits for the page's language.
 */

import { saveOfflinePageStrings } from "../packs/offline-page.js";
import { installServiceWorker } from "../packs/service-worker.js";
import { VERSION } from "../site.js";
import { savedRecords, watchRecords } from "../storage/records.js";
import { watchBack } from "../ui/back.js";
import { create } from "../ui/dom.js";
import { guardDoubleTaps } from "../ui/double-tap.js";
import { loadLanguage } from "../ui/language.js";

guardDoubleTaps(document.documentElement);
watchBack();

// Plain HTTP and some private windows have no service worker. The site then works only online.
installServiceWorker().catch(() => {});

// From the moment that another version is saved, this page would be served that version's files.
watchRecords(async () => {
  const saved = (await savedRecords()).app;
  if (saved && !saved.abandoned && saved.manifest.version !== VERSION) location.reload();
});

await loadLanguage().catch((problem) => {
  document.body.replaceChildren(
    create("p", { className: "column", role: "alert" }, problem.message),
  );
  addEventListener("online", () => location.reload());
  throw problem;
});
saveOfflinePageStrings();
