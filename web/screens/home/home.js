/** Fills index.html in from the site's manifest. */

import { create, select } from "../../ui/dom.js";
import { engine } from "../../engine/engine.js";
import { loadingText, pageCount, pageName } from "../../strings/pages.js";
import { searchNotice, siteUrl } from "../../site.js";

/** @import {Manifest, Sample} from "../../site.js" */

/** A library's documents beyond this many are counted, not listed. */
const LISTED_DOCUMENTS = 20;

/** @param {string} selector */
const part = (selector) => select(document, selector, HTMLElement);

/** @param {Manifest} manifest */
export function showManifest(manifest) {
  const { packs, licences, sample, search } = manifest;
  const documents = packs.flatMap((pack) => pack.documents);
  const count = packs.reduce((sum, pack) => sum + pack.documentCount, 0);
  const rows = documents.slice(0, LISTED_DOCUMENTS).map(({ title, name, pages }) => {
    const heading = create("span", { dir: "auto" }, title || name);
    return create("li", {}, heading, " ", create("small", {}, pageCount(pages)));
  });
  const unlisted = count - rows.length;
  if (unlisted) rows.push(create("li", {}, `and ${unlisted.toLocaleString("en")} more`));
  if (search) {
    rows.push(create("li", {}, `${count ? "and the" : "The"} pages on its search server`));
    part("#home footer span").append(" ", searchNotice(manifest));
  }
  part("#documents ul").replaceChildren(...rows);
  part("#documents").hidden = false;
  select(document, "#licences", HTMLAnchorElement).href = siteUrl(licences);
  if (sample) showSample(sample);
}

/** @param {Sample} sample */
function showSample({ title, pdf, pages }) {
  part("#sample").hidden = false;
  for (const link of document.querySelectorAll("a.pdf")) link.setAttribute("href", siteUrl(pdf));
  part("#gallery h1").textContent = title;
  const figures = pages.map(({ image, label, width, height }) => {
    const alt = pageName(label);
    // `loading` comes before `src`, or Firefox fetches at once.
    const picture = create("img", { loading: "lazy", src: siteUrl(image), width, height, alt });
    return create("li", {}, picture);
  });
  part("#gallery ol").replaceChildren(...figures);
}

/** Load the engine while the visitor reads, so that scanning starts at once. */
export async function warmUp() {
  const bar = select(document, "#readiness progress", HTMLProgressElement);
  const text = part("#readiness span");
  bar.hidden = false;
  try {
    await engine.ready((progress) => {
      bar.value = progress.total && progress.loaded / progress.total;
      text.textContent = loadingText(progress);
    });
    text.textContent = "Ready";
  } catch (error) {
    const { title, remedy } = /** @type {import("../../problem.js").Problem} */ (error);
    text.textContent = `${title}. ${remedy}`;
  }
  bar.hidden = true;
}
