/** The frame of a card: the panel that opens over the bottom of the picture, one at a time. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../strings/translate.js";
import { IconButton } from "../../ui/button.jsx";

/**
 * @import {Press} from "../input/gestures.js"
 *
 * @typedef {object} CardTool what a card draws on the page, and which gestures it takes, while it
 *   is open
 * @property {boolean} [isExclusive] whether it works on any page. It then hides hotspots and media,
 *   and stays open when another photo or another page of the desk is shown.
 * @property {(painter: PagePainter, page: Page) => void} [paint] called for each page of each frame
 * @property {(point: Point) => Press} [press] handles every gesture
 * @property {(point: Point) => Press["drag"]} [dragAt] handles a drag that starts at a point, but
 *   leaves taps to the reader
 * @property {() => import("../layers/arrows.js").ArrowTarget[]} [arrowTargets] what arrows point
 *   to, instead of hotspots
 */

/**
 * @param {object} props
 * @param {Reader} props.reader
 * @param {string} props.title
 * @param {CardTool} [props.tool]
 * @param {ComponentChildren} [props.status] shown unless the reader has a notice
 * @param {ComponentChildren} props.children
 */
export function Card({ reader, title, tool = {}, status, children }) {
  const ref = useRef(/** @type {HTMLElement?} */ (null));
  useLayoutEffect(() => reader.setTool(tool));
  useLayoutEffect(() => {
    // Focus the card, unless one of its fields has already taken the focus.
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
