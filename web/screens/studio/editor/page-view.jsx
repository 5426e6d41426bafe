/** The page in the editor, with a box for each hotspot that pointer and keyboard can move. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { centre, clamp } from "../../../content/rects.js";
import { IconButton } from "../../../ui/button.jsx";
import { useBlobUrl } from "../../../ui/hooks.js";
import { largePicture, thumbnail } from "../page-images.js";
import { between, moved, resized } from "./rect-edits.js";
import { beginHotspot, deleteHotspot, moveHotspot, showMistake } from "./commands.js";

/**
 * @import {Document, Hotspot} from "../state/project.js"
 * @typedef {import("preact").RefObject<HTMLDivElement | null>} Stage in which the page scrolls
 */

/** CSS pixels that a finger may slip in a tap. */
const SLOP = 5;
/** Of the page's longer side: a press of an arrow key, about 0.7 mm on A4, and with Shift. */
const [STEP, LONG_STEP] = [1 / 400, 1 / 40];
const ZOOMS = [1, 1.75, 3, 5];
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {Stage} stage
 * @param {Point} size the page's
 * @returns CSS pixels to the page's unit, the part of the page that is in view, and a mapping to it
 */
function measure(stage, size) {
  const element = /** @type {HTMLElement} */ (stage.current);
  const [outer, sheet] = [element, element.children[0]].map((each) => each.getBoundingClientRect());
  const scale = sheet.width / size[0] || 1;
  /** @type {(x: number, y: number) => Point} */
  const onPage = (x, y) => [(x - sheet.left) / scale, (y - sheet.top) / scale];
  const view = between(onPage(outer.left, outer.top), onPage(outer.right, outer.bottom), size);
  return { scale, view, onPage };
}

/** @type {(stage: Stage, size: Point) => Rect} for a new hotspot, in the middle of the view */
export function freshRect(stage, size) {
  const { view } = measure(stage, size);
  const [x, y] = centre(view);
  const [across, down] = [(view[2] - view[0]) / 6, (view[3] - view[1]) / 24];
  return between([x - across, y - down], [x + across, y + down], size);
}

/** @type {(rect: Rect, size: Point) => string} as CSS's `inset` */
function insetOf([left, top, right, bottom], [width, height]) {
  const shares = [top / height, 1 - right / width, 1 - bottom / height, left / width];
  return shares.map((share) => `${100 * share}%`).join(" ");
}

/**
 * @param {{stage: Stage, document: Document, index: number, hotspots: Hotspot[], chosen?: number,
 *   onChoose(place: number): void}} props `onChoose` gets -1 for a tap beside the hotspots
 */
export function Sheet({ stage, document, index, hotspots, chosen, onChoose }) {
  const { size } = document.pages[index];
  // The thumbnail shows until the large picture is drawn.
  const small = useBlobUrl((signal) => thumbnail(document, index, signal), [document.source]);
  const large = useBlobUrl(
    () => largePicture(document, index).catch(showMistake),
    [document.source],
  );
  const [drag, setDrag] = useState(/** @type {{place: number, rect: Rect}?} */ (null));
  const [zoom, setZoom] = useState(0);

  /** The point of the page that stays in the middle of the view. */
  const anchor = useRef(/** @type {Point?} */ (null));
  /** @param {number} steps */
  function zoomBy(steps) {
    anchor.current = centre(measure(stage, size).view);
    setZoom(clamp(zoom + steps, 0, ZOOMS.length - 1));
  }
  useLayoutEffect(() => {
    if (!anchor.current) return;
    const { scale, view } = measure(stage, size);
    const [[x, y], [nowX, nowY]] = [anchor.current, centre(view)];
    stage.current?.scrollBy((x - nowX) * scale, (y - nowY) * scale);
  }, [zoom]);

  /** @param {PointerEvent & {currentTarget: HTMLElement}} press */
  function onPointerDown(press) {
    if (!press.isPrimary || press.button !== 0) return;
    const [sheet, target] = [press.currentTarget, /** @type {HTMLElement} */ (press.target)];
    const place = [...sheet.querySelectorAll(".spot")].findIndex((box) => box.contains(target));
    const [before, { corner }] = [hotspots[place]?.rect, target.dataset];
    const start = measure(stage, size).onPage(press.clientX, press.clientY);
    /** @type {Rect | null} */
    let rect = null;
    sheet.setPointerCapture(press.pointerId);
    sheet.onpointermove = ({ pointerId, clientX, clientY }) => {
      const slip = Math.hypot(clientX - press.clientX, clientY - press.clientY);
      if (pointerId !== press.pointerId || (!rect && slip < SLOP)) return;
      const now = measure(stage, size).onPage(clientX, clientY);
      /** @type {Point} */
      const shift = [now[0] - start[0], now[1] - start[1]];
      if (!before) rect = between(start, now, size);
      else rect = corner ? resized(before, corner, shift, size) : moved(before, shift, size);
      setDrag({ place, rect });
    };
    sheet.onpointerup = sheet.onpointercancel = ({ type, pointerId }) => {
      if (pointerId !== press.pointerId) return;
      sheet.onpointermove = sheet.onpointerup = sheet.onpointercancel = null;
      setDrag(null);
      // A cancelled press has become a scroll.
      if (type === "pointercancel") return;
      if (!rect) onChoose(place);
      else if (before) moveHotspot(place, rect, false);
      else beginHotspot(rect);
    };
  }

  /** @type {(event: KeyboardEvent, place: number) => void} */
  function onKeyDown(event, place) {
    if (event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) {
      const step = Math.max(...size) * (event.shiftKey ? LONG_STEP : STEP);
      const shift = /** @type {Point} */ (ARROWS[event.key].map((way) => way * step));
      const { rect } = hotspots[place];
      const next = event.altKey ? resized(rect, "se", shift, size) : moved(rect, shift, size);
      moveHotspot(place, next, true);
    } else if (["Enter", " "].includes(event.key)) onChoose(place);
    // The next hotspot takes over the focus, and must not go too while the key is held.
    else if (["Delete", "Backspace"].includes(event.key) && !event.repeat) deleteHotspot(place);
    else return;
    event.preventDefault();
  }

  const style = { "--shape": String(size[0] / size[1]), "--zoom": String(ZOOMS[zoom]) };
  return (
    <div class="easel">
      <div class="stage" ref={stage}>
        <div class={zoom ? "sheet zoomed" : "sheet"} style={style} onPointerDown={onPointerDown}>
          {(large || small) && <img src={large || small} alt="The page" draggable={false} />}
          {hotspots.map(({ rect, title }, place) => (
            <div
              class={place === chosen ? "spot chosen" : "spot"}
              style={{ inset: insetOf(drag?.place === place ? drag.rect : rect, size) }}
              role="button"
              tabIndex={0}
              aria-label={`Hotspot: ${title || "new"}`}
              aria-describedby="keys"
              onKeyDown={(event) => onKeyDown(event, place)}
            >
              {place === chosen && ["nw", "ne", "sw", "se"].map((at) => <i data-corner={at} />)}
            </div>
          ))}
          {drag?.place === -1 && <div class="spot" style={{ inset: insetOf(drag.rect, size) }} />}
        </div>
      </div>
      <div class="zoom">
        <IconButton label="Zoom in" icon="zoomIn" onClick={() => zoomBy(1)} />
        <IconButton label="Zoom out" icon="zoomOut" onClick={() => zoomBy(-1)} />
      </div>
    </div>
  );
}
