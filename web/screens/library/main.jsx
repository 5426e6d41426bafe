/** library.html: the site's packs and the reader's own, and what is saved of each. */

import { useEffect, useRef, useState } from "preact/hooks";
import { outdatedNotice } from "../../packs/printed.js";
import { remove, save } from "../../packs/saving.js";
import { appFiles, packFiles, studioFiles } from "../../packs/survey.js";
import { counted } from "../../strings/pages.js";
import { WHEN, packTitle, safariAdvice, sizeText } from "../../strings/saving.js";
import { Button, FileInput } from "../../ui/button.jsx";
import { select } from "../../ui/dom.js";
import { mount } from "../../ui/mount.jsx";
import { Alert, JobStatus, SavingState } from "../saving.jsx";
import { addFiles, addUrl } from "./adding.js";
import "../page.js";

/**
 * @import {Holding, PackHolding, Survey} from "../../packs/survey.js"
 * @import {Work} from "../saving.jsx"
 */

const SAVE_LABELS = { online: "Save", outdated: "Update", damaged: "Repair", saved: "" };

const state = new SavingState(() => redraw());

/**
 * @param {Holding} holding
 * @param {string} [next] what a new one is called
 */
function stateText({ state, bytes, lacking }, next = "edition") {
  if (state === "saved") return "Saved";
  if (state === "damaged") return "Part of it is gone. Your notes are safe.";
  if (state === "outdated") {
    return `A new ${next} is out${lacking ? `: ${sizeText(lacking)} to download` : ""}`;
  }
  return lacking && lacking < bytes ? `Not saved: ${sizeText(lacking)} to go` : "Not saved";
}

/**
 * @param {{title: string, holding: Holding, facts?: string[], note?: string, warning?: string,
 *   onSave: Work, onRemove: Work | false}} props
 */
function Row({ title, holding, facts = [], note = stateText(holding), warning, ...actions }) {
  /** @type {(label: string, work: Work | false) => ComponentChildren} */
  const action = (label, work) =>
    label &&
    work && (
      <Button
        class={label.toLowerCase()}
        aria-label={`${label} ${title}`}
        onClick={() => state.run(work)}
      >
        {label}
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
        {action("Remove", actions.onRemove)}
        {action(SAVE_LABELS[holding.state], actions.onSave)}
      </span>
    </li>
  );
}

/** @param {{holding: PackHolding, survey: Survey, chooseFile(): void}} props */
function PackRow({ holding, survey: { manifest, app }, chooseFile }) {
  const { key, pack, record, onSite } = holding;
  const from = record?.added?.from;
  /** @type {Work} */
  async function onRemove() {
    const only = `Remove “${packTitle(pack)}”? This site has no copy of it. Notes are kept.`;
    if (onSite || from || confirm(only)) await remove(manifest, [key], await packFiles(pack));
  }
  /** @type {Work} */
  async function onSave(job) {
    if (onSite) await save(manifest, { packs: [key] }, job);
    else if (from) await addUrl(manifest, from, job);
    else chooseFile();
  }
  const facts = [counted(pack.pages, "page")];
  if (pack.documentCount > 1) facts.unshift(`${pack.documentCount.toLocaleString("en")} documents`);
  // Two added packs may have the same name.
  if (record?.added?.time) facts.push(`added ${WHEN.format(record.added.time)}`);
  let note = stateText(holding);
  if (holding.state === "saved" && !onSite && !record?.added) {
    note = "Saved, but no longer on the site";
  }
  if (holding.state === "saved" && ["online", "damaged"].includes(app.state)) {
    note = "On this device. To use it with no network, save the app below.";
  }
  const isStored = Boolean(record) || holding.lacking < holding.bytes;
  return (
    <Row
      {...{ holding, facts, note, onSave }}
      title={packTitle(pack)}
      warning={outdatedNotice([holding.update])}
      onRemove={isStored && onRemove}
    />
  );
}

/** @param {{survey: Survey}} props */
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
          <h2>On this site</h2>
          <ul>{rows(true)}</ul>
        </section>
      )}
      <section id="added">
        <h2>Your own</h2>
        <ul>{rows(false)}</ul>
        <Button icon="plus" onClick={chooseFile}>
          Add a pack from a file
        </Button>
        {/* No `accept`: iOS greys out every file whose kind it does not know. */}
        <FileInput multiple ref={picker} onFiles={onFiles} />
        <form onSubmit={onSubmit}>
          <input
            id="address"
            type="url"
            required
            pattern="[Hh][Tt][Tt][Pp][Ss]?://.+"
            aria-label="A pack’s address"
            placeholder="https://…/guide.pack"
            value={address}
            onInput={({ currentTarget }) => setAddress(currentTarget.value)}
          />
          <button>Add</button>
        </form>
      </section>
      <section id="app">
        <h2>To work offline</h2>
        <ul>
          <Row
            title="The app"
            holding={app}
            note={stateText(app, "version")}
            onSave={(job) => save(manifest, {}, job)}
            onRemove={
              app.state !== "online" && (() => remove(manifest, ["app"], appFiles(manifest)))
            }
          />
          <Row
            title="The studio and PDF export"
            holding={studio}
            onSave={(job) => save(manifest, { studio: true }, job)}
            onRemove={
              studio.lacking < studio.bytes && (() => remove(manifest, [], studioFiles(manifest)))
            }
          />
        </ul>
      </section>
    </fieldset>
  );
}

async function storageText() {
  const { usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
  const kept = (await navigator.storage?.persisted?.())
    ? "The browser has agreed to keep them."
    : "The browser may clear them when it is short of space; installing the app helps.";
  const using = usage ? `Files from this address take ${sizeText(usage)}. ` : "";
  return using + (safariAdvice() || (using && kept));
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
