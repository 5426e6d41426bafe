/** The card for drawing on the page with a finger. Each stroke is stored when it ends. */

import { useState } from "preact/hooks";
import { boundingRect, clampToRect, distance } from "../../content/rects.js";
import { ColourPicker, defaultColour, NotSaved, paletteOf } from "../../marks/editor.jsx";
import { newMark } from "../../marks/placement.js";
import { putMarks, removeMarks } from "../../marks/store.js";
import { t } from "../../strings/translate.js";
import { Button } from "../../ui/button.jsx";
import { pagePointAt } from "../input/hit-testing.js";
import { Card } from "./card.jsx";

/** @typedef {{page: Page, points: Point[], colour: string, width: number, id?: string}} Stroke */

/** In CSS pixels at the time of drawing. */
const STROKE_WIDTH = 3;
const MIN_POINT_SPACING = 1.5;

/** @param {{reader: Reader}} props */
export function DrawCard({ reader }) {
  const [colour, setColour] = useState(defaultColour("ink"));
  const [stored, setStored] = useState(/** @type {Stroke[]} */ ([]));
  /** The strokes that are not yet among their page's marks. */
  const [pending] = useState(/** @type {Set<Stroke>} */ (new Set()));
  for (const stroke of pending) {
    if (stroke.page.marks.some(({ id }) => id === stroke.id)) pending.delete(stroke);
  }
  const fail = () => reader.showNotice(<NotSaved />);

  /** @param {Stroke} stroke */
  async function store(stroke) {
    const { page, ...line } = stroke;
    const mark = await newMark(page.content, { kind: "ink", ...line });
    stroke.id = mark.id;
    await putMarks(mark);
    setStored((earlier) => [...earlier, stroke]);
  }

  function undo() {
    const stroke = stored[stored.length - 1];
    setStored(stored.slice(0, -1));
    pending.delete(stroke);
    if (stroke.id) removeMarks(stroke.id).catch(fail);
  }

  /** @type {CardTool} */
  const tool = {
    isExclusive: true,
    paint(painter, page) {
      for (const { points, colour, width, page: strokePage } of pending) {
        if (strokePage === page) painter.drawStroke(points, boundingRect(points), colour, width);
      }
    },
    press(point) {
      const hit = pagePointAt(reader.pages.inView, point);
      if (!hit) return {};
      const { page, pixel } = hit;
      /** @param {Point} place */
      const clampToPage = (place) => clampToRect([0, 0, ...page.content.size], place);
      const points = [clampToPage(hit.point)];
      const stroke = { page, points, colour, width: STROKE_WIDTH * pixel };
      pending.add(stroke);
      /** @param {Point} to */
      const move = (to) => {
        const next = page.onScreen && clampToPage(page.onScreen.toPage(...to));
        if (next && distance(next, points[points.length - 1]) >= MIN_POINT_SPACING * pixel) {
          points.push(next);
        }
        reader.scanner.redraw();
      };
      const cancel = () => pending.delete(stroke) && reader.scanner.redraw();
      return { immediateDrag: { move, cancel, end: () => store(stroke).catch(fail) } };
    },
  };
  return (
    <Card reader={reader} title={t("reader.drawTitle")} tool={tool}>
      <div class="row spread">
        <ColourPicker palette={paletteOf("ink")} chosen={colour} onChoice={setColour} />
        <Button icon="undo" disabled={!stored.length} onClick={undo}>
          {t("common.undo")}
        </Button>
      </div>
    </Card>
  );
}
