/** library.html: the site's packs and the reader's own, and what is saved of each. */

import { useEffect, useRef, useState } from "preact/hooks";
import { appFiles, packFiles, studioFiles } from "../../packs/file-lists.js";
import { outdatedNotice } from "../../packs/outdated-pages.js";
import { removeSaved, saveOffline } from "../../packs/saving.js";
import { packTitle, safariAdvice, sizeText, timeText } from "../../strings/formatting.js";
import { joinSentences, t } from "../../strings/translate.js";
import { Button, FileInput } from "../../ui/button.jsx";
import { select } from "../../ui/dom.js";
import { mount } from "../../ui/mount.jsx";
import { ErrorAlert, JobStatus, SavingState } from "../saving.jsx";
import { addPackFiles, addPackFromUrl } from "./add-packs.js";
import "../page.js";

/**
 * @import {SaveStatus, PackSaveStatus, OfflineStatus} from "../../packs/offline-status.js"
 * @import {SavingTask} from "../saving.jsx"
 */

/** Each button's label, by its class. */
const BUTTON_LABELS = /** @type {const} */ ({
  save: "library.save",
  update: "offline.update",
  repair: "library.repair",
  remove: "library.remove",
});
/** The button that each state calls for. */
const BUTTON_FOR_STATE = /** @type {const} */ ({
  online: "save",
  outdated: "update",
  damaged: "repair",
});

const state = new SavingState(() => redraw());

/**
 * Return what to say about whether something is saved.
 * @param {SaveStatus} holding
 * @param {StringKey} [updateKey] the string that announces an update
 */
function statusText({ state, bytes, missingBytes }, updateKey = "offline.newEdition") {
  if (state === "saved") return t("library.saved");
  if (state === "damaged") return t("library.damaged");
  const size = sizeText(missingBytes);
  if (state === "outdated") {
    const value = t("offline.toDownload", { size });
    return missingBytes ? t("common.labelled", { name: t(updateKey), value }) : t(updateKey);
  }
  return t(missingBytes && missingBytes < bytes ? "library.partlySaved" : "library.notSaved", {
    size,
  });
}

/**
 * @param {{title: string, status: SaveStatus, facts?: string[], note?: string, warning?: string,
 *   onSave: SavingTask, onRemove: SavingTask | false}} props
 */
function Row({ title, status, facts = [], note = statusText(status), warning, ...actions }) {
  /** @type {(kind: keyof typeof BUTTON_LABELS, work: SavingTask | false) => ComponentChildren} */
  const action = (kind, work) =>
    work && (
      <Button
        class={kind}
        aria-label={t("library.actionOn", { action: t(BUTTON_LABELS[kind]), title })}
        onClick={() => state.run(work)}
      >
        {t(BUTTON_LABELS[kind])}
      </Button>
    );
  return (
    <li data-state={status.state}>
      <div>
        <strong dir="auto">{title}</strong>
        <small>{[...facts, sizeText(status.bytes)].join(" · ")}</small>
        <small class="state">{note}</small>
        <small class="warning">{warning}</small>
      </div>
      <span class="actions">
        {action("remove", actions.onRemove)}
        {status.state !== "saved" && action(BUTTON_FOR_STATE[status.state], actions.onSave)}
      </span>
    </li>
  );
}

/** @param {{status: PackSaveStatus, offline: OfflineStatus, chooseFile(): void}} props */
function PackRow({ status, offline: { manifest, app }, chooseFile }) {
  const { key, pack, record, onSite } = status;
  const from = record?.added?.from;
  /** @type {SavingTask} */
  async function onRemove() {
    const question = t("library.confirmRemoval", { title: packTitle(pack) });
    if (onSite || from || confirm(question)) {
      await removeSaved(manifest, [key], await packFiles(pack));
    }
  }
  /** @type {SavingTask} */
  async function onSave(job) {
    if (onSite) await saveOffline(manifest, { packs: [key] }, job);
    else if (from) await addPackFromUrl(manifest, from, job);
    else chooseFile();
  }
  const facts = [t("common.pageCount", { count: pack.pages })];
  if (pack.documentCount > 1) {
    facts.unshift(t("library.documentCount", { count: pack.documentCount }));
  }
  if (pack.originalBytes) facts.push(t("originals.size", { size: sizeText(pack.originalBytes) }));
  // Two added packs may have the same name.
  if (record?.added?.time) facts.push(t("library.addedAt", { time: timeText(record.added.time) }));
  let note = statusText(status);
  if (status.state === "saved" && !onSite && !record?.added) {
    note = t("library.withdrawn");
  }
  if (status.state === "saved" && ["online", "damaged"].includes(app.state)) {
    note = t("library.needsApp");
  }
  const isStored = Boolean(record) || status.missingBytes < status.bytes;
  return (
    <Row
      {...{ status, facts, note, onSave }}
      title={packTitle(pack)}
      warning={outdatedNotice([status.update])}
      onRemove={isStored && onRemove}
    />
  );
}

/** @param {{offline: OfflineStatus}} props */
function PackLists({ offline }) {
  const { manifest, app, studio, packs } = offline;
  const picker = useRef(/** @type {HTMLInputElement?} */ (null));
  const [address, setAddress] = useState("");
  const chooseFile = () => picker.current?.click();
  /** @param {boolean} onSite */
  const rows = (onSite) =>
    packs
      .filter((status) => status.onSite === onSite)
      .map((status) => <PackRow key={status.key} {...{ status, offline, chooseFile }} />);
  /** @param {File[]} files */
  const onFiles = (files) =>
    state.run(async (job) => void (await addPackFiles(manifest, files, job)));
  /** @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    void state.run(async (job) => {
      if (await addPackFromUrl(manifest, address, job)) setAddress("");
    });
  }
  return (
    <fieldset id="holdings" disabled={Boolean(state.job)}>
      {packs.some(({ onSite }) => onSite) && (
        <section id="site">
          <h2>{t("library.onSite")}</h2>
          <ul>{rows(true)}</ul>
        </section>
      )}
      <section id="added">
        <h2>{t("library.own")}</h2>
        <ul>{rows(false)}</ul>
        <Button icon="plus" onClick={chooseFile}>
          {t("library.addFile")}
        </Button>
        {/* No `accept`: iOS greys out every file whose kind it does not know. */}
        <FileInput multiple ref={picker} onFiles={onFiles} />
        <form onSubmit={onSubmit}>
          <input
            id="address"
            type="url"
            dir="ltr"
            required
            pattern="[Hh][Tt][Tt][Pp][Ss]?://.+"
            aria-label={t("library.address")}
            placeholder="https://…/guide.pack"
            value={address}
            onInput={({ currentTarget }) => setAddress(currentTarget.value)}
          />
          <button>{t("library.add")}</button>
        </form>
      </section>
      <section id="app">
        <h2>{t("library.forOffline")}</h2>
        <ul>
          <Row
            title={t("library.app")}
            status={app}
            note={statusText(app, "offline.newVersion")}
            onSave={(job) => saveOffline(manifest, {}, job)}
            onRemove={
              app.state !== "online" && (() => removeSaved(manifest, ["app"], appFiles(manifest)))
            }
          />
          <Row
            title={t("library.tools")}
            status={studio}
            onSave={(job) => saveOffline(manifest, { studio: true }, job)}
            onRemove={
              studio.missingBytes < studio.bytes &&
              (() => removeSaved(manifest, [], studioFiles(manifest)))
            }
          />
        </ul>
      </section>
    </fieldset>
  );
}

/** Return how much storage the site uses, and whether the browser may clear it. */
async function storageText() {
  const { usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
  if (!usage) return safariAdvice();
  const isPersistent = await navigator.storage.persisted?.();
  const advice = safariAdvice() || t(isPersistent ? "library.persistent" : "library.notPersistent");
  return joinSentences(t("library.usage", { size: sizeText(usage) }), advice);
}

function Library() {
  const { status: offline, error } = state;
  const [storage, setStorage] = useState("");
  useEffect(() => void storageText().then(setStorage, () => {}), [offline]);
  return (
    <>
      {offline && <PackLists offline={offline} />}
      <p id="storage">{storage}</p>
      {error && (
        <div class="task">
          <ErrorAlert error={error} />
        </div>
      )}
      <JobStatus state={state} />
    </>
  );
}

const redraw = mount(select(document, "#library", HTMLElement), () => <Library />);
await state.refresh();
