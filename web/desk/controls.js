/** The desk's visible controls: three sliders, the page, and a way back to the start. */

import { select } from "../ui/dom.js";
import { Desk } from "./desk.js";
import { attachGestures } from "./gestures.js";
import { LIMITS, START } from "./pose.js";

/**
 * @param {HTMLElement} panel
 * @param {import("../scanner/scanner.js").Scanner} scanner
 * @param {import("./desk.js").DeskPage[]} pages
 * @returns {(start?: number) => void} puts the desk in the scanner, with that page (from 0) on it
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
  // Whoever moves the page wants to see it move.
  desk.addEventListener("change", () => scanner.freeze(false));

  let index = 0;
  function show(start = index) {
    index = start;
    select(panel, "output", HTMLOutputElement).value = pages[index].label;
    scanner.show("drawn", () => desk.lay(pages[index]).then(() => desk.source()));
  }
  /** @param {number} step */
  function turnPage(step) {
    show((index + step + pages.length) % pages.length);
  }
  select(panel, "[name=previous]", HTMLButtonElement).onclick = () => turnPage(-1);
  select(panel, "[name=next]", HTMLButtonElement).onclick = () => turnPage(1);
  select(panel, "[name=reset]", HTMLButtonElement).onclick = () => desk.move(START);
  return show;
}
