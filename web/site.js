/** Where the site's files are, and its manifest. */

import { Problem } from "./problem.js";

/**
 * @typedef {import("./runtime.js").SiteFile} SiteFile
 * @typedef {{name: string, title: string, pages: number}} SiteDocument
 * @typedef {{name: string, pages: number, documents: SiteDocument[], parts: SiteFile[]}} SitePack
 * @typedef {{image: string, label: string, width: number, height: number}} SamplePage
 * @typedef {{title: string, pdf: string, pages: SamplePage[]}} Sample
 * @typedef {{packs: SitePack[], licences: string, sample: Sample | null}} Contents
 * @typedef {import("./runtime.js").Manifest & Contents} Manifest
 */

/**
 * Resolve against this module and not the page, which may be anyone's.
 * @param {string} path
 */
export function siteUrl(path) {
  return new URL(path, import.meta.url).href;
}

/** @returns {Promise<Manifest>} */
export async function fetchManifest() {
  try {
    // The one data file whose name stays the same from one edition to the next.
    const response = await fetch(siteUrl("site.json"), { cache: "no-cache" });
    return await response.json();
  } catch {
    throw new Problem("download", "site.json is missing or damaged");
  }
}
