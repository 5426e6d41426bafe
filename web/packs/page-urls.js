/**
 * The URL of a page of an original, such as `page.html#document=guide.pdf&page=57&print=1ftk2x`.
 *
 * It names no edition, so it stays valid in the next. `print` is the page's digest, by which the
 * page is found again if a new edition moves it or renames its document.
 */

import { siteUrl } from "../site.js";

/**
 * @import {PageRun} from "./outdated-pages.js"
 * @typedef {{run: PageRun, page: number}} PageRef a document, and a page of it, from 1
 */

/** A blank page's digest is 0, which identifies nothing. */
const digestText = (/** @type {number} */ digest) => (digest ? digest.toString(36) : "");

/**
 * Return a page's URL.
 *
 * @param {PageRef} place
 * @returns {string} "" if the document has no such page
 */
export function pageUrl({ run, page }) {
  const digest = run.digests[page - run.first];
  if (digest === undefined) return "";
  const fields = new URLSearchParams({ document: run.name, page: String(page) });
  if (digest) fields.set("print", digestText(digest));
  return siteUrl(`page.html#${fields}`);
}

/**
 * Return the documents that have an original, each with the index of its first page in the pack.
 * @param {Edition} edition
 * @returns {(PageRun & {index: number})[]}
 */
export function runsWithOriginals({ printed = [], originals }) {
  let next = 0;
  return printed.flatMap((run) => {
    const index = next;
    next += run.digests.length;
    return originals.has(run.sha256) ? { ...run, index } : [];
  });
}

/**
 * Return the URLs of a page and of some others, by page number. There are none without an original.
 * @param {Edition} edition
 * @param {number} index of a page in the pack
 * @param {number[]} others pages of the same document, from 1
 * @returns {Record<number, string>}
 */
export function pageUrlsFor(edition, index, others) {
  const run = runsWithOriginals(edition).findLast((each) => each.index <= index);
  if (!run || index >= run.index + run.digests.length) return {};
  const pages = [run.first + index - run.index, ...others];
  return Object.fromEntries(pages.map((page) => [page, pageUrl({ run, page })]));
}

/**
 * Find the page that a URL's fragment names.
 * @template {PageRun} Run
 * @param {string} fragment Without `document`, it means the first.
 * @param {Run[]} runs
 * @returns {{run: Run, page: number, hasChanged: boolean} | undefined} `hasChanged` if no page has
 *   the URL's digest, so that the page was found only by its number
 */
export function resolvePageUrl(fragment, runs) {
  const fields = new URLSearchParams(fragment.replace(/^#/, ""));
  const [name, print] = [fields.get("document"), fields.get("print")];
  const pageNumber = Number(fields.get("page") ?? 1);
  const named = runs.filter((run) => name === null || run.name.normalize() === name.normalize());
  // Look in other documents only if the named one is gone, since two may share a page.
  const samePrint = (named.length ? named : runs).flatMap((run) =>
    run.digests.flatMap((digest, i) =>
      print && digestText(digest) === print ? { run, page: run.first + i, hasChanged: false } : [],
    ),
  );
  samePrint.sort((a, b) => Math.abs(a.page - pageNumber) - Math.abs(b.page - pageNumber));
  const run = named.find((each) => each.digests[pageNumber - each.first] !== undefined);
  return samePrint[0] ?? (run && { run, page: pageNumber, hasChanged: Boolean(print) });
}
