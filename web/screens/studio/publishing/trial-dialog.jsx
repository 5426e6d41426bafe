/** Trying the pack with the app's own scanner: on a page that can be dragged, or by camera. */

import { h } from "preact";
import { useState } from "preact/hooks";
import "../../../paragraph.js";
import { DeskControls } from "../../../desk/controls.jsx";
import { Button, IconButton } from "../../../ui/button.jsx";
import { Dialog } from "../../../ui/dialog.jsx";
import { endTrial } from "./build-pack.js";
import { largePicture } from "../page-images.js";

/** @param {NonNullable<import("../state/store.js").State["trial"]>} props */
export function Trial({ documents, start }) {
  const [scanner, setScanner] = useState(/** @type {Scanner?} */ (null));
  const [kind, setKind] = useState("drawn");
  const pages = documents.flatMap((document) =>
    document.pages.map(({ label }, index) => ({
      label,
      isStart: document.id === start?.document && index === start.index,
      image: () => largePicture(document, index),
    })),
  );
  const first = pages.findIndex(({ isStart }) => isStart);
  return (
    <Dialog id="viewer" label="Try the pack" onClose={endTrial}>
      <IconButton class="leave" label="Close" icon="close" onClick={endTrial} />
      {h("paragraph-scanner", {
        manual: "",
        ref: setScanner,
        "onparagraph-start": (/** @type {CustomEvent} */ event) => setKind(event.detail.kind),
      })}
      <section id="controls" aria-label="What the scanner sees">
        <div class="row ways-to-try">
          <Button icon="move" aria-pressed={kind === "drawn"} onClick={() => setKind("drawn")}>
            On screen
          </Button>
          <Button icon="camera" aria-pressed={kind === "camera"} onClick={() => scanner?.start()}>
            Camera
          </Button>
        </div>
        {scanner && kind === "drawn" && (
          <>
            <p>Drag the page, and tap its hotspots. The engine sees only this picture.</p>
            <DeskControls scanner={scanner} pages={pages} start={Math.max(first, 0)} />
          </>
        )}
      </section>
    </Dialog>
  );
}
