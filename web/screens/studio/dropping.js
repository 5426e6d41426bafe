/** Files and folders that are dropped on the page. */

/** @typedef {{file: Blob, path: string}} Dropped */

/** What is taken from a folder. A file that is dropped itself is judged by its content. */
const WANTED = /\.(pdf|pack|jpe?g|jfif|png|tiff?|webp|avif|hei[cf]|hif|bmp|gif|jp2|p[bgpn]m)$/i;
const HIDDEN = /^(\.|~\$|__MACOSX$)/;

/** @param {Dropped[]} files sorted in place, page2 before page10 */
export function inOrder(files) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  return files.sort((a, b) => compare(a.path, b.path));
}

/**
 * @param {FileSystemDirectoryEntry} folder
 * @returns {AsyncGenerator<Dropped>}
 */
async function* filesIn(folder) {
  const reader = folder.createReader();
  /** @type {() => Promise<FileSystemEntry[]>} gives some, and at last none */
  const read = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await read(); entries.length; entries = await read()) {
    for (const entry of entries.filter(({ name }) => !HIDDEN.test(name))) {
      if (entry.isDirectory) yield* filesIn(/** @type {FileSystemDirectoryEntry} */ (entry));
      else if (WANTED.test(entry.name)) {
        const source = /** @type {FileSystemFileEntry} */ (entry);
        const file = await new Promise((resolve, reject) => source.file(resolve, reject));
        yield { file, path: entry.fullPath.slice(1) };
      }
    }
  }
}

/**
 * @param {DataTransfer} transfer which can be read only during its event
 * @returns {Promise<Dropped[]>}
 */
async function dropped(transfer) {
  const items = [...transfer.items].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  const files = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) {
      const before = files.length;
      for await (const each of filesIn(/** @type {FileSystemDirectoryEntry} */ (entry))) {
        files.push(each);
      }
      if (files.length === before) {
        throw new Error(`${entry.name}: the folder holds no PDF or image; drop another.`);
      }
    } else if (file) files.push({ file, path: file.name });
  }
  return inOrder(files);
}

/** @param {(files: Promise<Dropped[]>) => void} take */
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
