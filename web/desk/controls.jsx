/** The desk's controls: sliders for turn, tilt and zoom, the choice of page, and Reset. */

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { t } from "../strings/translate.js";
import { IconButton } from "../ui/button.jsx";
import { Desk } from "./desk.js";
import { attachGestures } from "./gestures.js";
import { INITIAL_POSE, POSE_LIMITS } from "./pose.js";

const SLIDERS = /** @type {const} */ ([
  ["turn", "desk.turn", 1],
  ["tilt", "desk.tilt", 1],
  ["zoom", "common.zoom", 0.02],
]);

/**
 * The controls. When they appear, they make a desk the scanner's source. The caller stops the
 * scanner when it removes them.
 * @param {object} props
 * @param {Scanner} props.scanner
 * @param {import("./desk.js").DeskPage[]} props.pages
 * @param {number} [props.start] the index of the first page to show
 */
export function DeskControls({ scanner, pages, start = 0 }) {
  const [index, setIndex] = useState(start);
  const [pose, setPose] = useState(INITIAL_POSE);
  const desk = useMemo(() => new Desk(), []);
  useLayoutEffect(() => {
    attachGestures(desk);
    desk.addEventListener("change", () => {
      setPose(desk.pose);
      // A frozen picture would hide the move.
      scanner.freeze(false);
    });
  }, []);
  useLayoutEffect(() => {
    scanner.scanSource("drawn", () => desk.showPage(pages[index]).then(() => desk.source()));
  }, [index]);
  /** @param {number} step */
  const turnPage = (step) => setIndex((index + step + pages.length) % pages.length);

  return (
    <>
      <div class="sliders">
        {SLIDERS.map(([name, label, step]) => (
          <label>
            {t(label)}
            <input
              type="range"
              min={POSE_LIMITS[name][0]}
              max={POSE_LIMITS[name][1]}
              step={step}
              value={pose[name]}
              onInput={(event) => desk.move({ [name]: event.currentTarget.valueAsNumber })}
            />
          </label>
        ))}
      </div>
      <div class="pager">
        <IconButton label={t("common.previousPage")} icon="previous" onClick={() => turnPage(-1)} />
        <output aria-label={t("desk.page")}>{pages[index].label}</output>
        <IconButton label={t("common.nextPage")} icon="next" onClick={() => turnPage(1)} />
        <IconButton
          name="reset"
          label={t("common.reset")}
          icon="reset"
          onClick={() => desk.move(INITIAL_POSE)}
        />
      </div>
    </>
  );
}
