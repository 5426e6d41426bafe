// Makes tsc check that static/app/paragraph.d.ts matches the source. Nothing imports this file.
// An error here means that the two differ, as when paragraph.d.ts lacks a new kind of action.

import type * as Public from "../static/app/paragraph.js";
import type * as Module from "./paragraph.js";

/** Fails unless the first type can be used where the second is expected. */
type AssertAssignable<Source extends Declared, Declared> = [Source, Declared];
/** The members that only one of two types has, apart from those that are listed as private. */
type KeyDifference<Source, Declared, Private = never> =
  Exclude<keyof Declared, keyof Source> | Exclude<keyof Source, keyof Declared | Private>;
type AssertNever<Keys extends never> = Keys;

type Engine = Awaited<ReturnType<typeof Module.openEngine>>;
type Layer = import("./scanner/stage.js").Layer;

type StartDetail = Public.EventDetails["paragraph-start"];

export type Checks = [
  AssertAssignable<SourceKind, StartDetail["kind"]>,
  AssertAssignable<typeof Module.openEngine, typeof Public.openEngine>,
  AssertAssignable<Module.Problem, Public.Problem>,
  AssertAssignable<Scanner, Public.ParagraphScanner>,
  AssertAssignable<Engine, Public.Engine>,
  AssertAssignable<Scene, Public.Scene>,
  AssertAssignable<Hotspot, Public.Hotspot>,
  AssertAssignable<Public.FindOptions, FindOptions>,
  AssertAssignable<Public.Layer, Layer>,
  AssertNever<KeyDifference<typeof Module, typeof Public>>,
  AssertNever<KeyDifference<Match, Public.Match>>,
  AssertNever<
    KeyDifference<Result, Public.Result, "pen" | "phrase" | "picture" | "isOriginal" | "wasSkipped">
  >,
  AssertNever<
    KeyDifference<FindOptions, Public.FindOptions, "pen" | "skipIfUnchanged" | "mayTransfer">
  >,
  AssertNever<KeyDifference<Scene, Public.Scene>>,
  AssertNever<KeyDifference<ScenePage, Public.ScenePage>>,
  AssertNever<KeyDifference<Layer, Public.Layer>>,
  AssertNever<KeyDifference<Hotspot, Public.Hotspot>>,
];
