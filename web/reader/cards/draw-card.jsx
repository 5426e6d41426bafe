/** Drawing on the paper with a finger. Each stroke is stored as it ends. */

import { useState } from "preact/hooks";
import { around, distance, nearestIn } from "../../content/rects.js";
import { ColourPicker, defaultColour, NotSaved, paletteOf } from "../../marks/editor.jsx";
import { newMark } from "../../marks/placement.js";
import { putMarks, removeMarks } from "../../marks/store.js";
import { t } from "../../strings/translate.js";
import { Button } from "../../ui/button.jsx";
import { Card } from "./card.jsx";
import { spotAt } from "../input/hit-testing.js";

/** @typedef {{page: Page, points: Point[], colour: string, width: number, id?: string}} Stroke */

/** CSS pixels: the line's width as it is drawn, and the least step between its points. */
const WIDTH = 3;
const STEP = 1.5;

/** @param {{reader: Reader}} props */
export function DrawCard({ reader }) {
  const [colour, setColour] = useState(defaultColour("ink"));
  const [stored, setStored] = useState(/** @type {Stroke[]} */ ([]));
  /** The strokes that are not yet among their page's marks. */
  const [pending] = useState(/** @type {Set<Stroke>} */ (new Set()));
  for (const stroke of pending) {
    if (stroke.page.marks.some(({ id }) => id === stroke.id)) pending.delete(stroke);
  }
  const fail = () => reader.say(<NotSaved />);

  /** @param {Stroke} stroke */
  async function store(stroke) {
    const { page, ...line } = stroke;
    const mark = await newMark(page.sheet, { kind: "ink", ...line });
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

  /** @type {Tool} */
  const tool = {
    bare: true,
    paint(brush, page) {
      for (const { points, colour, width, page: own } of pending) {
        if (own === page) brush.line(points, around(points), colour, width);
      }
    },
    press(point) {
      const spot = spotAt(reader.pages.inView, point);
      if (!spot) return {};
      const { page, pixel } = spot;
      /** @param {Point} place */
      const onPaper = (place) => nearestIn([0, 0, ...page.sheet.size], place);
      const points = [onPaper(spot.point)];
      const stroke = { page, points, colour, width: WIDTH * pixel };
      pending.add(stroke);
      /** @param {Point} to */
      const move = (to) => {
        const next = page.shown && onPaper(page.shown.toPage(...to));
        if (next && distance(next, points[points.length - 1]) >= STEP * pixel) points.push(next);
        reader.scanner.redraw();
      };
      const cancel = () => pending.delete(stroke) && reader.scanner.redraw();
      return { now: { move, cancel, end: () => store(stroke).catch(fail) } };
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
