/**
 * The scanner's overlay layer for reading. It draws the pages' hotspots and marks, decides what
 * each gesture does, and holds the one open card.
 */

import { cloneElement } from "preact";
import { hotspotIcon } from "../content/actions.js";
import { BADGE_SIZE, BLUE, ORANGE, PagePainter, paintHotspots } from "../content/paint.js";
import { distance, minBy } from "../content/rects.js";
import { Notebook } from "../marks/notebook.jsx";
import { paintMarks } from "../marks/paint.js";
import { t } from "../strings/translate.js";
import { closeOnBack } from "../ui/back.js";
import { guardDoubleTaps } from "../ui/double-tap.js";
import { Failure } from "../ui/failure.jsx";
import { badgeImage } from "../ui/icons.js";
import { mount } from "../ui/mount.jsx";
import { Card } from "./cards/card.jsx";
import { HotspotCard } from "./cards/hotspot-card.jsx";
import { addNote, MarkCard } from "./cards/mark-card.jsx";
import { dragSelection, SelectionCard } from "./cards/selection-card.jsx";
import { Chips } from "./chips.jsx";
import { watchGestures } from "./input/gestures.js";
import { pagePointAt, tapTargetAt, wordAt } from "./input/hit-testing.js";
import { ARROW_SIZE, layOutArrows, paintArrows } from "./layers/arrows.js";
import { followPageAction } from "./open-page.js";
import { PageCache } from "./pages.js";
import { HandsFreeSetting, NarrationBar } from "./playback/controls.jsx";
import { Playback } from "./playback/playback.js";
import { Toolbar } from "./toolbar.jsx";

/**
 * @import {VNode} from "preact"
 * @import {TapTarget} from "./pages.js"
 */

/**
 * Add a container for our elements, since an embedding page may put its own in the same parent.
 * @param {HTMLElement} parent
 * @param {string} className
 */
const appendDiv = (parent, className) =>
  parent.appendChild(Object.assign(document.createElement("div"), { className }));

export class Reader {
  usesPose = false;
  /** @type {ComponentChildren} Shown on the card: what was just done, or went wrong. */
  notice = null;
  /** @type {VNode?} */
  #card = null;
  /** A new key for each card, so that none inherits the previous one's state. */
  #cardKey = 0;
  /** @type {Element?} Gets the focus back when the card closes. */
  #focusReturn = null;
  #releaseBack = () => {};
  /** @type {CardTool} Of the open card, or of a gesture in progress. */
  #tool = {};
  /** @type {import("./layers/arrows.js").Arrow[]} as last drawn */
  #arrows = [];
  #renderers;
  #dragMovesPicture;

  /**
   * @param {Scanner} scanner
   * @param {() => boolean} dragMovesPicture whether a drag moves the picture, as on the demo's desk
   */
  constructor(scanner, dragMovesPicture) {
    this.#dragMovesPicture = dragMovesPicture;
    this.scanner = scanner;
    const mediaHolder = appendDiv(scanner.surface, "media-overlays");
    mediaHolder.setAttribute("aria-hidden", "true");
    this.pages = new PageCache(
      mediaHolder,
      () => {
        this.playback.syncWithPages();
        this.#render();
      },
      () => scanner.redraw(),
    );
    // Before the models' layer, which needs the pages' positions that this one updates.
    scanner.addLayer(this);
    this.playback = new Playback(this, mediaHolder, () => this.#render());
    this.#renderers = [
      mount(appendDiv(scanner.tray, "cards"), () => this.#renderTray()),
      mount(appendDiv(scanner.toolbar, "toolbar"), () => <Toolbar reader={this} />),
      mount(scanner.settings, () => <HandsFreeSetting playback={this.playback} />),
    ];
    // The app's own pages do this for the whole document, but an embedding page does not.
    guardDoubleTaps(scanner);
    watchGestures(scanner, (point) => {
      const press = this.#tool.press?.(point) ?? this.#interpretPress(point);
      const drag = this.#tool.dragAt?.(point);
      return drag ? { tap: press.tap, drag } : press;
    });
    scanner.addEventListener("paragraph-start", () => this.#onNewSource());
    scanner.addEventListener("paragraph-stop", () => {
      this.closeCard();
      this.pages.clear();
    });
    // The card stays open, since the reader may be typing a note when the camera fails.
    scanner.addEventListener("paragraph-error", () => this.pages.clear());
  }

  get isCardFocused() {
    return Boolean(this.scanner.shadowRoot?.activeElement?.closest(".panel"));
  }

  /**
   * Open a card, in place of any that is open.
   * @param {VNode} card
   */
  openCard(card) {
    if (!this.#card) {
      this.#focusReturn = this.scanner.shadowRoot?.activeElement ?? null;
      this.#releaseBack = closeOnBack(() => this.closeCard());
    }
    this.#cardKey += 1;
    this.#setCard(card);
  }

  closeCard() {
    if (!this.#card) return;
    const hadFocus = this.isCardFocused;
    this.#releaseBack();
    this.#setCard(null);
    if (!hadFocus || !this.#focusReturn) return;
    // If the button is gone, as a deleted mark's is, focus the toolbar.
    const lastTool = this.scanner.toolbar.querySelector("button:last-child");
    const target = this.#focusReturn.isConnected ? this.#focusReturn : lastTool;
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  }

  /** @param {ComponentChildren} notice for the open card */
  showNotice = (notice) => {
    this.notice = notice;
    this.#render();
  };

  /** @param {CardTool} tool */
  setTool(tool) {
    this.#tool = tool;
    this.scanner.surface.classList.toggle("exclusive-tool", Boolean(tool.isExclusive));
    this.scanner.redraw();
  }

  /**
   * Dispatch `paragraph-action`, before an action runs.
   * @param {Page} page
   * @param {Hotspot} hotspot
   * @param {import("../content/action-kinds.js").Action} action
   * @param {"tap" | "found"} trigger
   * @returns {boolean} false if a listener has cancelled it
   */
  dispatchAction({ match }, hotspot, action, trigger = "tap") {
    // A copy, so that no listener can change what has been checked.
    const detail = { ...structuredClone({ hotspot, action }), match, trigger };
    const options = { detail, bubbles: true, composed: true, cancelable: true };
    return this.scanner.dispatchEvent(new CustomEvent("paragraph-action", options));
  }

  /**
   * Do what a tap on a hotspot or a mark does.
   * @param {Page} page
   * @param {TapTarget} target
   */
  openTarget(page, { hotspot, marks }) {
    if (!hotspot) return this.openCard(<MarkCard reader={this} page={page} group={marks} />);
    // With several actions the card shows a menu, which dispatches the one that is chosen.
    if (hotspot.actions.length === 1) {
      const [action] = hotspot.actions;
      if (!this.dispatchAction(page, hotspot, action) || followPageAction(page, action)) return;
    }
    this.openCard(<HotspotCard reader={this} page={page} hotspot={hotspot} />);
  }

  /** Show the notebook on a card. A page on another origin has marks that notes.html cannot see. */
  openNotes() {
    this.openCard(
      <Card reader={this} title={t("marks.title")}>
        <Notebook />
      </Card>,
    );
  }

  /**
   * The stage calls this for each frame.
   * @param {CanvasRenderingContext2D} context
   * @param {Scene} scene
   */
  draw(context, scene) {
    this.pages.update(scene);
    const pages = this.pages.inView;
    this.scanner.surface.classList.toggle("reading", pages.length > 0);
    for (const page of pages) {
      this.#paintPage(new PagePainter(context, page.onScreen, scene.picture), page);
    }
    const targets = this.#card ? (this.#tool.arrowTargets?.() ?? []) : this.#hotspotArrowTargets();
    this.#arrows = layOutArrows(scene, targets);
    paintArrows(context, this.#arrows, this.#card ? ORANGE : BLUE);
  }

  /**
   * Draw a page's hotspots, marks and badges, and then whatever the open card draws.
   * @param {PagePainter} painter
   * @param {Page} page
   */
  #paintPage(painter, page) {
    const showsHotspots = !this.#tool.isExclusive;
    // One that starts by itself is not tinted, which would spoil the page's picture.
    const tinted = page.content.hotspots.filter(({ when }) => !when);
    if (showsHotspots) paintHotspots(painter, tinted);
    paintMarks(painter, page.marks);
    for (const { square, hotspot } of page.badges) {
      if (!hotspot) painter.drawBadge(badgeImage("note", "#ffd21f", "#16211f"), square);
      else if (showsHotspots && !this.#showsMedia(page, hotspot)) {
        painter.drawBadge(badgeImage(hotspotIcon(hotspot), BLUE, "#fff"), square);
      }
    }
    this.#tool.paint?.(painter, page);
  }

  /**
   * Whether a hotspot's image, video or model is showing on its page, so that it needs no badge.
   * @param {Page} page
   * @param {Hotspot} hotspot
   */
  #showsMedia(page, hotspot) {
    return Boolean(page.media.rectOf(hotspot)) || this.playback.models.hasModelOn(hotspot);
  }

  #onNewSource() {
    if (!this.#tool.isExclusive) this.closeCard();
    this.pages.clear();
    // The hands-free setting shows before any page does. The scanner reports a failure to load.
    this.scanner.loadStrings().then(
      () => this.#render(),
      () => {},
    );
  }

  /** @param {VNode?} card */
  #setCard(card) {
    this.#card = card;
    this.scanner.tray.classList.toggle("busy", Boolean(card));
    this.setTool({});
    this.showNotice(null);
  }

  #render() {
    for (const render of this.#renderers) render();
    this.scanner.redraw();
  }

  #renderTray() {
    const { error } = this.pages;
    return (
      <>
        <p class="trouble card" aria-live="polite">
          {error !== null && (
            <>
              {t("reader.contentMissing")} <Failure error={error} />
            </>
          )}
        </p>
        <p class="trouble card" aria-live="polite">
          {this.playback.modelFailure && <Failure error={this.playback.modelFailure.error} />}
        </p>
        <NarrationBar playback={this.playback} />
        <Chips reader={this} />
        {this.#card && cloneElement(this.#card, { key: this.#cardKey })}
      </>
    );
  }

  /** @returns {import("./layers/arrows.js").ArrowTarget[]} */
  #hotspotArrowTargets() {
    return this.pages.inView.flatMap((page) =>
      page.content.hotspots.map((hotspot) => ({
        page: page.onScreen,
        rect: hotspot.rect,
        icon: hotspotIcon(hotspot),
        open: () => this.openTarget(page, { hotspot }),
      })),
    );
  }

  /**
   * Decide what each gesture from this point would do. That is decided when the finger touches,
   * since the paper may have moved by the time that it lifts.
   * @param {Point} point
   * @returns {import("./input/gestures.js").Press}
   */
  #interpretPress(point) {
    const arrow = minBy(this.#arrows, ({ at }) => distance(at, point), ARROW_SIZE * 0.75);
    if (arrow) return { tap: arrow.target.open };
    const hit = pagePointAt(this.pages.inView, point);
    if (!hit) return { tap: () => this.closeCard() };
    const { page } = hit;
    const word = wordAt(hit);
    const range = word === undefined ? null : page.content.text.wholeWordAt(word);
    const select = range ? () => dragSelection(this, page, range) : undefined;
    const drag = this.#dragMovesPicture() ? undefined : select;
    const target = this.#tool.isExclusive ? undefined : tapTargetAt(hit);
    if (target) {
      const open = () => this.openTarget(page, target);
      return { tap: open, longTap: open, drag };
    }
    if (range) {
      const tap = () => this.openCard(<SelectionCard reader={this} page={page} range={range} />);
      return { tap, hold: select, drag };
    }
    const [[x, y], half] = [hit.point, (BADGE_SIZE / 4) * hit.pixel];
    const longTap = () =>
      addNote(this, page, { rects: [[x - half, y - half, x + half, y + half]] });
    return { tap: () => this.closeCard(), longTap };
  }
}
