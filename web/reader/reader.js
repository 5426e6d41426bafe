/** A scanner's reading layer: it draws hotspots and marks, and passes each gesture to its card. */

import { Notebook } from "../marks/notebook.js";
import { create } from "../ui/dom.js";
import { paintMarks } from "../marks/paint.js";
import { Problem } from "../problem.js";
import { codeUrl } from "../site.js";
import { ARROW_SIZE, arrowsTo, paintArrows } from "./arrows.js";
import { Drawing } from "./drawing.js";
import { Finding } from "./finding.js";
import { watchGestures } from "./gestures.js";
import { spotAt, thingAt, wordAt } from "./hits.js";
import { openHotspot } from "./hotspot-card.js";
import { iconButton } from "../ui/icons.js";
import { List } from "./list.js";
import { addMark, openMarks } from "./mark-card.js";
import { Pages } from "./pages.js";
import { BADGE_SIZE, BLUE, Brush, iconOf, ORANGE, paintHotspots } from "../content/paint.js";
import { Panel } from "./panel.js";
import { distance, least } from "../content/rects.js";
import { dragSelection, openSelection } from "./selection.js";
import { openText } from "./text-card.js";

/**
 * @import {Point} from "../marks/format.js"
 * @import {Scene} from "../scanner/scene.js"
 * @import {Arrow, Target} from "./arrows.js"
 * @import {Press} from "./gestures.js"
 * @import {Spot} from "./hits.js"
 * @import {Card} from "./panel.js"
 */

export class Reader {
  #list;
  #tools;
  /** @type {Arrow[]} as last drawn */
  #arrows = [];
  /** @type {Card["paint"] | null} for a gesture under way */
  #draft = null;
  #pictureMoves;

  /**
   * @param {import("../scanner/scanner.js").Scanner} scanner
   * @param {() => boolean} pictureMoves whether a drag moves the picture, as on the demo's desk
   */
  constructor(scanner, pictureMoves) {
    this.#pictureMoves = pictureMoves;
    this.scanner = scanner;
    for (const name of ["marks.css", "reader.css"]) {
      scanner.shadowRoot?.append(create("link", { rel: "stylesheet", href: codeUrl(name) }));
    }
    const plates = create("div", { className: "plates" });
    plates.setAttribute("aria-hidden", "true");
    scanner.surface.append(plates);
    this.panel = new Panel(scanner);
    this.#list = new List(scanner.tray, this.panel, () => this.#openNotes());
    this.pages = new Pages(plates, {
      turned: () => this.#turned(),
      marked: () => this.#changed(),
      redraw: () => scanner.redraw(),
      failed: (error) => this.#complain(error),
    });
    this.#tools = [
      iconButton("Find a word", "find", () => this.panel.open(new Finding(this))),
      iconButton("Read the text", "text", () => openText(this)),
      iconButton("Draw", "ink", () => this.panel.open(new Drawing(this))),
      iconButton("Your marks", "marks", () => this.#openNotes()),
    ];
    scanner.toolbar.append(...this.#tools);
    this.#turned();

    watchGestures(scanner, (point) => {
      const press = this.panel.card?.press?.(point) ?? this.#press(point);
      const drag = this.panel.card?.handleAt?.(point);
      return drag ? { tap: press.tap, drag } : press;
    });
    for (const type of ["paragraph-start", "paragraph-stop", "paragraph-error"]) {
      scanner.addEventListener(type, () => {
        // A camera that fails must not take a note from under the reader's fingers.
        if (type !== "paragraph-error") this.panel.close();
        this.pages.clear();
      });
    }
    scanner.addLayer(this);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Scene} scene
   */
  draw(context, scene) {
    this.pages.see(scene);
    const { card } = this.panel;
    const pages = this.pages.inView;
    this.scanner.surface.classList.toggle("reading", pages.length > 0);
    for (const page of pages) {
      const brush = new Brush(context, page.shown, scene.picture);
      if (!card?.bare) paintHotspots(brush, page.sheet.hotspots, page.media.plates);
      paintMarks(brush, page.marks);
      card?.paint?.(brush, page);
      this.#draft?.(brush, page);
    }
    this.#arrows = arrowsTo(scene, card ? (card.targets?.() ?? []) : this.#targets());
    paintArrows(context, this.#arrows, card ? ORANGE : BLUE);
  }

  /** @param {Card["paint"] | null} paint draws a gesture that is under way */
  showDraft(paint) {
    this.#draft = paint;
    this.scanner.redraw();
  }

  /** @returns {Target[]} */
  #targets() {
    return this.pages.inView.flatMap((page) =>
      page.sheet.hotspots.map((hotspot) => ({
        on: page.shown,
        rect: hotspot.rect,
        icon: iconOf(hotspot),
        open: () => openHotspot(this.panel, page, hotspot),
      })),
    );
  }

  #turned() {
    for (const tool of this.#tools) tool.hidden = !this.pages.current.length;
    this.#list.announce(this.pages.current);
    this.#changed();
  }

  #changed() {
    this.#list.show(this.pages.current);
    this.panel.card?.update?.();
    this.scanner.redraw();
  }

  /** @param {unknown} error */
  #complain(error) {
    const { title, remedy } = Problem.from(error, "download");
    this.#list.complain(`This page’s links and words are missing. ${title}. ${remedy}`);
  }

  /** Here too, since a page on another origin has marks that notes.html cannot see. */
  #openNotes() {
    const notebook = new Notebook();
    this.panel.open({
      title: "Your notes",
      body: [notebook.element],
      close: () => notebook.close(),
    });
  }

  /**
   * The finger is placed as it lands, since the paper may have moved by the time that it lifts.
   * @param {Point} point
   * @returns {Press}
   */
  #press(point) {
    const arrow = least(this.#arrows, ({ at }) => distance(at, point), ARROW_SIZE * 0.75);
    if (arrow) return { tap: arrow.target.open };
    const spot = spotAt(this.pages.inView, point);
    if (!spot) return { tap: () => this.panel.close() };
    const { page } = spot;
    const word = wordAt(spot);
    const run = word === undefined ? null : page.sheet.text.wholeWord(word);
    const select = run ? () => dragSelection(this, page, run) : undefined;
    const drag = this.#pictureMoves() ? undefined : select;
    const thing = this.panel.card?.bare ? undefined : thingAt(spot);
    if (thing) {
      const open = () =>
        "mark" in thing
          ? openMarks(this.panel, [thing.mark])
          : openHotspot(this.panel, page, thing.hotspot);
      return { tap: open, longTap: open, drag };
    }
    if (run) return { tap: () => openSelection(this, page, run), hold: select, drag };
    return { tap: () => this.panel.close(), longTap: () => this.#pinNote(spot) };
  }

  /** @param {Spot} spot on bare paper */
  #pinNote({ page, point: [x, y], pixel }) {
    const half = (BADGE_SIZE / 4) * pixel;
    addMark(this, page, { kind: "note", rects: [[x - half, y - half, x + half, y + half]] });
  }
}
