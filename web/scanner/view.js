/** The scanner's shadow DOM: the picture, its overlay, and what is said about it. */

import { create, select } from "../ui/dom.js";
import { codeUrl } from "../site.js";
import { CONTROLS, Controls } from "./controls.js";
import { DebugView } from "./debug.js";
import { Stage } from "./stage.js";
import { alsoOn, loadingText, pageName } from "../strings/pages.js";

/** @import {Match, Progress} from "../engine/protocol.js" */

/**
 * @typedef {object} Actions what the reader can ask for
 * @property {() => void} retry
 * @property {() => void} camera
 * @property {() => void} freeze
 * @property {(file: File) => void} photo
 * @property {(on: boolean) => void} debug
 */

const TEMPLATE = `
  <div class="scanner">
    <div class="surface">
      <div class="stage"></div>
      <canvas class="held" part="picture" aria-hidden="true"></canvas>
      <canvas class="overlay" part="overlay" aria-hidden="true"></canvas>
    </div>
    <div class="finder" part="finder" aria-hidden="true"></div>
    <p class="sending card" part="sending" hidden></p>
    <dl class="debug card" part="debug" aria-label="Debug figures"></dl>
    <div class="problem" role="alert" hidden>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <circle cx="12" cy="12" r="9.5"/><path d="M12 7v6m0 3.5v.1"/>
      </svg>
      <h2></h2><p></p><small></small>
      <button class="retry" type="button">Try again</button>
    </div>
    <div class="sheet">
      <div class="tray" part="tray"></div>
      <div class="loading card" hidden>
        <span></span><progress aria-label="Loading the engine"></progress>
      </div>
      <div class="status" part="status" role="status"></div>
      <div class="actions" part="actions">
        <div class="toolbar" part="toolbar"></div>
        <button class="freeze" type="button" aria-pressed="false">
          <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M8.5 5.5v13m7-13v13"/></svg>Freeze
        </button>
        <button class="camera" type="button">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M3 7.5h4L9 5h6l2 2.5h4V19H3z"/><circle cx="12" cy="13" r="3.2"/>
          </svg><span>Use the camera</span>
        </button>
        <button class="photo" type="button">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <rect x="3" y="4" width="18" height="16" rx="2.5"/>
            <path d="m3 17 5.5-6 5 5 2.5-2.5 5 4.5M16 8.5v.1"/>
          </svg><span>Choose a photo</span>
        </button>
      </div>
    </div>
    ${CONTROLS}
    <input type="file" accept="image/*" hidden>
  </div>`;

const PARTS = [
  ...[".surface", ".sheet", ".tray", ".toolbar", ".status", ".sending", ".debug"],
  ...[".freeze", ".camera", ".photo", "[type=file]"],
  ...[".loading", ".loading span", ".loading progress"],
  ...[".problem", ".problem h2", ".problem p", ".problem small", ".retry"],
];

/** Problems that may be beyond the reader to mend, and that a photo gets round. */
const NO_CAMERA = ["camera-denied", "camera-missing", "insecure"];

/** @param {Match} match */
function matchCard(match) {
  const label = create("strong", { className: "label" }, pageName(match.label));
  const title = create("span", { className: "title", dir: "auto" }, match.title || match.document);
  const card = create("div", { className: "match card" }, label, " ", title);
  const also = alsoOn(match);
  if (also) card.append(" ", create("small", {}, also));
  return card;
}

export class View {
  #root;
  #retry;
  /** @type {Map<string, HTMLElement>} by selector */
  #parts = new Map();
  /** What the status says now. A screen reader repeats it whenever it is rewritten. */
  #said = "";
  #removeDebugView = () => {};

  /**
   * @param {ShadowRoot} shadow
   * @param {Actions} actions
   */
  constructor(shadow, actions) {
    shadow.innerHTML = TEMPLATE;
    shadow.prepend(create("link", { rel: "stylesheet", href: codeUrl("scanner.css") }));
    this.#root = select(shadow, ".scanner", HTMLElement);
    // Found now, before layers add elements that may have the same classes.
    for (const selector of PARTS) this.#parts.set(selector, select(shadow, selector, HTMLElement));
    this.surface = this.#part(".surface");
    this.toolbar = this.#part(".toolbar");
    this.tray = this.#part(".tray");
    this.stage = new Stage(this.surface, this.#part(".sheet"));
    this.controls = new Controls(this.#root, actions.debug);
    this.#part(".freeze").onclick = actions.freeze;
    this.#retry = actions.retry;
    this.#part(".camera").onclick = actions.camera;
    this.#part(".photo").onclick = () => this.choosePhoto();
    const input = select(shadow, "[type=file]", HTMLInputElement);
    input.onchange = () => {
      const file = input.files?.[0];
      // Emptied, so that choosing the same file again is a change too.
      input.value = "";
      if (file) actions.photo(file);
    };
  }

  choosePhoto() {
    this.#part("[type=file]").click();
  }

  /**
   * Take away the picture and all that was said about it.
   * @param {import("./frames.js").SourceKind | "none"} kind of the source that comes next
   */
  clear(kind) {
    this.#root.dataset.kind = kind;
    this.stage.mount(null);
    this.#root.classList.remove("showing");
    this.showFrozen(false);
    this.showCamera(null);
    this.showProgress(null);
    this.showHint("");
  }

  /** @param {HTMLElement} element */
  showElement(element) {
    this.showHint("");
    this.stage.mount(element);
    this.#root.classList.add("showing");
  }

  /** @param {import("./camera.js").Camera | null} camera one that works */
  showCamera(camera) {
    this.#part(".problem").hidden = true;
    this.#root.classList.remove("failed");
    this.controls.attach(camera);
  }

  /** @param {boolean} on */
  showDebug(on) {
    this.controls.showDebug(on);
    this.#removeDebugView();
    this.#part(".debug").replaceChildren();
    if (on) this.#removeDebugView = this.stage.addLayer(new DebugView(this.#part(".debug")));
  }

  /** @param {boolean} frozen */
  showFrozen(frozen) {
    this.#root.classList.toggle("frozen", frozen);
    this.#part(".freeze").setAttribute("aria-pressed", String(frozen));
  }

  /** @param {Progress?} progress */
  showProgress(progress) {
    this.#part(".loading").hidden = !progress;
    if (!progress) return;
    this.#part(".loading span").textContent = loadingText(progress);
    const bar = /** @type {HTMLProgressElement} */ (this.#part(".loading progress"));
    bar.value = progress.total && progress.loaded / progress.total;
  }

  /** @param {string} hint */
  showHint(hint) {
    this.#root.classList.remove("found");
    this.#say(hint ? [create("p", { className: "hint card" }, hint)] : []);
  }

  /** @param {string} notice what is sent to a search server, if the site has one */
  showNotice(notice) {
    this.#part(".sending").textContent = notice;
    this.#part(".sending").hidden = !notice;
  }

  /** @param {Match[]} matches */
  showMatches(matches) {
    this.#root.classList.add("found");
    // In page order: which page of an open book is the better match changes with every frame.
    this.#say([...matches].sort((a, b) => a.page - b.page).map(matchCard));
  }

  /**
   * @param {import("../problem.js").Problem} problem
   * @returns {boolean} false if it is on show already
   */
  showProblem({ code, title, remedy, detail }) {
    const isShown = !this.#part(".problem").hidden;
    if (isShown && this.#part(".problem h2").textContent === title) return false;
    this.#part(".problem h2").textContent = title;
    this.#part(".problem small").textContent = detail;
    this.#part(".retry").textContent = code === "outdated" ? "Reload" : "Try again";
    this.#part(".retry").onclick = code === "outdated" ? () => location.reload() : this.#retry;
    // Trying again cannot mend these two.
    this.#part(".retry").hidden = code === "insecure" || code === "photo";
    this.#part(".problem").hidden = false;
    this.#root.classList.add("failed");
    // A page may hide the button, as the Pen screen does.
    const offersPhoto = NO_CAMERA.includes(code) && this.#part(".photo").offsetWidth > 0;
    this.#part(".problem p").textContent = offersPhoto ? `${remedy} Or choose a photo.` : remedy;
    return true;
  }

  /** @param {HTMLElement[]} cards */
  #say(cards) {
    const text = cards.map((card) => card.textContent).join("\n");
    if (text === this.#said) return;
    this.#said = text;
    this.#part(".status").replaceChildren(...cards);
  }

  /** @param {string} selector */
  #part(selector) {
    return /** @type {HTMLElement} */ (this.#parts.get(selector));
  }
}
