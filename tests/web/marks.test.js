import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import { MarksError, marksFile, readMarksFile } from "../../web/marks/format.js";
import { groupByFile, groupStrokes, markName } from "../../web/marks/names.js";

const COMMON = { document: "guide.pdf", label: "iv", page: 4, size: [595, 842], sha256: "ab" };
const STYLE = { colour: "#ffd21f", created: "2027-01-01T10:00:00Z" };
const NOTE = { ...COMMON, ...STYLE, id: "a", kind: "note", rects: [[1, 2, 30, 14]], text: "Café" };
const INK = { ...COMMON, ...STYLE, id: "b", kind: "ink", points: [[1, 2]], width: 1.5 };

test("a marks file is read in UTF-8 or UTF-16, and unknown fields are dropped", async () => {
  const text = `\ufeff${await marksFile([{ ...NOTE, more: 1 }, INK]).text()}\r\n`;
  for (const encoding of ["utf8", "utf16le"]) {
    assert.deepEqual(await readMarksFile(new Blob([Buffer.from(text, encoding)])), [NOTE, INK]);
  }
});

test("an invalid marks file is rejected with a message that names the cause", async () => {
  const text = await marksFile([NOTE]).text();
  for (const [file, cause] of [
    [new Blob([text.slice(0, -9)]), "cut short"],
    [new Blob([Buffer.from(text, "latin1")]), "not JSON in UTF-8"],
    [new Blob(["null"]), "not a file of marks"],
    [new Blob(["[".repeat(100_000), "]".repeat(100_000)]), "It is not"],
    [new Blob([text.replace('"version":1', '"version":2')]), "another version"],
    [marksFile([INK, { ...NOTE, colour: "url(x)" }]), "In mark 2, “colour” must be like"],
    [marksFile([{ ...INK, points: [] }]), "In mark 1, “points” must be a list"],
    [marksFile(Array(200_001).fill(0)), "more than 200,000 marks"],
    [{ size: 1e9 }, "larger than 100 MB"],
  ]) {
    const hasCause = (error) => error instanceof MarksError && error.message.includes(cause);
    await assert.rejects(readMarksFile(file), hasCause, cause);
  }
});

test("marks are grouped by file and ordered by page, with a page's strokes together", () => {
  const unplaced = { ...NOTE, id: "c", page: 2, sha256: "old", unplaced: "ab" };
  const other = { ...NOTE, id: "d", sha256: "cd" };
  const files = groupByFile([INK, NOTE, { ...INK, id: "e" }, unplaced, other]).map(groupStrokes);
  assert.deepEqual(
    files.map((groups) => groups.map(markName)),
    [["Note"], ["Note", "Note", "Drawing (2 strokes)"]],
  );
  assert.deepEqual(
    files[1].map(([{ id }]) => id),
    ["c", "a", "b"],
  );
});
