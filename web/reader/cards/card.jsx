/** The frame of the one card that is open over the bottom of the picture. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../strings/translate.js";
import { IconButton } from "../../ui/button.jsx";

/**
 * @import {Press} from "../input/gestures.js"
 *
 * @typedef {object} CardTool what a card does on the paper while it is open
 * @property {boolean} [isExclusive] whether it works on any page: hotspots and media make way for it, and
 *   it stays open when another photo or another page of the desk is shown
 * @property {(brush: PagePainter, page: Page) => void}
 *   [paint] for each frame
 * @property {(point: Point) => Press} [press] takes every gesture
 * @property {(point: Point) => Press["drag"]} [dragAt] takes a drag, and leaves a tap
 * @property {() => import("../layers/arrows.js").ArrowTarget[]} [arrowTargets] for arrows, in the hotspots' place
 */

/**
 * @param {object} props
 * @param {Reader} props.reader
 * @param {string} props.title
 * @param {CardTool} [props.tool]
 * @param {ComponentChildren} [props.status] shown while the reader has nothing else to say
 * @param {ComponentChildren} props.children
 */
export function Card({ reader, title, tool = {}, status, children }) {
  const ref = useRef(/** @type {HTMLElement?} */ (null));
  useLayoutEffect(() => reader.setTool(tool));
  useLayoutEffect(() => {
    // Unless a field in it has taken the focus.
    if (!reader.isCardFocused) ref.current?.focus({ preventScroll: true });
  }, []);
  return (
    <section ref={ref} class="panel" role="dialog" aria-labelledby="panel-title" tabIndex={-1}>
      <header>
        <h2 id="panel-title" dir="auto">
          {title}
        </h2>
        <IconButton label={t("common.done")} icon="close" onClick={() => reader.closeCard()} />
      </header>
      <div class="body">{children}</div>
      <p class="notice" aria-live="polite">
        {reader.notice ?? status}
      </p>
    </section>
  );
}
