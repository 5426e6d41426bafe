/** A scanner's reading layer: it draws hotspots and marks, and passes each gesture to its card. */

import { cloneElement } from "preact";
import { BADGE_SIZE, BLUE, Brush, iconOf, ORANGE, paintHotspots } from "../content/paint.js";
import { distance, least } from "../content/rects.js";
import { Notebook } from "../marks/notebook.jsx";
import { paintMarks } from "../marks/paint.js";
import { t } from "../strings/translate.js";
import { closeOnBack } from "../ui/back.js";
import { IconButton } from "../ui/button.jsx";
import { guardDoubleTaps } from "../ui/double-tap.js";
import { Failure } from "../ui/failure.jsx";
import { badge } from "../ui/icons.js";
import { mount } from "../ui/mount.jsx";
import { ARROW_SIZE, arrowsTo, paintArrows } from "./layers/arrows.js";
import { Card } from "./cards/card.jsx";
import { Chips } from "./chips.jsx";
import { DrawCard } from "./cards/draw-card.jsx";
import { FindCard } from "./cards/find-card.jsx";
import { watchGestures } from "./input/gestures.js";
import { spotAt, thingAt, wordAt } from "./input/hit-testing.js";
import { HotspotCard } from "./cards/hotspot-card.jsx";
import { addNote, MarkCard } from "./cards/mark-card.jsx";
import { followReference } from "./open-page.js";
import { Pages } from "./pages.js";
import { HandsFreeSetting, NarrationBar } from "./playback/controls.jsx";
import { Playing } from "./playback/playback.js";
import { ScansCard } from "./cards/scans-card.jsx";
import { dragSelection, SelectionCard } from "./cards/selection-card.jsx";
import { TextCard } from "./cards/text-card.jsx";

/**
 * @import {VNode} from "preact"
 * @import {Thing} from "./pages.js"
 */

/**
 * The scanner's places are open to a page's own elements too, so ours go into one of their own.
 * @param {HTMLElement} parent
 * @param {string} className
 */
const addTo = (parent, className) =>
  parent.appendChild(Object.assign(document.createElement("div"), { className }));

export class Reader {
  usesPose = false;
  /** @type {ComponentChildren} about what was just done on the card, or went wrong */
  notice = null;
  /** @type {VNode?} */
  #card = null;
  /** How many cards have been opened. It is their key, so that none takes over another's state. */
  #opened = 0;
  /** @type {Element?} where the focus returns to */
  #opener = null;
  #releaseBack = () => {};
  /** @type {Tool} of the card, or of a gesture that is under way */
  #tool = {};
  /** @type {import("./layers/arrows.js").Arrow[]} as last drawn */
  #arrows = [];
  #renderers;
  #pictureMoves;

  /**
   * @param {Scanner} scanner
   * @param {() => boolean} pictureMoves whether a drag moves the picture, as on the demo's desk
   */
  constructor(scanner, pictureMoves) {
    this.#pictureMoves = pictureMoves;
    this.scanner = scanner;
    const plates = addTo(scanner.surface, "plates");
    plates.setAttribute("aria-hidden", "true");
    this.pages = new Pages(
      plates,
      () => {
        this.playing.follow();
        this.#render();
      },
      () => scanner.redraw(),
    );
    // First, since it tells the models where their pages lie.
    scanner.addLayer(this);
    this.playing = new Playing(this, plates, () => this.#render());
    this.#renderers = [
      mount(addTo(scanner.tray, "cards"), () => this.#tray()),
      mount(addTo(scanner.toolbar, "toolbar"), () => this.#toolbar()),
      mount(scanner.settings, () => <HandsFreeSetting playing={this.playing} />),
    ];
    // The scanner may be on a page that is not the app's.
    guardDoubleTaps(scanner);
    watchGestures(scanner, (point) => {
      const press = this.#tool.press?.(point) ?? this.#press(point);
      const drag = this.#tool.handleAt?.(point);
      return drag ? { tap: press.tap, drag } : press;
    });
    for (const type of ["paragraph-start", "paragraph-stop", "paragraph-error"]) {
      scanner.addEventListener(type, () => {
        // A camera that fails must not take a note from under the reader's fingers.
        const stays = type === "paragraph-error" || (type === "paragraph-start" && this.#tool.bare);
        if (!stays) this.close();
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
  open(card) {
    if (!this.#card) {
      this.#opener = this.scanner.shadowRoot?.activeElement ?? null;
      this.#releaseBack = closeOnBack(() => this.close());
    }
    this.#opened += 1;
    this.#show(card);
  }

  close() {
    if (!this.#card) return;
    const hadFocus = this.isCardFocused;
    this.#releaseBack();
    this.#show(null);
    if (!hadFocus || !this.#opener) return;
    // A deleted mark's button is gone from the row.
    const lastTool = this.scanner.toolbar.querySelector("button:last-child");
    const target = this.#opener.isConnected ? this.#opener : lastTool;
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  }

  /** @param {ComponentChildren} notice for the open card */
  say = (notice) => {
    this.notice = notice;
    this.#render();
  };

  /** @param {Tool} tool */
  setTool(tool) {
    this.#tool = tool;
    this.scanner.surface.classList.toggle("bare", Boolean(tool.bare));
    this.scanner.redraw();
  }

  /**
   * Tell the page's own scripts that a hotspot is about to act.
   * @param {Page} page
   * @param {Hotspot} hotspot
   * @param {import("../content/actions.js").Action} action
   * @param {"tap" | "found"} trigger
   * @returns {boolean} false if one of them cancels that
   */
  allows({ match }, hotspot, action, trigger = "tap") {
    // A copy, so that no listener can change what has been checked.
    const detail = { ...structuredClone({ hotspot, action }), match, trigger };
    const options = { detail, bubbles: true, composed: true, cancelable: true };
    return this.scanner.dispatchEvent(new CustomEvent("paragraph-action", options));
  }

  /**
   * @param {Page} page
   * @param {Thing} thing
   */
  openThing(page, { hotspot, marks }) {
    // A menu asks when one of its actions is chosen.
    if (hotspot?.actions.length === 1 && !this.allows(page, hotspot, hotspot.actions[0])) return;
    if (hotspot?.actions.length === 1 && followReference(page, hotspot.actions[0])) return;
    if (hotspot) this.open(<HotspotCard reader={this} page={page} hotspot={hotspot} />);
    else this.open(<MarkCard reader={this} page={page} group={marks} />);
  }

  /** Here too, since a page on another origin has marks that notes.html cannot see. */
  openNotes() {
    this.open(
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
    this.pages.see(scene);
    const { bare, paint, targets } = this.#tool;
    const pages = this.pages.inView;
    this.scanner.surface.classList.toggle("reading", pages.length > 0);
    /** @param {Hotspot} hotspot A tint would spoil the picture of a page that plays by itself. */
    const isTinted = (hotspot) => !hotspot.when;
    for (const page of pages) {
      const brush = new Brush(context, page.shown, scene.picture);
      if (!bare) paintHotspots(brush, page.sheet.hotspots.filter(isTinted));
      paintMarks(brush, page.marks);
      for (const { square, hotspot } of page.badges) {
        if (!hotspot) brush.pin(badge("note", "#ffd21f", "#16211f"), square);
        // A picture, video or model on the paper needs no badge to be noticed.
        else if (!bare && !page.media.rectOf(hotspot) && !this.playing.models.standsOn(hotspot)) {
          brush.pin(badge(iconOf(hotspot), BLUE, "#fff"), square);
        }
      }
      paint?.(brush, page);
    }
    this.#arrows = arrowsTo(scene, this.#card ? (targets?.() ?? []) : this.#targets());
    paintArrows(context, this.#arrows, this.#card ? ORANGE : BLUE);
  }

  /** @param {VNode?} card */
  #show(card) {
    this.#card = card;
    this.scanner.tray.classList.toggle("busy", Boolean(card));
    this.setTool({});
    this.say(null);
  }

  #render() {
    for (const render of this.#renderers) render();
    this.scanner.redraw();
  }

  #tray() {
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
          {this.playing.failure && <Failure error={this.playing.failure.error} />}
        </p>
        <NarrationBar playing={this.playing} />
        <Chips reader={this} />
        {this.#card && cloneElement(this.#card, { key: this.#opened })}
      </>
    );
  }

  #toolbar() {
    const pages = this.pages.current;
    if (!pages.length) return null;
    /** @param {VNode} card */
    const opening = (card) => () => this.open(card);
    return (
      <>
        <IconButton
          label={t("reader.findWord")}
          icon="find"
          onClick={opening(<FindCard reader={this} />)}
        />
        <IconButton
          label={t("reader.readText")}
          icon="text"
          onClick={opening(<TextCard reader={this} pages={pages} />)}
        />
        <IconButton
          label={t("reader.draw")}
          icon="ink"
          onClick={opening(<DrawCard reader={this} />)}
        />
        {!this.scanner.scene.result?.placed && (
          <IconButton
            label={t("scans.open")}
            icon="scan"
            onClick={opening(<ScansCard reader={this} />)}
          />
        )}
        <IconButton label={t("reader.yourMarks")} icon="marks" onClick={() => this.openNotes()} />
      </>
    );
  }

  /** @returns {import("./layers/arrows.js").Target[]} */
  #targets() {
    return this.pages.inView.flatMap((page) =>
      page.sheet.hotspots.map((hotspot) => ({
        on: page.shown,
        rect: hotspot.rect,
        icon: iconOf(hotspot),
        open: () => this.openThing(page, { hotspot }),
      })),
    );
  }

  /**
   * The finger is placed as it lands, since the paper may have moved by the time that it lifts.
   * @param {Point} point
   * @returns {import("./input/gestures.js").Press}
   */
  #press(point) {
    const arrow = least(this.#arrows, ({ at }) => distance(at, point), ARROW_SIZE * 0.75);
    if (arrow) return { tap: arrow.target.open };
    const spot = spotAt(this.pages.inView, point);
    if (!spot) return { tap: () => this.close() };
    const { page } = spot;
    const word = wordAt(spot);
    const run = word === undefined ? null : page.sheet.text.wholeWord(word);
    const select = run ? () => dragSelection(this, page, run) : undefined;
    const drag = this.#pictureMoves() ? undefined : select;
    const thing = this.#tool.bare ? undefined : thingAt(spot);
    if (thing) {
      const open = () => this.openThing(page, thing);
      return { tap: open, longTap: open, drag };
    }
    if (run) {
      const tap = () => this.open(<SelectionCard reader={this} page={page} run={run} />);
      return { tap, hold: select, drag };
    }
    const [[x, y], half] = [spot.point, (BADGE_SIZE / 4) * spot.pixel];
    const longTap = () =>
      addNote(this, page, { rects: [[x - half, y - half, x + half, y + half]] });
    return { tap: () => this.close(), longTap };
  }
}
