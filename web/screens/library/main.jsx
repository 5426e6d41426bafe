/** library.html: the site's packs and the reader's own, and what is saved of each. */

import { useEffect, useRef, useState } from "preact/hooks";
import { outdatedNotice } from "../../packs/outdated-pages.js";
import { removeSaved, saveOffline } from "../../packs/saving.js";
import { appFiles, packFiles, studioFiles } from "../../packs/file-lists.js";
import { packTitle, safariAdvice, sizeText, timeText } from "../../strings/formatting.js";
import { joinSentences, t } from "../../strings/translate.js";
import { Button, FileInput } from "../../ui/button.jsx";
import { select } from "../../ui/dom.js";
import { mount } from "../../ui/mount.jsx";
import { Alert, JobStatus, SavingState } from "../saving.jsx";
import { addFiles, addUrl } from "./add-packs.js";
import "../page.js";

/**
 * @import {SaveStatus, PackSaveStatus, OfflineStatus} from "../../packs/offline-status.js"
 * @import {Work} from "../saving.jsx"
 */

/** Each button's label, by its class. */
const LABELS = /** @type {const} */ ({
  save: "library.save",
  update: "offline.update",
  repair: "library.repair",
  remove: "library.remove",
});
const SAVING = /** @type {const} */ ({ online: "save", outdated: "update", damaged: "repair" });

const state = new SavingState(() => redraw());

/**
 * @param {SaveStatus} holding
 * @param {StringKey} [news] that there is a new one
 */
function stateText({ state, bytes, missingBytes: lacking }, news = "offline.newEdition") {
  if (state === "saved") return t("library.saved");
  if (state === "damaged") return t("library.damaged");
  const size = sizeText(lacking);
  if (state === "outdated") {
    const value = t("offline.toDownload", { size });
    return lacking ? t("common.labelled", { name: t(news), value }) : t(news);
  }
  return t(lacking && lacking < bytes ? "library.partlySaved" : "library.notSaved", { size });
}

/**
 * @param {{title: string, holding: SaveStatus, facts?: string[], note?: string, warning?: string,
 *   onSave: Work, onRemove: Work | false}} props
 */
function Row({ title, holding, facts = [], note = stateText(holding), warning, ...actions }) {
  /** @type {(kind: keyof typeof LABELS, work: Work | false) => ComponentChildren} */
  const action = (kind, work) =>
    work && (
      <Button
        class={kind}
        aria-label={t("library.actionOn", { action: t(LABELS[kind]), title })}
        onClick={() => state.run(work)}
      >
        {t(LABELS[kind])}
      </Button>
    );
  return (
    <li data-state={holding.state}>
      <div>
        <strong dir="auto">{title}</strong>
        <small>{[...facts, sizeText(holding.bytes)].join(" · ")}</small>
        <small class="state">{note}</small>
        <small class="warning">{warning}</small>
      </div>
      <span class="actions">
        {action("remove", actions.onRemove)}
        {holding.state !== "saved" && action(SAVING[holding.state], actions.onSave)}
      </span>
    </li>
  );
}

/** @param {{holding: PackSaveStatus, survey: OfflineStatus, chooseFile(): void}} props */
function PackRow({ holding, survey: { manifest, app }, chooseFile }) {
  const { key, pack, record, onSite } = holding;
  const from = record?.added?.from;
  /** @type {Work} */
  async function onRemove() {
    const only = t("library.confirmRemoval", { title: packTitle(pack) });
    if (onSite || from || confirm(only)) await removeSaved(manifest, [key], await packFiles(pack));
  }
  /** @type {Work} */
  async function onSave(job) {
    if (onSite) await saveOffline(manifest, { packs: [key] }, job);
    else if (from) await addUrl(manifest, from, job);
    else chooseFile();
  }
  const facts = [t("common.pageCount", { count: pack.pages })];
  if (pack.documentCount > 1)
    facts.unshift(t("library.documentCount", { count: pack.documentCount }));
  if (pack.originalBytes) facts.push(t("originals.size", { size: sizeText(pack.originalBytes) }));
  // Two added packs may have the same name.
  if (record?.added?.time) facts.push(t("library.addedAt", { time: timeText(record.added.time) }));
  let note = stateText(holding);
  if (holding.state === "saved" && !onSite && !record?.added) {
    note = t("library.withdrawn");
  }
  if (holding.state === "saved" && ["online", "damaged"].includes(app.state)) {
    note = t("library.needsApp");
  }
  const isStored = Boolean(record) || holding.missingBytes < holding.bytes;
  return (
    <Row
      {...{ holding, facts, note, onSave }}
      title={packTitle(pack)}
      warning={outdatedNotice([holding.update])}
      onRemove={isStored && onRemove}
    />
  );
}

/** @param {{survey: OfflineStatus}} props */
function Holdings({ survey }) {
  const { manifest, app, studio, packs } = survey;
  const picker = useRef(/** @type {HTMLInputElement?} */ (null));
  const [address, setAddress] = useState("");
  const chooseFile = () => picker.current?.click();
  /** @param {boolean} onSite */
  const rows = (onSite) =>
    packs
      .filter((holding) => holding.onSite === onSite)
      .map((holding) => <PackRow key={holding.key} {...{ holding, survey, chooseFile }} />);
  /** @param {File[]} files */
  const onFiles = (files) => state.run(async (job) => void (await addFiles(manifest, files, job)));
  /** @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    void state.run(async (job) => {
      if (await addUrl(manifest, address, job)) setAddress("");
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
            holding={app}
            note={stateText(app, "offline.newVersion")}
            onSave={(job) => saveOffline(manifest, {}, job)}
            onRemove={
              app.state !== "online" && (() => removeSaved(manifest, ["app"], appFiles(manifest)))
            }
          />
          <Row
            title={t("library.tools")}
            holding={studio}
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

async function storageText() {
  const { usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
  if (!usage) return safariAdvice();
  const isKept = await navigator.storage.persisted?.();
  const advice = safariAdvice() || t(isKept ? "library.persistent" : "library.notPersistent");
  return joinSentences(t("library.usage", { size: sizeText(usage) }), advice);
}

function Library() {
  const { survey, error } = state;
  const [storage, setStorage] = useState("");
  useEffect(() => void storageText().then(setStorage, () => {}), [survey]);
  return (
    <>
      {survey && <Holdings survey={survey} />}
      <p id="storage">{storage}</p>
      {error && (
        <div class="task">
          <Alert error={error} />
        </div>
      )}
      <JobStatus state={state} />
    </>
  );
}

const redraw = mount(select(document, "#library", HTMLElement), () => <Library />);
await state.refresh();
