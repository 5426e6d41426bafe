// Holds static/app/paragraph.d.ts to the source. tsc checks this file, and nothing imports it.

import type * as Public from "../static/app/paragraph.js";
import type * as Module from "./paragraph.js";

/** Whatever the source gives is what was declared, and is usable as that. */
type Gives<Source extends Declared, Declared> = [Source, Declared];
/** Each declared member exists, even an optional one, and each other one is named as private. */
type SameKeys<Source, Declared, Private = never> =
  Exclude<keyof Declared, keyof Source> | Exclude<keyof Source, keyof Declared | Private>;
type None<Keys extends never> = Keys;

type Engine = Awaited<ReturnType<typeof Module.openEngine>>;
type Layer = import("./scanner/stage.js").Layer;

type StartDetail = Public.EventDetails["paragraph-start"];

export type Checks = [
  Gives<SourceKind, StartDetail["kind"]>,
  Gives<typeof Module.openEngine, typeof Public.openEngine>,
  Gives<Module.Problem, Public.Problem>,
  Gives<Scanner, Public.ParagraphScanner>,
  Gives<Engine, Public.Engine>,
  Gives<Scene, Public.Scene>,
  Gives<Hotspot, Public.Hotspot>,
  Gives<Public.FindOptions, FindOptions>,
  Gives<Public.Layer, Layer>,
  None<SameKeys<typeof Module, typeof Public>>,
  None<SameKeys<Match, Public.Match>>,
  None<SameKeys<Result, Public.Result, "pen" | "phrase" | "picture" | "isOriginal" | "wasSkipped">>,
  None<SameKeys<FindOptions, Public.FindOptions, "pen" | "skipIfUnchanged" | "mayTransfer">>,
  None<SameKeys<Scene, Public.Scene>>,
  None<SameKeys<ScenePage, Public.ScenePage>>,
  None<SameKeys<Layer, Public.Layer>>,
  None<SameKeys<Hotspot, Public.Hotspot>>,
];
