/** The settings of the site that is downloaded. Python checks them, as for the command line. */

import { InputError } from "../../../documents/client.js";
import { fetchFile } from "../../../packs/download.js";
import { fetchManifest } from "../../../site.js";
import { contextOf, create } from "../../../ui/dom.js";
import { saveFile } from "../../../ui/save-file.js";
import { python, storedFile, waitForPython } from "../python.js";
import { state, storage, updateWithUndo } from "../state/store.js";

/** @import {Project, SiteSettings} from "../state/project.js" */

/** As in paragraph_py/site/logo.py and cli/settings.py. */
const DECODED_SIDE = 1024;
const MAX_FILE_MB = 50;

/**
 * Return the site's settings as arguments for Python.
 * @param {Pick<Project, "site">} project
 */
export const settingsForPython = ({ site }) =>
  Object.fromEntries(
    Object.entries(site).map(([name, value]) => [
      name,
      typeof value === "string" ? value : storedFile(value.id, value.name),
    ]),
  );

/**
 * Download the zip of the app, as it is before any setting is applied.
 * @returns {Promise<Uint8Array>}
 */
const fetchTemplate = async () => fetchFile((await fetchManifest()).workshop.tools.template);

/**
 * Check some settings, and reject with an InputError if one is wrong.
 * @param {SiteSettings} site
 */
export async function checkSettings(site) {
  // The language may be one that only the publisher's own strings bring.
  const strings = site.language ? state.project.site.strings : undefined;
  const settings = settingsForPython({ site: { ...(strings && { strings }), ...site } });
  const template = site.language || site.strings ? await fetchTemplate() : null;
  await waitForPython();
  await python.invoke("site:check_settings", settings, template);
}

/**
 * @template {keyof SiteSettings} Name
 * @param {Name} name
 * @param {SiteSettings[Name]} value an empty one clears the setting
 */
export function setSetting(name, value) {
  const site = { ...state.project.site, [name]: value };
  if (!value) delete site[name];
  updateWithUndo({ name: `changing the site’s ${name}`, series: `site ${name}` }, { site });
}

/**
 * Convert a logo to PNG. It is decoded in an <img>, which runs no script of an SVG and fetches
 * nothing that one names.
 * @param {File} file
 * @returns {Promise<Blob>} the PNG that the site holds
 */
async function convertLogo(file) {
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
  await waitForPython();
  return new Blob([await python.invoke("site:encode_logo", rgba, width)], {
    type: "image/png",
  });
}

/**
 * Set the logo or the strings. If the file is not valid, the previous one stays.
 * @param {"logo" | "strings"} name
 * @param {File} file
 */
export async function setFileSetting(name, file) {
  if (file.size > MAX_FILE_MB * 1e6) {
    throw new InputError(`${file.name}: the file is over ${MAX_FILE_MB} MB. Choose another.`);
  }
  const blob = name === "logo" ? await convertLogo(file) : new Blob([await file.arrayBuffer()]);
  const stored = { id: await storage.put(blob), name: file.name };
  await checkSettings({ [name]: stored });
  setSetting(name, stored);
}

/** Download the app's strings in the site's language, for the publisher to edit. */
export async function downloadStrings() {
  const template = await fetchTemplate();
  await waitForPython();
  const json = await python.invoke(
    "site:export_strings",
    state.project.site.language ?? "",
    template,
  );
  saveFile(new Blob([json], { type: "application/json" }), "strings.json");
}
