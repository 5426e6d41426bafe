/**
 * Every page imports this: it registers the service worker, keeps tabs on one version, and guards
 * against double taps.
 */

import { watchBack } from "../ui/back.js";
import { guardDoubleTaps } from "../ui/double-tap.js";
import { savedRecords, watchRecords } from "../storage/records.js";
import { installed } from "../packs/service-worker.js";
import { VERSION } from "../site.js";

guardDoubleTaps(document.documentElement);
watchBack();

// Plain HTTP and some private windows have none. The site then works online, as any page does.
installed().catch(() => {});

// From the moment that another version is saved, this page would be served that version's files.
watchRecords(async () => {
  const saved = (await savedRecords()).app;
  if (saved && !saved.abandoned && saved.manifest.version !== VERSION) location.reload();
});
