/** The desk's visible controls: three sliders, the page, and a way back to the start. */

import { select } from "../dom.js";
import { Desk } from "./desk.js";
import { attachGestures } from "./gestures.js";
import { LIMITS, START } from "./pose.js";

/**
 * @param {HTMLElement} panel
 * @param {import("../scanner/scanner.js").Scanner} scanner
 * @param {import("../site.js").SamplePage[]} pages
 * @returns {() => void} puts the desk in the scanner
 */
export function setUpDesk(panel, scanner, pages) {
  const desk = new Desk();
  attachGestures(desk);

  for (const name of /** @type {const} */ (["turn", "tilt", "zoom"])) {
    const slider = select(panel, `[name=${name}]`, HTMLInputElement);
    [slider.min, slider.max] = LIMITS[name].map(String);
    slider.oninput = () => desk.move({ [name]: slider.valueAsNumber });
    desk.addEventListener("change", () => (slider.valueAsNumber = desk.pose[name]));
  }
  desk.move(START);

  let index = 0;
  function show() {
    select(panel, "output", HTMLOutputElement).value = pages[index].label;
    scanner.show("drawn", () => desk.lay(pages[index]).then(() => desk.source()));
  }
  /** @param {number} step */
  function turnPage(step) {
    index = (index + step + pages.length) % pages.length;
    show();
  }
  select(panel, "[name=previous]", HTMLButtonElement).onclick = () => turnPage(-1);
  select(panel, "[name=next]", HTMLButtonElement).onclick = () => turnPage(1);
  select(panel, "[name=reset]", HTMLButtonElement).onclick = () => desk.move(START);
  return show;
}
