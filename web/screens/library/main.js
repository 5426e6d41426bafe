/** library.html: the site's packs and the reader's own, and what is saved of each. */

import "../page.js";
import { create, select } from "../../ui/dom.js";
import { pageCount } from "../../strings/pages.js";
import { fetchManifest } from "../../site.js";
import { addFile, addUrl } from "./adding.js";
import { outdatedNotice } from "../../packs/printed.js";
import { watchRecords } from "../../storage/records.js";
import { remove, save } from "../../packs/saving.js";
import { appFiles, packFiles, studioFiles, survey } from "../../packs/survey.js";
import { Task } from "../../packs/task.js";
import { packTitle, safariAdvice, sizeText, WHEN } from "../../strings/saving.js";

/** @import {Manifest} from "../../site.js" */
/** @import {Job} from "../../packs/saving.js" */
/** @import {Holding, PackHolding} from "../../packs/survey.js" */
/** @typedef {(job: Job) => Promise<void>} Work */

const SAVE_LABELS = { online: "Save", outdated: "Update", damaged: "Repair", saved: "" };

/** @param {string} selector */
const part = (selector) => select(document, selector, HTMLElement);
const picker = select(document, "#file", HTMLInputElement);
const address = select(document, "#address", HTMLInputElement);
const task = new Task(show);
/** @type {Manifest} the newest that is known */
let manifest;
let asked = 0;

/** @param {Holding} holding */
function stateText({ state, bytes, lacking }) {
  if (state === "saved") return "Saved";
  if (state === "damaged") return "Part of it is gone. Your notes are safe.";
  if (state === "outdated") return `A new edition is out: ${sizeText(lacking)} to download`;
  return lacking < bytes ? `Not saved: ${sizeText(lacking)} to go` : "Not saved";
}

/**
 * @param {string} title
 * @param {string[]} facts
 * @param {Holding} holding
 * @param {{get?: Work, drop?: Work, note?: string, warning?: string}} options
 */
function row(title, facts, holding, { get, drop, note = stateText(holding), warning = "" }) {
  /** @type {(label: string, onclick: () => void) => HTMLButtonElement} */
  const button = (label, onclick) => {
    const properties = { onclick, disabled: task.busy, ariaLabel: `${label} ${title}` };
    return create(
      "button",
      { type: "button", className: label.toLowerCase(), ...properties },
      label,
    );
  };
  const label = SAVE_LABELS[holding.state];
  const item = create(
    "li",
    {},
    create(
      "div",
      {},
      create("strong", { dir: "auto" }, title),
      create("small", {}, [...facts, sizeText(holding.bytes)].join(" · ")),
      create("small", { className: "state" }, note),
      create("small", { className: "warning" }, warning),
    ),
  );
  item.dataset.state = holding.state;
  const actions = item.appendChild(create("span", { className: "actions" }));
  if (drop) actions.append(button("Remove", () => task.run(drop)));
  if (get && label) actions.append(button(label, () => task.run(get)));
  return item;
}

/** @param {PackHolding} holding */
function packRow(holding) {
  const { key, pack, record, onSite, state } = holding;
  const from = record?.added?.from;
  /** @type {Work} */
  const drop = async () => {
    const only = `Remove “${packTitle(pack)}”? This site has no copy of it. Notes are kept.`;
    if (onSite || from || confirm(only)) await remove(manifest, [key], await packFiles(pack));
  };
  /** @type {Work} */
  const get = async (job) => {
    if (onSite) await save(manifest, { packs: [key] }, job);
    else if (from) await addUrl(manifest, from, job);
    else picker.click();
  };
  const gone = !onSite && !record?.added && state === "saved";
  const facts = [pageCount(pack.pages)];
  if (pack.documentCount > 1) facts.unshift(`${pack.documentCount.toLocaleString("en")} documents`);
  // Two added packs may have the same name.
  if (record?.added?.time) facts.push(`added ${WHEN.format(record.added.time)}`);
  return row(packTitle(pack), facts, holding, {
    get,
    drop: record || holding.lacking < holding.bytes ? drop : undefined,
    note: gone ? "Saved, but no longer on the site" : undefined,
    warning: outdatedNotice([holding.update]),
  });
}

/** @param {import("../../packs/survey.js").Survey} found */
function showSurvey({ app, studio, packs }) {
  part("#site ul").replaceChildren(...packs.filter((pack) => pack.onSite).map(packRow));
  part("#added ul").replaceChildren(...packs.filter((pack) => !pack.onSite).map(packRow));
  const appRow = row("The app", [], app, {
    get: (job) => save(manifest, {}, job),
    drop: app.state === "online" ? undefined : () => remove(manifest, ["app"], appFiles(manifest)),
    note: stateText(app).replace("edition", "version"),
  });
  const studioRow = row("The studio and PDF export", [], studio, {
    get: (job) => save(manifest, { studio: true }, job),
    drop:
      studio.lacking < studio.bytes ? () => remove(manifest, [], studioFiles(manifest)) : undefined,
  });
  part("#app ul").replaceChildren(appRow, studioRow);
}

async function showStorage() {
  const { usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
  const kept = (await navigator.storage?.persisted?.())
    ? "The browser has agreed to keep them."
    : "The browser may clear them when it is short of space; installing the app helps.";
  const using = usage ? `Files from this address take ${sizeText(usage)}. ` : "";
  part("#storage").textContent = using + (safariAdvice() || (using && kept));
}

async function show() {
  const turn = ++asked;
  for (const button of document.querySelectorAll("section button")) {
    button.toggleAttribute("disabled", task.busy);
  }
  if (task.busy) return;
  try {
    // Once the app's copy is removed, there may be no manifest but the one from before.
    const running = await fetchManifest().catch((error) => manifest ?? Promise.reject(error));
    const found = await survey(running);
    if (turn !== asked) return;
    manifest = found.manifest;
    showSurvey(found);
    part("#holdings").hidden = false;
  } catch (error) {
    task.fail(error);
  }
  await showStorage().catch(() => {});
}

/** @param {File[]} files */
function addFiles(files) {
  return task.run(async (job) => {
    for (const file of files) await addFile(manifest, file, job);
  });
}

part("main").append(task.element);
part("#choose").onclick = () => picker.click();
picker.onchange = () => {
  void addFiles([...(picker.files ?? [])]);
  picker.value = "";
};
part("form").onsubmit = (event) => {
  event.preventDefault();
  const { value } = address;
  void task.run(async (job) => {
    await addUrl(manifest, value, job);
    address.value = "";
  });
};
watchRecords(show);
await show();
