import assert from "node:assert/strict";
import { test } from "node:test";
import { alternativesText, pageName } from "../../web/strings/pages.js";

test("a page's name is Page and its label, unless the label is a word", () => {
  assert.deepEqual(["12", "xiv", "Cover"].map(pageName), ["Page 12", "Page xiv", "Cover"]);
});

test("the first three near-duplicates are named, and the rest are counted", () => {
  const alternatives = ["2", "3", "4", "5", "6"].map((label) => ({ document: "a.pdf", label }));
  alternatives[1].document = "b.pdf";
  assert.equal(
    alternativesText({ document: "a.pdf", ambiguous: true, alternatives }),
    "also on page 2, page 3 of b.pdf, page 4 and 2 more",
  );
});
