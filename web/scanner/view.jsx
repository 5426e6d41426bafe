/** The scanner's shadow DOM: the picture, its overlay, the status line and the buttons. */

import { createRef } from "preact";
import { codeUrl } from "../site.js";
import { alternativesText, loadingText, pageName } from "../strings/pages.js";
import { direction, joinSentences, locale, t } from "../strings/translate.js";
import { Button, FileInput, Icon } from "../ui/button.jsx";
import { select } from "../ui/dom.js";
import { Detail, SelfTestLink } from "../ui/failure.jsx";
import { loadLanguage } from "../ui/language.js";
import { assignChanges, mount } from "../ui/mount.jsx";
import { CameraSettings } from "./camera/settings.js";
import { Controls } from "./controls.jsx";
import { DebugLayer } from "./layers/debug.jsx";
import { Stage } from "./stage.js";

/**
 * @import {Problem} from "../problem.js"
 *
 * @typedef {object} Actions what the scanner's buttons do
 * @property {() => void} retry
 * @property {() => void} camera
 * @property {() => void} freeze
 * @property {(file: File) => void} photo
 * @property {(on: boolean) => void} debug
 */

/** Problems that the reader may be unable to fix, but can avoid by choosing a photo. */
const NO_CAMERA_CODES = ["camera-denied", "camera-missing", "insecure"];

const INITIAL_STATE = {
  kind: /** @type {SourceKind | "none"} */ ("none"),
  showing: false,
  frozen: false,
  isDebug: false,
  hint: "",
  isTranslated: false,
  /** Of the site's search server, if it has one. */
  searchHost: "",
  matches: /** @type {{label: string, title: string, alternatives: string}[]} */ ([]),
  progress: /** @type {Progress?} */ (null),
  problem: /** @type {Problem?} */ (null),
  offersPhoto: false,
};

/** @param {{problem: Problem, offersPhoto: boolean, retry(): void}} props */
function ProblemMessage({ problem: { code, title, remedy, detail }, offersPhoto, retry }) {
  const hasNoCamera = NO_CAMERA_CODES.includes(code);
  // Trying again cannot fix these.
  const isFinal = ["insecure", "photo", "outdated", "no-page"].includes(code);
  return (
    <div class="problem" role="alert">
      <Icon name="warning" />
      <h2>{title}</h2>
      <p>{joinSentences(remedy, hasNoCamera && offersPhoto && t("scanner.orPhoto"))}</p>
      {detail && <Detail text={detail} />}
      <div class="row">
        {!isFinal && (
          <Button class="retry" onClick={retry}>
            {t("common.retry")}
          </Button>
        )}
        {code === "outdated" && (
          <Button class="retry" onClick={() => location.reload()}>
            {t("common.reload")}
          </Button>
        )}
        {hasNoCamera && <slot name="no-camera" />}
      </div>
      <SelfTestLink />
    </div>
  );
}

export class ScannerView {
  /** Every frame sets some of this, but the view is rendered only when a value changes. */
  #state = { ...INITIAL_STATE };
  cameraSettings = new CameraSettings(() => this.#render());
  /** @type {import("preact").RefObject<HTMLInputElement | null>} */
  #input = createRef();
  #render;
  #host;
  #photoButton;
  #debugLayer;
  #removeDebugLayer = () => {};

  /**
   * @param {ShadowRoot} shadow
   * @param {Actions} actions
   */
  constructor(shadow, actions) {
    this.#host = shadow.host;
    this.#render = mount(shadow, () => this.#renderTree(actions));
    /** @param {string} selector */
    const part = (selector) => select(shadow, selector, HTMLElement);
    // Preact leaves alone what the stage and the layers put into these.
    this.surface = part(".surface");
    this.toolbar = part(".toolbar");
    this.tray = part(".tray");
    this.settings = part(".added-settings");
    this.stage = new Stage(this.surface, part(".sheet"));
    this.#photoButton = part(".photo");
    this.#debugLayer = new DebugLayer(part(".debug"));
  }

  /** Load the element's `lang`, or else the reader's language, and then show the controls. */
  async loadStrings() {
    await loadLanguage(this.#host.getAttribute("lang") ?? "");
    this.set({ isTranslated: true });
  }

  choosePhoto() {
    this.#input.current?.click();
  }

  /**
   * Remove the picture, its results and any message.
   * @param {SourceKind | "none"} kind of the source that comes next
   */
  clear(kind) {
    this.stage.setSource(null);
    this.set({ kind, showing: false, frozen: false, progress: null, hint: "", matches: [] });
    this.showCamera(null);
  }

  /** @param {HTMLElement} element */
  showSource(element) {
    this.stage.setSource(element);
    this.set({ showing: true, hint: "", matches: [] });
  }

  /**
   * Show the controls of a camera that is working, or none.
   * @param {import("./camera/camera.js").Camera?} camera
   */
  showCamera(camera) {
    this.set({ problem: null });
    this.cameraSettings.attach(camera);
  }

  /** @param {boolean} isDebug */
  showDebug(isDebug) {
    this.set({ isDebug });
    this.#removeDebugLayer();
    this.#debugLayer.clear();
    if (isDebug) this.#removeDebugLayer = this.stage.addLayer(this.#debugLayer);
  }

  /** @param {string} hint */
  showHint(hint) {
    this.set({ hint, matches: [] });
  }

  /** @param {Match[]} newMatches */
  showMatches(newMatches) {
    // In page order, because the better match of an open book changes with every frame.
    const matches = newMatches
      .toSorted((a, b) => a.page - b.page)
      .map((match) => ({
        label: match.label,
        title: match.title || match.document,
        alternatives: alternativesText(match),
      }));
    this.set({ hint: "", matches });
  }

  /**
   * @param {Problem} problem
   * @returns {boolean} false if it is already shown
   */
  showProblem(problem) {
    if (problem.code === this.#state.problem?.code) return false;
    // A page may hide the button, as the Pen screen does.
    this.set({ problem, offersPhoto: this.#photoButton.offsetWidth > 0 });
    return true;
  }

  /** @param {Partial<typeof INITIAL_STATE>} change */
  set(change) {
    if (assignChanges(this.#state, change)) this.#render();
  }

  /** @param {Actions} actions */
  #renderTree(actions) {
    const { kind, showing, frozen, hint, searchHost, matches, progress, problem } = this.#state;
    const flags = { scanner: true, showing, frozen, found: matches.length, failed: problem };
    const isUntranslated = !this.#state.isTranslated;
    const classes = Object.entries({ ...flags, untranslated: isUntranslated }).flatMap(
      ([name, isOn]) => (isOn ? name : []),
    );
    return (
      <div class={classes.join(" ")} data-kind={kind} lang={locale()} dir={direction()}>
        <link rel="stylesheet" href={codeUrl("scanner.css")} />
        <div class="surface">
          <div class="stage" />
          <canvas class="held" part="picture" aria-hidden="true" />
          <canvas class="overlay" part="overlay" aria-hidden="true" />
        </div>
        <div class="finder" part="finder" aria-hidden="true" />
        {searchHost && (
          <p class="sending card" part="sending">
            {t("common.searchNotice", { host: searchHost })}
          </p>
        )}
        <dl class="debug card" part="debug" aria-label={t("scanner.debugFigures")} />
        {problem && (
          <ProblemMessage
            problem={problem}
            offersPhoto={this.#state.offersPhoto}
            retry={actions.retry}
          />
        )}
        <div class="sheet">
          <div class="tray" part="tray" />
          {progress && (
            <div class="loading card">
              <span>{loadingText(progress)}</span>
              <progress
                aria-label={t("common.loadingEngine")}
                value={progress.total && progress.loaded / progress.total}
              />
            </div>
          )}
          <div class="status" part="status" role="status">
            {hint && <p class="hint card">{hint}</p>}
            {matches.map(({ label, title, alternatives }) => (
              <div class="match card">
                <strong class="label">{pageName(label)}</strong>{" "}
                <span class="title" dir="auto">
                  {title}
                </span>{" "}
                {alternatives && <small>{alternatives}</small>}
              </div>
            ))}
          </div>
          <div class="actions" part="actions">
            <div class="toolbar" part="toolbar" />
            <Button class="freeze" icon="pause" aria-pressed={frozen} onClick={actions.freeze}>
              {t("scanner.freeze")}
            </Button>
            <Button class="camera" icon="camera" onClick={actions.camera}>
              {t("scanner.useCamera")}
            </Button>
            <Button class="photo" icon="image" onClick={() => this.choosePhoto()}>
              {t("common.choosePhoto")}
            </Button>
          </div>
        </div>
        <Controls
          camera={this.cameraSettings}
          isDebug={this.#state.isDebug}
          onDebug={actions.debug}
        />
        <FileInput ref={this.#input} accept="image/*" onFiles={([file]) => actions.photo(file)} />
      </div>
    );
  }
}
