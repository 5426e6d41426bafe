/**
 * The page in the editor, with a box for each hotspot that the pointer and the keyboard can move.
 */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { centre, clamp } from "../../../content/rects.js";
import { IconButton } from "../../../ui/button.jsx";
import { useBlobUrl } from "../../../ui/hooks.js";
import { loadThumbnail, renderLargeImage } from "../page-images.js";
import { beginHotspot, deleteHotspot, moveHotspot, showEditorError } from "./commands.js";
import { moveRect, rectFromCorners, resizeRect } from "./rect-edits.js";

/**
 * @import {Document, Hotspot} from "../state/project.js"
 * @typedef {import("preact").RefObject<HTMLDivElement | null>} Stage
 *   the element in which the page scrolls
 */

/** How far a finger may move in a tap. */
const TAP_SLOP_PIXELS = 5;
/** An arrow key's step, plain and with Shift, as shares of the page's longer side: 0.7 mm on A4. */
const [KEY_STEP, SHIFT_KEY_STEP] = [1 / 400, 1 / 40];
const ZOOMS = [1, 1.75, 3, 5];
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Measure the page as it is laid out now.
 * @param {Stage} stage
 * @param {Point} size the page's
 * @returns `scale` in CSS pixels per page unit, the rectangle of the page that is in `view`, and
 *   the mapping from the screen to the page
 */
function measureView(stage, size) {
  const element = /** @type {HTMLElement} */ (stage.current);
  const [outer, sheet] = [element, element.children[0]].map((each) => each.getBoundingClientRect());
  const scale = sheet.width / size[0] || 1;
  /** @type {(x: number, y: number) => Point} */
  const screenToPage = (x, y) => [(x - sheet.left) / scale, (y - sheet.top) / scale];
  const view = rectFromCorners(
    screenToPage(outer.left, outer.top),
    screenToPage(outer.right, outer.bottom),
    size,
  );
  return { scale, view, screenToPage };
}

/**
 * Return the rectangle for a new hotspot, in the middle of the view.
 * @type {(stage: Stage, size: Point) => Rect}
 */
export function defaultHotspotRect(stage, size) {
  const { view } = measureView(stage, size);
  const [x, y] = centre(view);
  const [across, down] = [(view[2] - view[0]) / 6, (view[3] - view[1]) / 24];
  return rectFromCorners([x - across, y - down], [x + across, y + down], size);
}

/**
 * Return a rectangle of the page as a value of CSS's `inset`.
 * @type {(rect: Rect, size: Point) => string}
 */
function cssInset([left, top, right, bottom], [width, height]) {
  const shares = [top / height, 1 - right / width, 1 - bottom / height, left / width];
  return shares.map((share) => `${100 * share}%`).join(" ");
}

/**
 * @param {{stage: Stage, document: Document, index: number, hotspots: Hotspot[],
 *   selectedIndex?: number, onChoose(hotspotIndex: number): void}} props
 *   `onChoose` gets -1 for a tap beside the hotspots
 */
export function PageView({ stage, document, index, hotspots, selectedIndex, onChoose }) {
  const { size } = document.pages[index];
  // The thumbnail shows until the large picture is drawn.
  const thumbnailUrl = useBlobUrl(
    (signal) => loadThumbnail(document, index, signal),
    [document.source],
  );
  const largeUrl = useBlobUrl(
    () => renderLargeImage(document, index).catch(showEditorError),
    [document.source],
  );
  const [drag, setDrag] = useState(/** @type {{hotspotIndex: number, rect: Rect}?} */ (null));
  const [zoom, setZoom] = useState(0);

  /** The point of the page that stays in the middle of the view. */
  const anchor = useRef(/** @type {Point?} */ (null));
  /** @param {number} steps */
  function zoomBy(steps) {
    anchor.current = centre(measureView(stage, size).view);
    setZoom(clamp(zoom + steps, 0, ZOOMS.length - 1));
  }
  useLayoutEffect(() => {
    if (!anchor.current) return;
    const { scale, view } = measureView(stage, size);
    const [[x, y], [nowX, nowY]] = [anchor.current, centre(view)];
    stage.current?.scrollBy((x - nowX) * scale, (y - nowY) * scale);
  }, [zoom]);

  /** @param {PointerEvent & {currentTarget: HTMLElement}} press */
  function onPointerDown(press) {
    if (!press.isPrimary || press.button !== 0) return;
    const [sheet, target] = [press.currentTarget, /** @type {HTMLElement} */ (press.target)];
    const hotspotIndex = [...sheet.querySelectorAll(".spot")].findIndex((box) =>
      box.contains(target),
    );
    const [before, { corner }] = [hotspots[hotspotIndex]?.rect, target.dataset];
    const start = measureView(stage, size).screenToPage(press.clientX, press.clientY);
    /** @type {Rect | null} */
    let rect = null;
    sheet.setPointerCapture(press.pointerId);
    sheet.onpointermove = ({ pointerId, clientX, clientY }) => {
      const distance = Math.hypot(clientX - press.clientX, clientY - press.clientY);
      if (pointerId !== press.pointerId || (!rect && distance < TAP_SLOP_PIXELS)) return;
      const now = measureView(stage, size).screenToPage(clientX, clientY);
      /** @type {Point} */
      const shift = [now[0] - start[0], now[1] - start[1]];
      if (!before) rect = rectFromCorners(start, now, size);
      else rect = corner ? resizeRect(before, corner, shift, size) : moveRect(before, shift, size);
      setDrag({ hotspotIndex, rect });
    };
    sheet.onpointerup = sheet.onpointercancel = ({ type, pointerId }) => {
      if (pointerId !== press.pointerId) return;
      sheet.onpointermove = sheet.onpointerup = sheet.onpointercancel = null;
      setDrag(null);
      // A cancelled press has become a scroll.
      if (type === "pointercancel") return;
      if (!rect) onChoose(hotspotIndex);
      else if (before) moveHotspot(hotspotIndex, rect, false);
      else beginHotspot(rect);
    };
  }

  /** @type {(event: KeyboardEvent, hotspotIndex: number) => void} */
  function onKeyDown(event, hotspotIndex) {
    if (event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) {
      const step = Math.max(...size) * (event.shiftKey ? SHIFT_KEY_STEP : KEY_STEP);
      const shift = /** @type {Point} */ (ARROWS[event.key].map((direction) => direction * step));
      const { rect } = hotspots[hotspotIndex];
      const next = event.altKey ? resizeRect(rect, "se", shift, size) : moveRect(rect, shift, size);
      moveHotspot(hotspotIndex, next, true);
    } else if (["Enter", " "].includes(event.key)) onChoose(hotspotIndex);
    // The next hotspot takes over the focus, and must not go too while the key is held.
    else if (["Delete", "Backspace"].includes(event.key) && !event.repeat) {
      deleteHotspot(hotspotIndex);
    } else return;
    event.preventDefault();
  }

  const style = { "--shape": String(size[0] / size[1]), "--zoom": String(ZOOMS[zoom]) };
  return (
    <div class="easel">
      <div class="stage" ref={stage}>
        <div class={zoom ? "sheet zoomed" : "sheet"} style={style} onPointerDown={onPointerDown}>
          {(largeUrl || thumbnailUrl) && (
            <img src={largeUrl || thumbnailUrl} alt="The page" draggable={false} />
          )}
          {hotspots.map(({ rect, title }, hotspotIndex) => (
            <div
              class={hotspotIndex === selectedIndex ? "spot chosen" : "spot"}
              style={{
                inset: cssInset(drag?.hotspotIndex === hotspotIndex ? drag.rect : rect, size),
              }}
              role="button"
              tabIndex={0}
              aria-label={`Hotspot: ${title || "new"}`}
              aria-describedby="keys"
              onKeyDown={(event) => onKeyDown(event, hotspotIndex)}
            >
              {hotspotIndex === selectedIndex &&
                ["nw", "ne", "sw", "se"].map((corner) => <i data-corner={corner} />)}
            </div>
          ))}
          {drag?.hotspotIndex === -1 && (
            <div class="spot" style={{ inset: cssInset(drag.rect, size) }} />
          )}
        </div>
      </div>
      <div class="zoom">
        <IconButton label="Zoom in" icon="zoomIn" onClick={() => zoomBy(1)} />
        <IconButton label="Zoom out" icon="zoomOut" onClick={() => zoomBy(-1)} />
      </div>
    </div>
  );
}
