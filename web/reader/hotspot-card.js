/** What a tap on a hotspot opens: its one action, or a menu of several. */

import { create } from "../ui/dom.js";
import { Problem } from "../problem.js";
import { describe } from "../content/actions.js";
import { button } from "../ui/icons.js";
import { linkTo } from "../marks/links.js";
import { CHOSEN } from "../content/paint.js";
import { loadSibling } from "../content/sheet.js";

/**
 * @import {Action, Address, Hotspot, Media, Reference} from "../content/actions.js"
 * @import {Film} from "./film.js"
 * @import {Page} from "./pages.js"
 * @import {Panel} from "./panel.js"
 * @typedef {{panel: Panel, page: Page, hotspot: Hotspot, signal: AbortSignal}} Opening
 *   `signal` aborts when the card closes
 */

/** Of the page that a reference leads to: enough to know it by. */
const PREVIEW_WORDS = 40;

/**
 * @param {Address} action
 * @param {Opening} opening
 */
function addressLink(action, { page, hotspot }) {
  const link = linkTo(action, describe(action), { ...page.sheet, title: hotspot.title });
  link.className = "go";
  return link;
}

/**
 * @param {Reference} action
 * @param {Opening} opening
 */
function referenceBody(action, { page, hotspot }) {
  const preview = create("p", { className: "quote", dir: "auto" });
  loadSibling(page.sheet, action.page).then(
    ({ text }) => (preview.textContent = text.textOf([0, PREVIEW_WORDS])),
    // The number is what matters.
    () => {},
  );
  const words = describe(action);
  const isTitle = hotspot.title.toLowerCase() === words.toLowerCase();
  return [...(isTitle ? [] : [create("p", { className: "lead" }, words)]), preview];
}

/**
 * @param {Film} film on the paper
 * @param {AbortSignal} signal
 */
function filmControls(film, signal) {
  const row = create("div", { className: "row" });
  const [pause, mute] = [
    button("Pause", "pause", () => film.play(!film.wanted)),
    button("Mute", "muted", () => film.sound(!film.sounding)),
  ];
  const show = () => {
    pause.setAttribute("aria-pressed", String(!film.wanted));
    mute.setAttribute("aria-pressed", String(!film.sounding));
  };
  film.addEventListener("change", show, { signal });
  signal.addEventListener("abort", () => film.sound(false));
  film.sound(true);
  row.append(pause, mute);
  return row;
}

/**
 * @param {Media} action
 * @param {Opening} opening
 * @param {number} [startAt] seconds
 */
function player(action, { panel, page, hotspot, signal }, startAt = 0) {
  const element =
    action.kind === "image"
      ? create("img", { alt: hotspot.title })
      : create(action.kind, { controls: true, currentTime: startAt });
  element.setAttribute("playsinline", "");
  element.onerror = () => signal.aborted || panel.say("This browser cannot show that file.");
  panel.say("Loading…");
  page.media.file(action).then(
    (file) => {
      if (signal.aborted) return;
      panel.say("");
      const url = (element.src = URL.createObjectURL(file));
      signal.addEventListener("abort", () => {
        element.removeAttribute("src");
        if ("load" in element) element.load();
        URL.revokeObjectURL(url);
      });
      // If the tap was too long ago for the browser, the player's own button starts it.
      if ("play" in element) element.play().catch(() => {});
    },
    (error) => signal.aborted || panel.say(Problem.from(error, "download").message),
  );
  return element;
}

/**
 * @param {Media} action
 * @param {Opening} opening
 */
function mediaBody(action, opening) {
  const plate = opening.page.media.plates.find((each) => each.action === action);
  const film = plate?.transform ? plate.film : null;
  if (!film) return player(action, opening);
  const controls = filmControls(film, opening.signal);
  const enlarge = () => {
    const { wanted } = film;
    film.sound(false);
    film.play(false);
    opening.signal.addEventListener("abort", () => film.play(wanted));
    const video = player(action, opening, film.element.currentTime);
    controls.replaceWith(video);
    video.focus();
  };
  controls.append(button("Enlarge", null, enlarge));
  return controls;
}

/**
 * @param {Action} action
 * @param {Opening} opening
 * @returns {Node[]}
 */
function actionBody(action, opening) {
  if ("href" in action) {
    const whole = create("small", { className: "address" }, action.href);
    return [addressLink(action, opening), ...(action.kind === "link" ? [whole] : [])];
  }
  if (action.kind === "page") return referenceBody(action, opening);
  if (action.kind !== "note") return [mediaBody(action, opening)];
  return [create("p", { className: "prose", dir: "auto" }, action.text)];
}

/** @param {Opening} opening */
function menuBody(opening) {
  const { panel, page, hotspot } = opening;
  const items = hotspot.actions.map((action) =>
    "href" in action
      ? addressLink(action, opening)
      : button(describe(action), action.kind, () => openHotspot(panel, page, hotspot, action)),
  );
  return [create("ul", { className: "menu" }, ...items.map((item) => create("li", {}, item)))];
}

/**
 * @param {Panel} panel
 * @param {Page} page
 * @param {Hotspot} hotspot
 * @param {Action} [chosen] from its menu
 */
export function openHotspot(panel, page, hotspot, chosen) {
  const life = new AbortController();
  const body = create("div", { className: "stack" });
  // Opened first, so that the card before it has stopped its sound.
  panel.open({
    title: hotspot.title,
    body: [body],
    paint: (brush, each) => each === page && brush.boxes(hotspot.rects, CHOSEN),
    close: () => life.abort(),
  });
  const opening = { panel, page, hotspot, signal: life.signal };
  const action = hotspot.actions.length === 1 ? hotspot.actions[0] : chosen;
  body.append(...(action ? actionBody(action, opening) : menuBody(opening)));
  if (chosen) body.append(button("Back", "menu", () => openHotspot(panel, page, hotspot)));
}
