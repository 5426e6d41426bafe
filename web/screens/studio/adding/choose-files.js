/** Files that are chosen, or dropped on the page alone or in folders. */

import { create } from "../../../ui/dom.js";
import { python } from "../python.js";
import { tell } from "../state/store.js";

/** @typedef {{file: Blob, path: string}} Chosen */

/** @type {HTMLInputElement | undefined} Safari forgets an input that nothing refers to. */
let picker;

/**
 * Open the file picker.
 * @param {Partial<HTMLInputElement>} options
 * @param {(file: File) => void} take
 */
export function pickFile(options, take) {
  picker = create("input", { type: "file", ...options });
  picker.onchange = () => picker?.files?.[0] && take(picker.files[0]);
  picker.click();
}

/** @param {Chosen[]} files sorted in place, page2 before page10 */
export function inOrder(files) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return files.sort((a, b) => compare(a.path, b.path));
}

/**
 * @param {FileSystemEntry} entry
 * @returns {AsyncGenerator<FileSystemFileEntry>}
 */
async function* walk(entry) {
  if (!entry.isDirectory) return yield /** @type {FileSystemFileEntry} */ (entry);
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {() => Promise<FileSystemEntry[]>} gives some, and at last none */
  const read = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await read(); entries.length; entries = await read()) {
    for (const each of entries) yield* walk(each);
  }
}

/** @type {(folder: FileSystemEntry) => Promise<Chosen[]>} */
async function filesIn(folder) {
  const entries = new Map();
  for await (const entry of walk(folder)) entries.set(entry.fullPath.slice(1), entry);
  /** @type {{paths: string[], notice: string}} */
  const { paths, notice } = await python.ask("inputs:filter_folder", folder.name, [...entries.keys()]);
  // As a function, it outlasts the news of the files that were taken.
  if (notice) tell({ text: () => notice });
  const open = async (/** @type {string} */ path) => ({
    path,
    file: await new Promise((resolve, reject) => entries.get(path).file(resolve, reject)),
  });
  return Promise.all(paths.map(open));
}

/** @param {DataTransfer} transfer which can be read only during its event */
async function dropped(transfer) {
  const lists = [...transfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesIn(entry);
    return file ? [{ file, path: file.name }] : [];
  });
  return inOrder((await Promise.all(lists)).flat());
}

/** @param {(files: Promise<Chosen[]>) => void} take */
export function watchDrops(take) {
  const { classList } = document.body;
  const isWelcome = () => !document.querySelector("dialog[open]");
  window.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Otherwise the browser would leave the studio, and show the file.
    event.preventDefault();
    if (isWelcome()) classList.add("dragging");
    else event.dataTransfer.dropEffect = "none";
  });
  window.addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) classList.remove("dragging");
  });
  window.addEventListener("drop", (event) => {
    classList.remove("dragging");
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (isWelcome()) take(dropped(event.dataTransfer));
  });
}
