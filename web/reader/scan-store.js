/** Stores the flat scans that a reader has taken, on the device, until they are deleted. */

import { engine } from "../engine/client.js";
import { Database } from "../storage/database.js";
import { saveFile } from "../ui/save-file.js";

/** @typedef {import("../engine/worker/scans.js").Scan & {id: number}} StoredScan */

const TABLE = "scans";
const database = new Database("paragraph-scans", (created) => {
  created.createObjectStore(TABLE, { keyPath: "id", autoIncrement: true });
});

/** @param {() => void} listener */
export const watchScans = (listener) => database.watch(TABLE, listener);

/**
 * Return each document's scans in page order, with the last scanned document first. Two scans of
 * one page are both kept, as they may be two people's copies of a form.
 * @returns {Promise<StoredScan[][]>}
 */
export async function scansByDocument() {
  /** @type {StoredScan[]} */
  const scans = await database.read(TABLE, (store) => store.getAll());
  const names = new Set(scans.map(({ document }) => document).reverse());
  return [...names].map((name) =>
    scans.filter(({ document }) => document === name).sort((a, b) => a.page - b.page),
  );
}

/**
 * Flatten and store the pages in a picture, and close the picture.
 * @param {ImageBitmap} picture
 * @returns {Promise<number>} the number of pages
 */
export async function takeScans(picture) {
  /** @type {import("../engine/worker/scans.js").Scan[]} */
  const scans = await engine.call("flattenPages", picture).finally(() => picture.close());
  await database.write(TABLE, (store) => Promise.all(scans.map((scan) => store.add(scan))));
  return scans.length;
}

/** @param {StoredScan[]} scans */
export const deleteScans = (scans) =>
  database.write(TABLE, (store) => Promise.all(scans.map(({ id }) => store.delete(id))));

/** @param {StoredScan[]} scans that were deleted */
export const restoreScans = (scans) =>
  database.write(TABLE, (store) => Promise.all(scans.map((scan) => store.put(scan))));

/** @param {StoredScan} scan */
export const scanBlob = ({ jpeg }) => new Blob([jpeg], { type: "image/jpeg" });

/** @param {StoredScan} scan */
export function downloadScan(scan) {
  saveFile(scanBlob(scan), `${scan.title} ${scan.label}.jpg`);
}

/** @param {StoredScan[]} scans of one document, in order */
export async function downloadScansPdf(scans) {
  const [{ title }] = scans;
  saveFile(await engine.call("scansToPdf", title, scans), `${title}.scan.pdf`);
}
