/**
 * Getting files from the publisher: by the file picker, or dropped on the page alone or in folders.
 */

import { create } from "../../../ui/dom.js";
import { python } from "../python.js";
import { showNotice } from "../state/store.js";

/** @typedef {{file: Blob, path: string}} ChosenFile */

/** @type {HTMLInputElement | undefined} kept here, or Safari would collect it while open */
let picker;

/**
 * Open the file picker.
 * @param {Partial<HTMLInputElement>} options
 * @param {(file: File) => void} onChosen
 */
export function pickFile(options, onChosen) {
  picker = create("input", { type: "file", ...options });
  picker.onchange = () => picker?.files?.[0] && onChosen(picker.files[0]);
  picker.click();
}

/**
 * Sort files in place by path, with page2 before page10.
 * @param {ChosenFile[]} files
 */
export function sortByPath(files) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return files.sort((a, b) => compare(a.path, b.path));
}

/**
 * Yield every file in a dropped folder and its subfolders.
 * @param {FileSystemEntry} entry
 * @returns {AsyncGenerator<FileSystemFileEntry>}
 */
async function* walkFolder(entry) {
  if (!entry.isDirectory) return yield /** @type {FileSystemFileEntry} */ (entry);
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {() => Promise<FileSystemEntry[]>} returns the next few entries, or none at the end */
  const read = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await read(); entries.length; entries = await read()) {
    for (const each of entries) yield* walkFolder(each);
  }
}

/**
 * Return the files of a dropped folder that can be indexed, and say which were skipped.
 * @type {(folder: FileSystemEntry) => Promise<ChosenFile[]>}
 */
async function readFolder(folder) {
  const entries = new Map();
  for await (const entry of walkFolder(folder)) entries.set(entry.fullPath.slice(1), entry);
  /** @type {{paths: string[], notice: string}} */
  const { paths, notice } = await python.invoke("inputs:filter_folder", folder.name, [
    ...entries.keys(),
  ]);
  // As a function, this notice is not replaced by the next plain message.
  if (notice) showNotice({ text: () => notice });
  const open = async (/** @type {string} */ path) => ({
    path,
    file: await new Promise((resolve, reject) => entries.get(path).file(resolve, reject)),
  });
  return Promise.all(paths.map(open));
}

/** @param {DataTransfer} transfer which can be read only during its event */
async function readDroppedFiles(transfer) {
  const lists = [...transfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return readFolder(entry);
    return file ? [{ file, path: file.name }] : [];
  });
  return sortByPath((await Promise.all(lists)).flat());
}

/**
 * Accept files that are dropped on the page while no dialog is open.
 * @param {(files: Promise<ChosenFile[]>) => void} onChosen
 */
export function watchDrops(onChosen) {
  const { classList } = document.body;
  const acceptsDrop = () => !document.querySelector("dialog[open]");
  window.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Otherwise the browser would leave the studio, and show the file.
    event.preventDefault();
    if (acceptsDrop()) classList.add("dragging");
    else event.dataTransfer.dropEffect = "none";
  });
  window.addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) classList.remove("dragging");
  });
  window.addEventListener("drop", (event) => {
    classList.remove("dragging");
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (acceptsDrop()) onChosen(readDroppedFiles(event.dataTransfer));
  });
}
