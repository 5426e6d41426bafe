/** Elements made from studio.html's templates. */

import { create, select } from "../../ui/dom.js";

/** @param {string} id a template's */
export function stamp(id) {
  const { content } = select(document, `template#${id}`, HTMLTemplateElement);
  return document.importNode(select(content, "*", HTMLElement), true);
}

/**
 * @param {ParentNode} root
 * @param {string} name
 */
export function buttonIn(root, name) {
  return select(root, `button[name=${name}]`, HTMLButtonElement);
}

/**
 * Open the file picker. The input is not in the page, which has just one.
 * @param {Partial<HTMLInputElement>} options
 * @param {(file: File) => void} take
 */
export function pickFile(options, take) {
  // Safari forgets an input that nothing refers to, and with it the choice.
  const input = (picker = create("input", { type: "file", ...options }));
  input.onchange = () => picker?.files?.[0] && take(picker.files[0]);
  input.click();
}

/** @type {HTMLInputElement | undefined} */
let picker;
