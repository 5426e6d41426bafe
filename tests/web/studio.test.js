import assert from "node:assert/strict";
import { test } from "node:test";
import {
  moveRect,
  rectFromCorners,
  rescaleRect,
  resizeRect,
} from "../../web/screens/studio/editor/rect-edits.js";
import { editionAdvice } from "../../web/screens/studio/messages.js";
import { undoableSteps, undoOrRedo, withChange } from "../../web/screens/studio/state/history.js";
import * as notices from "../../web/screens/studio/state/notices.js";
import * as project from "../../web/screens/studio/state/project.js";

const START = { project: project.EMPTY_PROJECT, undo: [], redo: [] };
const names = (documents) => documents.map(({ name }) => name);
const queued = (history, waiting) => ({ ...history, project: { ...history.project, waiting } });

test("dragging keeps a hotspot on its page, with a width and a height", () => {
  const size = [595, 842];
  let rect = rectFromCorners([10, 10], [90, 40], size);
  for (let i = 0; i < 300; i++) {
    const [shift, before] = [[1500 * Math.sin(i * i), 1500 * Math.cos(7 * i)], rect];
    const corner = [null, "nw", "ne", "sw", "se"][i % 5];
    rect = corner ? resizeRect(rect, corner, shift, size) : moveRect(rect, shift, size);
    const [left, top, right, bottom] = rect;
    assert.ok(0 <= left && left < right && right <= size[0]);
    assert.ok(0 <= top && top < bottom && bottom <= size[1]);
    if (!corner) assert.ok(Math.abs(right - left - (before[2] - before[0])) < 0.02);
  }
});

test("a rescaled hotspot covers the same part of a page of another size", () => {
  assert.deepEqual(rescaleRect([10, 20, 30, 40], [100, 100], [1000, 500]), [100, 100, 300, 200]);
});

test("Undo reverts only its own change, and a series of changes is one step", () => {
  let history = withChange(START, { name: "one", series: "s" }, { documents: ["a"] });
  history = withChange(history, { name: "two", series: "s" }, { documents: ["a", "b"], name: "x" });
  history = { ...history, project: { ...history.project, detail: "fine" } };
  const [undone, step] = undoOrRedo(history, "undo");
  assert.deepEqual(
    [step.name, undone.project],
    ["one", { ...project.EMPTY_PROJECT, detail: "fine" }],
  );
  assert.deepEqual(undoOrRedo(undone, "undo"), []);
  assert.deepEqual(undoOrRedo(undone, "redo")[0].project, history.project);
  assert.deepEqual(withChange(undone, { name: "three" }, { name: "y" }).redo, []);
});

test("Undo removes a batch's queued files, and a batch that failed leaves no step", () => {
  const [mine, other] = ["mine", "other"].map((batch) => ({ id: batch, batch, starts: 2 }));
  const history = withChange(queued(START, [other, mine]), { name: "add", series: "mine" }, {});
  const [undone] = undoOrRedo(history, "undo");
  assert.deepEqual(undone.project.waiting, [other]);
  assert.deepEqual(undoOrRedo(undone, "redo")[0].project.waiting, [other, { ...mine, starts: 0 }]);
  assert.deepEqual(undoableSteps(queued(history, [other])), []);
});

test("a duplicate file name gets a number before its suffix", () => {
  const [here, added] = [
    ["a.jpg", "v1.2/b"],
    ["a.jpg", "a.jpg", "v1.2/b"],
  ].map((list) => list.map((name) => ({ name })));
  const numbered = ["a (2).jpg", "a (3).jpg", "v1.2/b (2)"];
  assert.deepEqual(names(project.withDocumentsAdded(here, added)).slice(2), numbered);
});

test("a document's copy is found by its hash and pages, preferring the same name", () => {
  const of = (name, sha256, number = 1) => ({ name, sha256, pages: [{ number }] });
  const here = [of("a", "1"), of("b", "1"), of("c", "")];
  const found = [of("b", "1"), of("z", "1"), of("a", "1", 5), of("c", "")].map(
    (copy) => project.findCopy(here, copy)?.name,
  );
  assert.deepEqual(found, ["b", "a", undefined, undefined]);
});

test("a document is stale only if indexing its file would now give something else", () => {
  const pdf = { source: { kind: "pdf" }, detail: "standard", text: true, reading: 2 };
  const isStale = (changes, settings) =>
    project.needsReindexing({ ...project.EMPTY_PROJECT, ...settings }, { ...pdf, ...changes });
  assert.ok(!isStale({}) && !isStale({ locked: true, text: false }));
  assert.ok(!isStale({ source: null }, { detail: "fine" }));
  assert.ok(!isStale({ source: { kind: "image" } }, { text: false }));
  assert.ok(isStale({}, { detail: "fine" }) && isStale({}, { text: false }));
  assert.ok(isStale({ reading: undefined }));
  assert.ok(isStale({ locked: true, disclosed: true, text: false }));
});

test("pruning keeps exactly the blobs that the project refers to", () => {
  const shows = (src) => [{ actions: [{ kind: "image", src }] }];
  const document = { id: "doc", part: "part", source: { id: "file" } };
  const stored = {
    ...project.EMPTY_PROJECT,
    documents: [{ ...document, edits: { 3: shows("shown") }, unplaced: shows("aside") }],
    ...{ waiting: [{ id: "waiting" }], whole: { id: "whole" }, media: { shown: "a", gone: "b" } },
  };
  const pruned = project.pruneProject(stored, { files: [null, { id: "chosen" }] });
  const ids = ["doc/0/drawn", "part", "file", "shown", "aside", "waiting", "whole", "chosen"];
  assert.deepEqual([...ids, "gone", "old/0/drawn"].filter(pruned.isNeeded), ids);
  assert.deepEqual(pruned.project.media, { shown: "a" });
});

test("a notice is replaced by the next, and an error stays until its cause is retried", () => {
  const fault = (text, file) => ({ text, file, isError: true, error: new Error() });
  const told = [fault("a", "a.docx"), { text: "news" }, fault("b", "b.pdf"), fault("no camera")];
  const shown = told.reduce(notices.withNotice, []);
  const texts = (list) => list.map(({ text }) => text).join();
  assert.equal(texts(shown), "no camera,b,a");
  assert.equal(texts(notices.withoutFailedCommands(shown)), "b,a");
  assert.equal(texts(notices.withoutFailedFiles(shown, ["term/a.pdf"])), "no camera,b");
  assert.equal(texts(notices.withoutFailedFiles(shown, ["c.pdf"])), "no camera");
});

test("advice about a new edition disappears once the publisher has followed it", () => {
  const unplaced = [{ title: "Map", actions: [] }];
  const document = { pages: [{ label: "iv" }], edits: { 0: [] }, earlier: ["2"], unplaced };
  const mapping = { document, changedPages: [0], hasUnplaced: true, isOutdated: true };
  assert.match(editionAdvice(mapping, document), /changed: iv\. Set aside.*“Map”.*page 2 may stop/);
  const followed = { ...document, edits: { 0: [] }, unplaced: [], keepsEarlier: true };
  assert.deepEqual([editionAdvice(mapping, followed), editionAdvice(mapping)], ["", ""]);
});
