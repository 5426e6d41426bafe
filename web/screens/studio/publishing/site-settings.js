/** The settings of the site that is downloaded. Python checks them, as for the command line. */

import { InputError } from "../../../documents/client.js";
import { fetchFile } from "../../../packs/download.js";
import { fetchManifest } from "../../../site.js";
import { contextOf, create } from "../../../ui/dom.js";
import { saveFile } from "../../../ui/save-file.js";
import { python, started, storedFile } from "../python.js";
import { perform, state, storage } from "../state/store.js";

/** @import {Project, SiteSettings} from "../state/project.js" */

/** As in paragraph_py/site/logo.py and cli/settings.py. */
const DECODED_SIDE = 1024;
const MAX_FILE_MB = 50;

/** @param {Pick<Project, "site">} project */
export const settingsOf = ({ site }) =>
  Object.fromEntries(
    Object.entries(site).map(([name, value]) => [
      name,
      typeof value === "string" ? value : storedFile(value.id, value.name),
    ]),
  );

/** @returns {Promise<Uint8Array>} the app before any setting */
const fetchTemplate = async () => fetchFile((await fetchManifest()).workshop.tools.template);

/** @param {SiteSettings} site which is refused if one of its settings is wrong */
export async function checkSettings(site) {
  // The language may be one that only the author's own strings bring.
  const strings = site.language ? state.project.site.strings : undefined;
  const given = settingsOf({ site: { ...(strings && { strings }), ...site } });
  const template = site.language || site.strings ? await fetchTemplate() : null;
  await started();
  await python.ask("site:check_settings", given, template);
}

/**
 * @template {keyof SiteSettings} Name
 * @param {Name} name
 * @param {SiteSettings[Name]} value nothing clears it
 */
export function setSetting(name, value) {
  const site = { ...state.project.site, [name]: value };
  if (!value) delete site[name];
  perform({ name: `changing the site’s ${name}`, series: `site ${name}` }, { site });
}

/**
 * An <img> runs no script of an SVG, and fetches nothing that it names.
 * @param {File} file
 * @returns {Promise<Blob>} the PNG that the site holds
 */
async function logoOf(file) {
  const isSvg = (await file.slice(0, 1024).text()).trimStart().startsWith("<");
  const type = isSvg ? "image/svg+xml" : file.type;
  const image = create("img", { src: URL.createObjectURL(new Blob([file], { type })) });
  try {
    await image.decode();
  } catch {
    const remedy = "give a PNG, JPEG, WebP or SVG file";
    throw new InputError(`${file.name}: is not a picture that can be a logo; ${remedy}.`);
  } finally {
    URL.revokeObjectURL(image.src);
  }
  // An SVG need not have a size.
  const size = [image.naturalWidth || DECODED_SIDE, image.naturalHeight || DECODED_SIDE];
  const scale = Math.min(DECODED_SIDE / Math.max(...size), isSvg ? Infinity : 1);
  const [width, height] = size.map((side) => Math.max(Math.round(side * scale), 1));
  const context = contextOf(create("canvas", { width, height }));
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, width, height);
  const rgba = new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
  await started();
  return new Blob([await python.ask("site:encode_logo", rgba, width)], { type: "image/png" });
}

/**
 * @param {"logo" | "strings"} name
 * @param {File} file which takes the place of the last only if it is sound
 */
export async function setFile(name, file) {
  if (file.size > MAX_FILE_MB * 1e6) {
    throw new InputError(`${file.name}: the file is over ${MAX_FILE_MB} MB. Choose another.`);
  }
  const blob = name === "logo" ? await logoOf(file) : new Blob([await file.arrayBuffer()]);
  const stored = { id: await storage.put(blob), name: file.name };
  await checkSettings({ [name]: stored });
  setSetting(name, stored);
}

/** Download the app's strings in the site's language, for the author to edit. */
export async function downloadStrings() {
  const template = await fetchTemplate();
  await started();
  const json = await python.ask("site:export_strings", state.project.site.language ?? "", template);
  saveFile(new Blob([json], { type: "application/json" }), "strings.json");
}
