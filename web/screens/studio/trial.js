/** Trying the pack with the app's own scanner: on a page that can be dragged, or by camera. */

import "../../paragraph.js";
import { h, render } from "preact";
import { DeskControls } from "../../desk/controls.jsx";
import { select } from "../../ui/dom.js";
import { engine } from "../../engine/engine.js";
import { newId } from "../../marks/store.js";
import { Scanner } from "../../scanner/scanner.js";
import { buttonIn, stamp } from "./templates.js";

/** @import {Document} from "./project.js" */

/**
 * @param {Promise<Blob>} pack
 * @param {Document[]} documents its own
 * @param {import("./pictures.js").Pictures} pictures
 * @param {[Document, number]} start the page to lay on the desk
 * @returns {Promise<void>} once the scanner shows
 */
export async function tryPack(pack, documents, pictures, [firstDocument, firstIndex]) {
  const [blob] = await Promise.all([pack, engine.ready()]);
  // A new id each time, since the reading layer remembers pages by their pack's.
  const id = `studio-${newId()}`;
  await engine.call("tryPack", id, blob);

  const dialog = /** @type {HTMLDialogElement} */ (document.body.appendChild(stamp("trial")));
  const scanner = select(dialog, "paragraph-scanner", Scanner);
  let url = "";
  const pages = documents.flatMap((each) =>
    each.pages.map(({ label }, index) => ({
      label,
      isFirst: each === firstDocument && index === firstIndex,
      async image() {
        const picture = await pictures.large(each, index);
        URL.revokeObjectURL(url);
        return (url = URL.createObjectURL(picture));
      },
    })),
  );
  const start = pages.findIndex((page) => page.isFirst);
  const panel = select(dialog, ".desk-controls", HTMLElement);
  const showDesk = () => render(h(DeskControls, { key: newId(), scanner, pages, start }), panel);
  const [desk, camera] = [buttonIn(dialog, "desk"), buttonIn(dialog, "camera")];
  desk.onclick = () => showDesk();
  camera.onclick = () => scanner.start();
  scanner.addEventListener("paragraph-start", (event) => {
    const { kind } = /** @type {CustomEvent} */ (event).detail;
    desk.setAttribute("aria-pressed", String(kind === "drawn"));
    camera.setAttribute("aria-pressed", String(kind === "camera"));
    select(dialog, ".desk-only", HTMLElement).hidden = kind !== "drawn";
  });
  select(dialog, ".leave", HTMLElement).onclick = () => dialog.close();
  dialog.onclose = () => {
    dialog.remove();
    URL.revokeObjectURL(url);
    engine.call("dropPack", id).catch(() => {});
  };
  dialog.showModal();
  showDesk();
}
