// The types of paragraph.js, a site's public module.

export type Point = [x: number, y: number];
export type Rect = [left: number, top: number, right: number, bottom: number];
export type Size = { width: number; height: number };
export type Box = { left: number; top: number; right: number; bottom: number };

export interface PageName {
  /** The indexed file's name. */
  document: string;
  /** Counted from 1. */
  page: number;
  /** Its printed number. */
  label: string;
}

/** A page that was found. Positions are in the picture's pixels. */
export interface Match extends PageName {
  /** The document's title. */
  title: string;
  /** The pack's id. */
  pack: string;
  /** The page's index in its pack, from 0. */
  index: number;
  inliers: number;
  /** The probability that the picture shows this print. */
  confidence: number;
  /** 3 x 3 by rows, from the page to the picture. */
  homography: number[][];
  /** A curl's shifts, added to a page point before the homography: dx, dy per node, row by row. */
  bend: { columns: number; rows: number; shifts: number[] } | null;
  /** If asked for: 4 x 4 by rows, from the page to a camera's x right, y down and z ahead. */
  pose?: number[][];
  /** The page's width and height, in its `unit`. */
  size: [number, number];
  unit: string;
  /** The part of the page that is left once the paper is trimmed. */
  trim: Rect;
  outline: Point[];
  /** Whether other pages look the same in this view: the `alternatives`. */
  ambiguous: boolean;
  alternatives: PageName[];
}

export interface Result {
  /** Best first. */
  matches: Match[];
  /** The time that the engine took. */
  ms: number;
  /** With no match, an English sentence that a reader can act on. */
  reason: string | null;
  /** The same, in the reader's language. */
  hint?: string | null;
  /** Pages of which the picture shows another version. */
  similar: PageName[];
  /** Whether the pages were tracked from the previous frame. */
  tracked?: boolean;
  /** False while a video's view is still. */
  moving?: boolean;
  /** True if the picture is good enough, but no pack has its page. */
  unknown?: boolean;
  /** The focal length that goes with each match's `pose`, in the picture's pixels. */
  focal?: number;
  debug?: { points: Point[]; inliers: Point[]; stages: Record<string, number> };
}

export interface FindOptions {
  /** For successive frames of a video. */
  live?: boolean;
  /** When the frame was taken, in seconds. */
  time?: number;
  /** Forget the frames before this one. */
  reset?: boolean;
  debug?: boolean;
  /** Also return each match's `pose`, and the result's `focal`. */
  pose?: boolean;
  /** In the picture's pixels. By default it is estimated. */
  focal?: number;
}

export interface Engine {
  /** Find the pages in a picture, which the caller still owns. Rejects with a `Problem`. */
  find(picture: ImageBitmap | VideoFrame, options?: FindOptions): Promise<Result>;
  /** Free the worker. A later `find` starts it again. */
  close(): void;
}

/** Load the site's packs. A page has one engine, which its scanners share. */
export function openEngine(options?: {
  onProgress?: (progress: { loaded: number; total: number }) => void;
  /** A tag such as "de", for hints and problems, in place of the reader's own language. */
  language?: string;
}): Promise<Engine>;

export class Problem extends Error {
  private constructor();
  code: string;
  title: string;
  remedy: string;
  /** The technical cause. */
  detail: string;
}

export type Action =
  | { kind: "link" | "telephone" | "email"; href: string }
  | { kind: "image" | "audio" | "video" | "model"; src: string; type: string }
  | { kind: "page"; page: number; label: string }
  | { kind: "note"; text: string };

export interface Hotspot {
  /** As in the hotspot file, if it has one there. */
  id?: string;
  /** Absent for one that waits for a tap. */
  when?: "found";
  title: string;
  /** Around all of its `rects`, in the page's unit. */
  rect: Rect;
  rects: Rect[];
  actions: Action[];
}

/** A page on the screen. Page coordinates are in its unit, and screen coordinates in CSS pixels. */
export interface ScenePage {
  match: Match;
  /**
   * 4 x 4, column-major: from (x, y, z) on the page, with z leading into the paper, to a three.js
   * camera at the origin. It is null only outside a layer, or if the picture was frozen before
   * the layer was added.
   */
  pose: number[] | null;
  toScreen(x: number, y: number): Point;
  toPage(x: number, y: number): Point;
  /** The outline on the screen of a rectangle on the page. */
  polygon(rect: Rect): Point[];
  path(rect: Rect): Path2D;
}

export interface Scene extends Size {
  pages: ScenePage[];
  /** 4 x 4, column-major: the camera's, for a canvas that covers the scanner's `surface`. */
  projection: number[];
  /** Whether the picture is frozen, or is a photo. */
  frozen: boolean;
  /** The frame's size, in its own pixels. */
  frame: Size;
  result: Result | null;
  /** The part of the surface that the frame covers. */
  picture: Box;
  /** The part of that which lies above the controls. */
  clear: Box;
  frameToScreen(x: number, y: number): Point;
  screenToFrame(x: number, y: number): Point;
}

export interface Layer {
  /** Called for each frame that is shown, with a context in CSS pixels. */
  draw(context: CanvasRenderingContext2D, scene: Scene): void;
  /** Set it to false if the layer needs no `pose`, which saves the engine some work. */
  usesPose?: boolean;
}

/** `<paragraph-scanner>` */
export interface ParagraphScanner extends HTMLElement {
  /** Open the camera and scan. */
  start(): void;
  /** Release the camera. */
  stop(): void;
  freeze(on?: boolean): void;
  readonly frozen: boolean;
  /** Open the file picker. Call it during a click. */
  choosePhoto(): void;
  showPhoto(file: Blob): void;
  /** Returns a function that removes the layer. */
  addLayer(layer: Layer): () => void;
  /** Draw the layers again before the display's next refresh. */
  redraw(): void;
  readonly scene: Scene;
  /** Passed to the engine with each of the camera's frames. */
  findOptions: Pick<FindOptions, "focal">;
  /** For your own elements: over the picture, above the status, and the row of buttons. */
  readonly surface: HTMLElement;
  readonly tray: HTMLElement;
  readonly toolbar: HTMLElement;
}

/** The `detail` of each of a scanner's events. They bubble. */
export interface EventDetails {
  "paragraph-frame": Pick<Result, "matches" | "ms" | "reason" | "hint" | "tracked" | "debug">;
  /** Once, when a page comes into view. */
  "paragraph-found": { match: Match };
  /** Once, when it has left. The match is the last that was seen. */
  "paragraph-lost": { match: Match };
  /** Before an action runs. `preventDefault()` cancels it. */
  "paragraph-action": { hotspot: Hotspot; action: Action; match: Match; trigger: "tap" | "found" };
  "paragraph-start": { kind: "camera" | "photo" | "drawn" | "original" };
  "paragraph-freeze": { frozen: boolean };
  "paragraph-stop": null;
  "paragraph-error": Problem;
}

type Events = { [Type in keyof EventDetails]: CustomEvent<EventDetails[Type]> };

declare global {
  interface HTMLElementTagNameMap {
    "paragraph-scanner": ParagraphScanner;
  }
  interface GlobalEventHandlersEventMap extends Events {}
}
