/**
 * The trial: the app's own scanner with the project's pack, by a simulated camera or a real one.
 */

import { h } from "preact";
import { useState } from "preact/hooks";
import "../../../paragraph.js";
import { DeskControls } from "../../../desk/controls.jsx";
import { Button, IconButton } from "../../../ui/button.jsx";
import { Dialog } from "../../../ui/dialog.jsx";
import { renderLargeImage } from "../page-images.js";
import { endTrial } from "./trial.js";

/** @param {NonNullable<import("../state/store.js").State["trial"]>} props */
export function TrialDialog({ documents, start }) {
  const [scanner, setScanner] = useState(/** @type {Scanner?} */ (null));
  const [sourceKind, setSourceKind] = useState("drawn");
  const pages = documents.flatMap((document) =>
    document.pages.map(({ label }, index) => ({
      label,
      isStart: document.id === start?.document && index === start.index,
      image: () => renderLargeImage(document, index),
    })),
  );
  const first = pages.findIndex(({ isStart }) => isStart);
  return (
    <Dialog id="viewer" label="Try the pack" onClose={endTrial}>
      <IconButton class="leave" label="Close" icon="close" onClick={endTrial} />
      {h("paragraph-scanner", {
        manual: "",
        ref: setScanner,
        "onparagraph-start": (/** @type {CustomEvent} */ event) => setSourceKind(event.detail.kind),
      })}
      <section id="controls" aria-label="What the scanner sees">
        <div class="row ways-to-try">
          <Button
            icon="move"
            aria-pressed={sourceKind === "drawn"}
            onClick={() => setSourceKind("drawn")}
          >
            On screen
          </Button>
          <Button
            icon="camera"
            aria-pressed={sourceKind === "camera"}
            onClick={() => scanner?.start()}
          >
            Camera
          </Button>
        </div>
        {scanner && sourceKind === "drawn" && (
          <>
            <p>Drag the page, and tap its hotspots. The engine sees only this picture.</p>
            <DeskControls scanner={scanner} pages={pages} start={Math.max(first, 0)} />
          </>
        )}
      </section>
    </Dialog>
  );
}
