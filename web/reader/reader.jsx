/** A scanner's reading layer: it draws hotspots and marks, and passes each gesture to its card. */

import { cloneElement } from "preact";
import { hotspotIcon } from "../content/actions.js";
import { BADGE_SIZE, BLUE, PagePainter, ORANGE, paintHotspots } from "../content/paint.js";
import { distance, minBy } from "../content/rects.js";
import { Notebook } from "../marks/notebook.jsx";
import { paintMarks } from "../marks/paint.js";
import { t } from "../strings/translate.js";
import { closeOnBack } from "../ui/back.js";
import { IconButton } from "../ui/button.jsx";
import { guardDoubleTaps } from "../ui/double-tap.js";
import { Failure } from "../ui/failure.jsx";
import { badgeImage } from "../ui/icons.js";
import { mount } from "../ui/mount.jsx";
import { ARROW_SIZE, layOutArrows, paintArrows } from "./layers/arrows.js";
import { Card } from "./cards/card.jsx";
import { Chips } from "./chips.jsx";
import { DrawCard } from "./cards/draw-card.jsx";
import { FindCard } from "./cards/find-card.jsx";
import { watchGestures } from "./input/gestures.js";
import { pagePointAt, tapTargetAt, wordAt } from "./input/hit-testing.js";
import { HotspotCard } from "./cards/hotspot-card.jsx";
import { addNote, MarkCard } from "./cards/mark-card.jsx";
import { followPageAction } from "./open-page.js";
import { PageCache } from "./pages.js";
import { HandsFreeSetting, NarrationBar } from "./playback/controls.jsx";
import { Playback } from "./playback/playback.js";
import { ScansCard } from "./cards/scans-card.jsx";
import { dragSelection, SelectionCard } from "./cards/selection-card.jsx";
import { TextCard } from "./cards/text-card.jsx";

/**
 * @import {VNode} from "preact"
 * @import {TapTarget} from "./pages.js"
 */

/**
 * The scanner's places are open to a page's own elements too, so ours go into one of their own.
 * @param {HTMLElement} parent
 * @param {string} className
 */
const appendDiv = (parent, className) =>
  parent.appendChild(Object.assign(document.createElement("div"), { className }));

export class Reader {
  usesPose = false;
  /** @type {ComponentChildren} about what was just done on the card, or went wrong */
  notice = null;
  /** @type {VNode?} */
  #card = null;
  /** How many cards have been opened. It is their key, so that none takes over another's state. */
  #cardKey = 0;
  /** @type {Element?} where the focus returns to */
  #focusReturn = null;
  #releaseBack = () => {};
  /** @type {CardTool} of the card, or of a gesture that is under way */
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
    // First, since it tells the models where their pages lie.
    scanner.addLayer(this);
    this.playback = new Playback(this, mediaHolder, () => this.#render());
    this.#renderers = [
      mount(appendDiv(scanner.tray, "cards"), () => this.#renderTray()),
      mount(appendDiv(scanner.toolbar, "toolbar"), () => this.#renderToolbar()),
      mount(scanner.settings, () => <HandsFreeSetting playing={this.playback} />),
    ];
    // The scanner may be on a page that is not the app's.
    guardDoubleTaps(scanner);
    watchGestures(scanner, (point) => {
      const press = this.#tool.press?.(point) ?? this.#interpretPress(point);
      const drag = this.#tool.dragAt?.(point);
      return drag ? { tap: press.tap, drag } : press;
    });
    for (const type of ["paragraph-start", "paragraph-stop", "paragraph-error"]) {
      scanner.addEventListener(type, () => {
        // A camera that fails must not take a note from under the reader's fingers.
        const stays =
          type === "paragraph-error" || (type === "paragraph-start" && this.#tool.isExclusive);
        if (!stays) this.closeCard();
        this.pages.clear();
        // The setting shows before any page does. If the language fails, the scanner says so.
        if (type === "paragraph-start")
          scanner.loadStrings().then(
            () => this.#render(),
            () => {},
          );
      });
    }
  }

  get isCardFocused() {
    return Boolean(this.scanner.shadowRoot?.activeElement?.closest(".panel"));
  }

  /** @param {VNode} card takes the place of the one that is open */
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
    // A deleted mark's button is gone from the row.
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
   * Tell the page's own scripts that a hotspot is about to act.
   * @param {Page} page
   * @param {Hotspot} hotspot
   * @param {import("../content/action-kinds.js").Action} action
   * @param {"tap" | "found"} trigger
   * @returns {boolean} false if one of them cancels that
   */
  dispatchAction({ match }, hotspot, action, trigger = "tap") {
    // A copy, so that no listener can change what has been checked.
    const detail = { ...structuredClone({ hotspot, action }), match, trigger };
    const options = { detail, bubbles: true, composed: true, cancelable: true };
    return this.scanner.dispatchEvent(new CustomEvent("paragraph-action", options));
  }

  /**
   * @param {Page} page
   * @param {TapTarget} thing
   */
  openTarget(page, { hotspot, marks }) {
    // A menu asks when one of its actions is chosen.
    if (hotspot?.actions.length === 1 && !this.dispatchAction(page, hotspot, hotspot.actions[0]))
      return;
    if (hotspot?.actions.length === 1 && followPageAction(page, hotspot.actions[0])) return;
    if (hotspot) this.openCard(<HotspotCard reader={this} page={page} hotspot={hotspot} />);
    else this.openCard(<MarkCard reader={this} page={page} group={marks} />);
  }

  /** Here too, since a page on another origin has marks that notes.html cannot see. */
  openNotes() {
    this.openCard(
      <Card reader={this} title={t("marks.title")}>
        <Notebook />
      </Card>,
    );
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Scene} scene
   */
  draw(context, scene) {
    this.pages.update(scene);
    const { isExclusive: isExclusive, paint, arrowTargets: arrowTargets } = this.#tool;
    const pages = this.pages.inView;
    this.scanner.surface.classList.toggle("reading", pages.length > 0);
    /** @param {Hotspot} hotspot A tint would spoil the picture of a page that plays by itself. */
    const isTinted = (hotspot) => !hotspot.when;
    for (const page of pages) {
      const painter = new PagePainter(context, page.onScreen, scene.picture);
      if (!isExclusive) paintHotspots(painter, page.content.hotspots.filter(isTinted));
      paintMarks(painter, page.marks);
      for (const { square, hotspot } of page.badges) {
        if (!hotspot) painter.drawBadge(badgeImage("note", "#ffd21f", "#16211f"), square);
        // A picture, video or model on the paper needs no badge to be noticed.
        else if (
          !isExclusive &&
          !page.media.rectOf(hotspot) &&
          !this.playback.models.hasModelOn(hotspot)
        ) {
          painter.drawBadge(badgeImage(hotspotIcon(hotspot), BLUE, "#fff"), square);
        }
      }
      paint?.(painter, page);
    }
    this.#arrows = layOutArrows(
      scene,
      this.#card ? (arrowTargets?.() ?? []) : this.#hotspotArrowTargets(),
    );
    paintArrows(context, this.#arrows, this.#card ? ORANGE : BLUE);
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
        <NarrationBar playing={this.playback} />
        <Chips reader={this} />
        {this.#card && cloneElement(this.#card, { key: this.#cardKey })}
      </>
    );
  }

  #renderToolbar() {
    const pages = this.pages.current;
    if (!pages.length) return null;
    /** @param {VNode} card */
    const opener = (card) => () => this.openCard(card);
    return (
      <>
        <IconButton
          label={t("reader.findWord")}
          icon="find"
          onClick={opener(<FindCard reader={this} />)}
        />
        <IconButton
          label={t("reader.readText")}
          icon="text"
          onClick={opener(<TextCard reader={this} pages={pages} />)}
        />
        <IconButton
          label={t("reader.draw")}
          icon="ink"
          onClick={opener(<DrawCard reader={this} />)}
        />
        {!this.scanner.scene.result?.isOriginal && (
          <IconButton
            label={t("scans.open")}
            icon="scan"
            onClick={opener(<ScansCard reader={this} />)}
          />
        )}
        <IconButton label={t("reader.yourMarks")} icon="marks" onClick={() => this.openNotes()} />
      </>
    );
  }

  /** @returns {import("./layers/arrows.js").ArrowTarget[]} */
  #hotspotArrowTargets() {
    return this.pages.inView.flatMap((page) =>
      page.content.hotspots.map((hotspot) => ({
        on: page.onScreen,
        rect: hotspot.rect,
        icon: hotspotIcon(hotspot),
        open: () => this.openTarget(page, { hotspot }),
      })),
    );
  }

  /**
   * The finger is placed as it lands, since the paper may have moved by the time that it lifts.
   * @param {Point} point
   * @returns {import("./input/gestures.js").Press}
   */
  #interpretPress(point) {
    const arrow = minBy(this.#arrows, ({ at }) => distance(at, point), ARROW_SIZE * 0.75);
    if (arrow) return { tap: arrow.target.open };
    const spot = pagePointAt(this.pages.inView, point);
    if (!spot) return { tap: () => this.closeCard() };
    const { page } = spot;
    const word = wordAt(spot);
    const range = word === undefined ? null : page.content.text.wholeWordAt(word);
    const select = range ? () => dragSelection(this, page, range) : undefined;
    const drag = this.#dragMovesPicture() ? undefined : select;
    const target = this.#tool.isExclusive ? undefined : tapTargetAt(spot);
    if (target) {
      const open = () => this.openTarget(page, target);
      return { tap: open, longTap: open, drag };
    }
    if (range) {
      const tap = () => this.openCard(<SelectionCard reader={this} page={page} run={range} />);
      return { tap, hold: select, drag };
    }
    const [[x, y], half] = [spot.point, (BADGE_SIZE / 4) * spot.pixel];
    const longTap = () =>
      addNote(this, page, { rects: [[x - half, y - half, x + half, y + half]] });
    return { tap: () => this.closeCard(), longTap };
  }
}
